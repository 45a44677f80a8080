//! `nqueens bench`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use nqueens::{BenchEvent, BenchResult, BenchSuite, Error, MAX_N, Method, Output, Result, Scorecard, Workload};

use super::options::{DeviceOptions, method_names, parse_seconds};
use super::output::or_blank;
use super::progress::ProgressView;
use super::table::Align::{Left, Right};
use super::table::{Column, Table};
use super::{Exit, output, scorecard, signals};

const ALL: &str = "all";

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
  nqueens bench --device all --output mine.json
  nqueens bench --device gpus --together --seconds 1800 --output burn-in.json")]
pub struct Args {
    /// Run only this method's first workload; `all` runs every workload, for an overall score
    #[arg(long, default_value = ALL, value_parser = PossibleValuesParser::new(method_names().chain([ALL])))]
    method: String,
    /// Run only this workload
    #[arg(long, value_name = "NAME", conflicts_with = "method", value_parser = PossibleValuesParser::new(Workload::ALL.iter().map(|workload| workload.name)).try_map(|name| name.parse::<Workload>()))]
    workload: Option<Workload>,
    /// How long to run on each device [default: 10 for each workload]
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    seconds: Option<Duration>,
    /// Load all the devices at the same time, as in a burn-in
    #[arg(long)]
    together: bool,
    /// A name for these results, such as a commit or a machine
    #[arg(long, value_name = "TEXT", value_parser = parse_label, allow_hyphen_values = true)]
    label: Option<String>,
    /// Save the report as JSON, for `compare`: at the end, and every two seconds until then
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

impl Args {
    fn suite(&self) -> BenchSuite {
        let method = (self.method != ALL).then(|| self.method.parse().unwrap_or_else(|_| Method::fastest(MAX_N)));
        let only = self.workload.or(method.map(Workload::from));
        let suite = BenchSuite::new().workloads(only.map_or(Workload::ALL.to_vec(), |only| vec![only]));
        let suite = self.seconds.into_iter().fold(suite.together(self.together), BenchSuite::duration);
        self.label.iter().fold(suite, BenchSuite::label)
    }
}

pub fn run(args: &Args) -> Result<Exit> {
    let cancel = signals::cancel_on_signal();
    let (settings, targets) = (args.device.settings(), args.device.targets(false)?);
    args.output.iter().try_for_each(|path| Output::Report.check(path))?;
    // A pipe cannot be written over, so it gets only the last report.
    let replaceable = args.output.as_deref().filter(|path| path.is_file() || !path.exists());
    let (mut view, mut verdict, mut has_saved_all) = (ProgressView::new("Benchmark".into(), false), Exit::Done, true);
    let outcome = args.suite().cancel_with(&cancel).run(&targets, &settings, |event| match event {
        BenchEvent::Progress(progress) => view.update(progress),
        BenchEvent::SoFar(results) => {
            if let Err(error) = save(replaceable, &with_flags(results))
                && std::mem::take(&mut has_saved_all)
            {
                view.note(&format!("the results so far could not be saved ({error}); the benchmark goes on"));
            }
        }
        BenchEvent::Stopped(target, error) => view.aside(|| {
            output::note(format_args!("{} has stopped", output::target(target)));
            verdict = verdict.or(super::report(error));
        }),
        _ => {}
    });
    drop(view);
    let results = with_flags(outcome?.results);
    let verdict = super::conclude(verdict, save(args.output.as_deref(), &results));
    if results.is_empty() && cancel.is_cancelled() {
        output::note("no pass has been timed yet");
    }
    let verdict = super::conclude(verdict, if results.is_empty() { Ok(()) } else { print(args.format, &results) });
    if cancel.is_cancelled() && verdict != Exit::Wrong { Err(Error::Cancelled) } else { Ok(verdict) }
}

/// The command's reports name each override by its flag.
fn with_flags(mut results: Vec<BenchResult>) -> Vec<BenchResult> {
    results.iter_mut().flat_map(|result| &mut result.overrides).for_each(|setting| setting.insert_str(0, "--"));
    results
}

fn save(path: Option<&Path>, results: &[BenchResult]) -> Result<()> {
    path.filter(|_| !results.is_empty())
        .map_or(Ok(()), |path| Output::Report.write(path, &BenchResult::report(results)))
}

fn print(format: Format, results: &[BenchResult]) -> Result<()> {
    if results.iter().any(|result| result.noisy && result.is_scored() && !result.together && !result.interrupted) {
        output::note("some scores are noisy: is something else running?");
    }
    output::print(match format {
        Format::Table => Scorecard::pool([results]).iter().map(scorecard::text).collect::<Vec<_>>().join("\n"),
        Format::Json => {
            results.iter().map(|result| serde_json::to_string(result).expect("plain data") + "\n").collect()
        }
        Format::Csv => Table::of(COLUMNS, results).csv(),
        Format::Markdown => Table::of(COLUMNS, results).markdown(),
    })
}

/// For CSV and Markdown. Scripts count them from the left, so new ones go last.
const COLUMNS: &[Column<BenchResult>] = &[
    ("Device", Left, |result| result.device.clone()),
    ("Backend", Left, |result| result.backend.clone()),
    ("Score", Right, |result| format!("{:.2}", result.score)),
    ("Spread", Right, |result| format!("{:.3}", result.spread)),
    ("Noisy", Left, |result| result.noisy.to_string()),
    ("Driver", Left, |result| result.driver.clone()),
    ("OS", Left, |result| result.os.clone()),
    ("Version", Left, |result| result.version.clone()),
    ("Workload", Left, |result| result.workload.clone()),
    ("Signature", Left, |result| result.signature.clone()),
    ("Compile seconds", Right, |result| format!("{:.2}", result.compile_seconds)),
    ("Tuning", Left, scorecard::tuning),
    ("Label", Left, |result| or_blank(result.label.as_ref())),
    ("Index", Right, |result| or_blank(result.index)),
    ("PCI", Left, |result| or_blank(result.pci.as_ref())),
    ("Date", Left, |result| or_blank(result.date)),
    ("Host CPU", Left, |result| or_blank(result.host_cpu.as_ref())),
    ("Means", Left, |result| or_blank(result.projected.map(scorecard::meaning))),
    ("Overall", Right, |result| or_blank(result.overall.map(|overall| format!("{overall:.2}")))),
    ("Slowdown", Right, |result| format!("{:.3}", result.slowdown)),
    ("Result", Left, |result| scorecard::mishap(std::slice::from_ref(result)).unwrap_or("passed".into())),
];
