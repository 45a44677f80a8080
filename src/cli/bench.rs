//! `nqueens bench`

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use nqueens::{BenchResult, Benchmark, Error, MAX_N, Method, Output, Result};

use super::options::{DeviceOptions, MethodOption, parse_seconds};
use super::progress::ProgressView;
use super::table::Align::{self, Left, Right};
use super::table::Table;
use super::{Exit, output, signals};

/// Long enough for a card to heat up.
const LONG_RUN_SECONDS: f64 = 30.0;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Table,
    Json,
    Csv,
    Markdown,
}

#[derive(clap::Args)]
// A saved baseline compares only with its own workload, so the default one stays put.
#[command(mut_arg("method", |method| method.default_value(Method::default().name())))]
#[command(after_help = "\
Examples:
  nqueens bench
  nqueens bench --device all --method color-split --output mine.json")]
pub struct Args {
    #[command(flatten)]
    how: MethodOption,
    /// How long to run on each device; the score is also kept over time
    #[arg(long, value_name = "S", default_value = "10", value_parser = parse_seconds)]
    seconds: Duration,
    /// A name for these results, such as a commit or a machine
    #[arg(long, value_name = "TEXT", value_parser = parse_label, allow_hyphen_values = true)]
    label: Option<String>,
    /// Save the report as JSON, for `compare`
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How to print the results; JSON is one object a line
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    #[command(flatten)]
    device: DeviceOptions,
}

fn parse_label(text: &str) -> Result<String, String> {
    const LONGEST: usize = 200;
    (text.chars().count() <= LONGEST).then(|| text.into()).ok_or_else(|| format!("give at most {LONGEST} characters"))
}

pub fn run(args: &Args) -> Result<Exit> {
    let cancel = signals::cancel_on_signal();
    let (settings, targets) = (args.device.settings(), args.device.targets(false)?);
    args.output.iter().try_for_each(|path| Output::Report.check(path))?;
    let benchmark = Benchmark::new(args.how.for_size(MAX_N)).duration(args.seconds).cancel_with(&cancel);
    let benchmark = args.label.iter().fold(benchmark, Benchmark::label);
    let mut results = Vec::new();
    let mut verdict = Exit::Done;
    for target in targets.iter().take_while(|_| !cancel.is_cancelled()) {
        let mut view = ProgressView::new(format!("Device {}", target.device()), false);
        let outcome = benchmark.run(target, &settings, |progress| view.update(progress));
        drop(view);
        // One device's failure does not cost the others their scores.
        match outcome {
            Ok(result) => {
                results.push(result);
                let saved =
                    args.output.iter().try_for_each(|path| Output::Report.write(path, &BenchResult::report(&results)));
                verdict = super::conclude(verdict, saved);
            }
            Err(Error::Cancelled) => output::note(format_args!("{} has timed no pass yet", output::target(target))),
            Err(error) => verdict = verdict.or(super::report(&error)),
        }
    }
    let verdict = super::conclude(verdict, if results.is_empty() { Ok(()) } else { print(args, &results) });
    if cancel.is_cancelled() && verdict != Exit::Wrong { Err(Error::Cancelled) } else { Ok(verdict) }
}

fn print(args: &Args, results: &[BenchResult]) -> Result<()> {
    for result in results.iter().filter(|result| result.noisy) {
        let (device, spread) = (output::printable(&result.device), 100.0 * result.spread);
        output::note(format_args!("the samples of {device} spread over {spread:.0}%: is something else running?"));
    }
    output::print(match args.format {
        Format::Table => results.iter().map(describe).collect::<Vec<_>>().join("\n"),
        Format::Json => {
            results.iter().map(|result| serde_json::to_string(result).expect("plain data") + "\n").collect()
        }
        Format::Csv => table(results).csv(),
        Format::Markdown => table(results).markdown(),
    })
}

fn tuning(result: &BenchResult) -> String {
    let used: Vec<_> = result.tuning.iter().map(|(flag, value)| format!("{flag} {value}")).collect();
    let overridden =
        if result.overrides.is_empty() { String::new() } else { format!(" (with {})", result.overrides.join(" ")) };
    used.join(", ") + &overridden
}

fn describe(result: &BenchResult) -> String {
    let BenchResult { score, samples, passes, .. } = result;
    let noise = if result.noisy { ", NOISY" } else { "" };
    let interruption = if result.interrupted { ", INTERRUPTED" } else { "" };
    let lines = [
        ("Device", format!("{} ({})", result.device, result.backend)),
        ("Driver", result.driver.clone()),
        ("System", format!("{}, nqueens {}", result.os, result.version)),
        ("Workload", format!("{}, signature {}", result.workload, result.signature)),
        ("Tuning", tuning(result)),
        ("Compiling", format!("{}, not in the score", output::duration(result.compile_seconds))),
        (
            "Pass",
            format!(
                "{:.3} ms, the median of {samples} samples; {passes} passes checked",
                1e3 * result.seconds_per_pass
            ),
        ),
        (
            "Score",
            format!("{score:.2} million solutions a second, spread {:.1}%{noise}{interruption}", 100.0 * result.spread),
        ),
    ];
    let over_time = match &result.timeline[..] {
        [first, .., last] if last.seconds >= LONG_RUN_SECONDS => {
            let lowest = result.timeline.iter().map(|moment| moment.score).fold(f64::INFINITY, f64::min);
            Some((
                "Over time",
                format!("{:.2} at first, {:.2} at the end, {lowest:.2} at the lowest", first.score, last.score),
            ))
        }
        _ => None,
    };
    let lines = result.label.clone().map(|label| ("Label", label)).into_iter().chain(lines).chain(over_time);
    lines.map(|(title, text)| format!("{title:<10} {}\n", output::printable(&text))).collect()
}

/// Everything that a result says, for CSV and Markdown.
const COLUMNS: [(&str, Align); 12] = [
    ("Device", Left),
    ("Backend", Left),
    ("Score", Right),
    ("Spread", Right),
    ("Noisy", Left),
    ("Driver", Left),
    ("OS", Left),
    ("Version", Left),
    ("Workload", Left),
    ("Signature", Left),
    ("Compile seconds", Right),
    ("Tuning", Left),
];

fn row(result: &BenchResult) -> Vec<String> {
    let BenchResult { device, backend, driver, os, version, workload, signature, .. } = result.clone();
    let (score, spread) = (format!("{:.2}", result.score), format!("{:.3}", result.spread));
    let (noisy, compiling) = (result.noisy.to_string(), format!("{:.2}", result.compile_seconds));
    vec![device, backend, score, spread, noisy, driver, os, version, workload, signature, compiling, tuning(result)]
}

fn table(results: &[BenchResult]) -> Table {
    Table::new(&COLUMNS, results.iter().map(row))
        .with_optional_column("Label", results.iter().map(|result| result.label.as_deref()))
}
