//! `nqueens estimate`

use std::time::Duration;

use nqueens::{Estimate, Estimator, Interval, Result};
use serde_json::json;

use super::options::{DeviceOptions, MethodOption, TableOrJson, only, parse_seconds, parse_size};
use super::{Exit, output};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  nqueens estimate 24 --seconds 30")]
pub struct Args {
    /// A size from 1 to 32
    #[arg(value_parser = parse_size, allow_negative_numbers = true)]
    n: u32,
    #[command(flatten)]
    how: MethodOption,
    /// How long to sample; longer gives narrower intervals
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
    let method = args.how.for_size(args.n);
    method.require(args.n, &[])?;
    let target = only(args.device.targets(false)?, "estimate")?;
    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let Estimate { seconds, total, rounds, .. } =
        Estimator::new(args.n, method).duration(args.seconds).seed(seed).run(&target, &args.device.settings())?;
    let worker = target.worker();
    if args.format == TableOrJson::Json {
        output::print_line(json!({
            "n": args.n,
            "method": method,
            "device": worker.device,
            "backend": worker.backend,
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
        let show = |Interval { mean, low, high, .. }, unit: fn(f64) -> String| {
            format!("about {} (90% interval: {} to {})", unit(mean), unit(low), unit(high))
        };
        let (time, total) = (show(seconds, output::duration), show(total, |count| format!("{count:.3e}")));
        let (n, name) = (args.n, output::printable(&worker.device));
        output::print_line(format_args!(
            "N = {n} by {method} on {name}, from {rounds} samples\nTime   {time}\nTotal  {total}"
        ))?;
    }
    Ok(Exit::Done)
}
