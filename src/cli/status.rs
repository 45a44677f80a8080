//! `nqueens status`

use std::path::{Path, PathBuf};

use nqueens::{Checkpoint, Contribution, MAX_N, Result, Summary};
use serde_json::{Value, json};

use super::Exit;
use super::output::{self, duration, percent, printable};
use super::summary::{Format, Printer, SummaryOptions};

#[derive(clap::Args)]
#[command(
    after_help = "It only reads, so it also works on files that are being written.\n\nExample:\n  nqueens status part-*.ckpt"
)]
pub struct Args {
    /// Checkpoint files
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    print: SummaryOptions,
}

pub fn run(args: &Args) -> Result<Exit> {
    let mut printer = Printer::new(&args.print, MAX_N);
    let mut verdict = Exit::Done;
    // One bad file does not hide the others.
    for path in &args.files {
        let (checkpoint, summary) = match args.read(path) {
            Ok(both) => both,
            Err(error) => {
                verdict = verdict.or(super::report(&error));
                continue;
            }
        };
        checkpoint.notes().for_each(output::note);
        let printed = output::print(if args.print.format == Format::Table && !args.print.by_chunk {
            describe(&checkpoint, &summary)
        } else {
            printer.lines(&summary, own_keys(&checkpoint, &summary))
        });
        if let Err(error) = summary.check_published() {
            verdict = verdict.or(super::report(&error));
        }
        if printed.is_err() {
            return Ok(super::conclude(verdict, printed));
        }
    }
    Ok(verdict)
}

impl Args {
    fn read(&self, path: &Path) -> Result<(Checkpoint, Summary)> {
        let checkpoint = Checkpoint::read(path)?;
        self.print.check(checkpoint.plan())?;
        checkpoint.summary().map(|summary| (checkpoint, summary))
    }
}

/// At the file's average pace so far. `None` until there is one.
fn seconds_left(summary: &Summary) -> Option<f64> {
    (summary.fraction > 0.0).then(|| summary.elapsed.as_secs_f64() * (1.0 / summary.fraction - 1.0).max(0.0))
}

fn own_keys(checkpoint: &Checkpoint, summary: &Summary) -> Value {
    let worker = |Contribution { worker, units, .. }| {
        let mut object = worker.map_or(json!({}), |worker| json!(worker));
        object["units"] = units.into();
        object
    };
    json!({
        "file": checkpoint.path().to_string_lossy(),
        "shard": checkpoint.plan().shard().map(|shard| shard.to_string()),
        "progress": summary.fraction,
        "seconds_left": seconds_left(summary),
        "units_done": summary.units_done,
        "units": summary.units_wanted,
        "units_suspect": checkpoint.suspect_units(),
        "records_damaged": checkpoint.damaged_records(),
        "workers": checkpoint.contributions().into_iter().map(worker).collect::<Value>(),
    })
}

fn describe(checkpoint: &Checkpoint, summary: &Summary) -> String {
    let Summary { units_done, units_wanted, subtotal, published, .. } = summary;
    let left = match seconds_left(summary) {
        _ if units_done == units_wanted => "finished".into(),
        Some(seconds) => format!("about {} left", duration(seconds)),
        None => "time left unknown".into(),
    };
    let (done, spent) = (percent(summary.fraction), duration(summary.elapsed.as_secs_f64()));
    let mut lines = vec![
        format!("{}: {}", checkpoint.path().display(), checkpoint.plan()),
        format!("  {done} ({units_done} of {units_wanted} units) in {spent}, {left}"),
        match (summary.total, summary.unique) {
            (Some(total), Some(unique)) => format!("  total {total}, unique {unique}, published: {published}"),
            _ => format!("  subtotal {subtotal}"),
        },
    ];
    lines.extend(checkpoint.contributions().into_iter().map(|Contribution { worker, units, .. }| match worker {
        Some(worker) => format!("  {units} by {worker}, nqueens {}", worker.version),
        None => format!("  {units} by an unknown device"),
    }));
    lines.iter().map(|line| printable(line) + "\n").collect()
}
