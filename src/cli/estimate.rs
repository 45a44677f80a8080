//! `nqueens estimate`

use std::time::Duration;

use nqueens::Result;
use nqueens::internal::{Estimate, Interval, Size, estimate};
use serde_json::json;

use super::options::{DeviceOptions, MethodOption, TableOrJson, only, parse_seconds, parse_size};
use super::{Exit, output};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  nqueens estimate 24 --method color-split --seconds 30")]
pub struct Args {
    /// A size from 1 to 32
    #[arg(value_parser = parse_size, allow_negative_numbers = true)]
    n: Size,
    #[command(flatten)]
    how: MethodOption,
    /// How long to sample; four times as long halves the intervals
    #[arg(long, value_name = "S", default_value = "10", value_parser = parse_seconds)]
    seconds: Duration,
    /// Picks the samples [default: a random one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How to print the estimate
    #[arg(long, value_enum, default_value = "table")]
    format: TableOrJson,
    #[command(flatten)]
    device: DeviceOptions,
}

pub fn run(args: &Args) -> Result<Exit> {
    let (target, method) = (only(args.device.targets(false)?, "estimate")?, args.how.method);
    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let Estimate { seconds, total, rounds } =
        estimate(args.n, method, &target, &args.device.settings()?, args.seconds, seed)?;
    let info = target.info();
    if args.format == TableOrJson::Json {
        output::print_line(json!({
            "n": args.n.get(),
            "method": method,
            "device": info.name,
            "backend": info.backend,
            "seconds": seconds.mean,
            "seconds_low": seconds.low,
            "seconds_high": seconds.high,
            "total": total.mean,
            "total_low": total.low,
            "total_high": total.high,
            "rounds": rounds,
            "seed": seed.to_string(),
        }))?;
    } else {
        let show = |Interval { mean, low, high }, unit: fn(f64) -> String| {
            format!("about {} (90% interval: {} to {})", unit(mean), unit(low), unit(high))
        };
        let (time, total) = (show(seconds, output::duration), show(total, |count| format!("{count:.3e}")));
        let (n, name) = (args.n, output::printable(&info.name));
        output::print_line(format_args!(
            "N = {n} by {method} on {name}, from {rounds} samples\nTime   {time}\nTotal  {total}"
        ))?;
    }
    Ok(Exit::Done)
}
