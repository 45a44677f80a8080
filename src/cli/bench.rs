//! `nqueens bench`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;
use nqueens::internal::{BenchResult, bench, encode_report};
use nqueens::{Error, Result};

use super::options::{DeviceOptions, MethodOption, parse_seconds};
use super::table::Align::{self, Left, Right};
use super::table::Table;
use super::{Exit, output};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Table,
    Json,
    Csv,
    Markdown,
}

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nqueens bench
  nqueens bench --device all --method color-split --output mine.json")]
pub struct Args {
    #[command(flatten)]
    how: MethodOption,
    /// How long to run on each device
    #[arg(long, value_name = "S", default_value = "10", value_parser = parse_seconds)]
    seconds: Duration,
    /// Save the report as JSON, for `compare`
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How to print the results; JSON is one object a line
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    #[command(flatten)]
    device: DeviceOptions,
}

pub fn run(args: &Args) -> Result<Exit> {
    let (settings, targets) = (args.device.settings()?, args.device.targets(false)?);
    args.output.as_deref().map(check_writable).transpose()?;
    let mut results = Vec::new();
    let mut verdict = Exit::Done;
    for target in &targets {
        // One device's failure does not cost the others their scores.
        match bench(args.how.method, target, &settings, args.seconds) {
            Ok(result) => results.push(result),
            Err(error) => verdict = verdict.or(super::report(&error)),
        }
    }
    if results.is_empty() {
        return Ok(verdict);
    }
    for result in results.iter().filter(|result| result.noisy) {
        let (device, spread) = (output::printable(&result.device), 100.0 * result.spread);
        output::note(format_args!("the samples of {device} spread over {spread:.0}%: is something else running?"));
    }
    let printed = output::print(match args.format {
        Format::Table => results.iter().map(describe).collect::<Vec<_>>().join("\n"),
        Format::Json => {
            results.iter().map(|result| serde_json::to_string(result).expect("plain data") + "\n").collect()
        }
        Format::Csv => table(&results).csv(),
        Format::Markdown => table(&results).markdown(),
    });
    args.output.iter().try_for_each(|path| output::write_file(path, &encode_report(&results)))?;
    Ok(super::conclude(verdict, printed))
}

/// Finds a bad path before the benchmark has run, and leaves a file that is there as it is.
fn check_writable(path: &Path) -> Result<()> {
    let opened = if path.exists() {
        std::fs::File::options().append(true).open(path).map(drop)
    } else {
        std::fs::File::create_new(path).map(drop).and_then(|()| std::fs::remove_file(path))
    };
    opened.map_err(|source| Error::File { path: path.to_owned(), source })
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
        ("Score", format!("{score:.2} million solutions a second, spread {:.1}%{noise}", 100.0 * result.spread)),
    ];
    lines.map(|(label, text)| format!("{label:<10} {}\n", output::printable(&text))).concat()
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
}
