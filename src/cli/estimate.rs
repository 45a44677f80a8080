//! `nqueens estimate`

use std::time::Duration;

use bytesize::ByteSize;
use nqueens::{Counter, Estimate, Estimator, Interval, Method, Result, Target};
use serde_json::{Value, json};

use super::input::PuzzleOptions;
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
    #[command(flatten)]
    start: PuzzleOptions,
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
    let puzzle = args.start.read(args.n)?;
    let counter = args.how.named().into_iter().fold(Counter::new(args.n), Counter::method);
    let method = counter.puzzle(puzzle.clone()).plan()?.method();
    let target = only(args.device.targets(false)?, "estimate")?;
    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let estimator = Estimator::new(args.n, method).puzzle(puzzle).duration(args.seconds).seed(seed);
    let estimate = estimator.run(&target, &args.device.settings())?;
    if args.format == TableOrJson::Json {
        output::print_line(estimate_object(args.n, method, &target, seed, &estimate))?;
    } else {
        let Estimate { seconds, total, rounds, is_from_parts, longest_unit_seconds, memory, least_memory, .. } =
            estimate;
        let show = |Interval { mean, low, high, .. }, unit: fn(f64) -> String| {
            format!("about {} (90% interval: {} to {})", unit(mean), unit(low), unit(high))
        };
        let (time, total) = (show(seconds, output::duration), show(total, |count| format!("{count:.3e}")));
        let (n, name) = (args.n, output::printable(&target.worker().device));
        let (longest, bytes) = (output::duration(longest_unit_seconds), |bytes| ByteSize(bytes).display().si());
        let memory = match memory {
            0 => "next to none".into(),
            _ if memory == least_memory => format!("at least {}", bytes(memory)),
            _ => format!("up to about {} for full speed, and at least {}", bytes(memory), bytes(least_memory)),
        };
        let parts = if is_from_parts {
            "\nIt is too long, since only parts of units were timed: more --seconds time whole ones."
        } else {
            ""
        };
        output::print_line(format_args!(
            "N = {n} by {method} on {name}, from {rounds} samples\nTime   {time}\nTotal  {total}\n\
             Longest unit  about {longest}\nMemory        {memory}\n\
             The time assumes that the device keeps its present speed, whatever its heat or other load.{parts}"
        ))?;
    }
    Ok(Exit::Done)
}

/// What `--format json` prints, and Python returns.
pub fn estimate_object(n: u32, method: Method, target: &Target, seed: u64, estimate: &Estimate) -> Value {
    json!({
        "n": n,
        "method": method,
        "device": target.worker().device,
        "backend": target.worker().backend,
        "seconds": estimate.seconds.mean,
        "seconds_low": estimate.seconds.low,
        "seconds_high": estimate.seconds.high,
        "total": estimate.total.mean,
        "total_low": estimate.total.low,
        "total_high": estimate.total.high,
        "longest_unit_seconds": estimate.longest_unit_seconds,
        "memory_bytes": estimate.memory,
        "least_memory_bytes": estimate.least_memory,
        "rounds": estimate.rounds,
        "from_parts": estimate.is_from_parts,
        "seed": seed.to_string(),
    })
}
