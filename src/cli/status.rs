//! `nqueens status`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use nqueens::internal::{Size, Stored, Summary, Units};
use nqueens::{Method, Result};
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
    let mut boards = BTreeMap::new();
    let mut printer = Printer::new(&args.print, Size::MAX);
    let mut verdict = Exit::Done;
    // One bad file does not hide the others.
    for path in &args.files {
        let (stored, summary) = match args.read(path, &mut boards) {
            Ok(both) => both,
            Err(error) => {
                verdict = verdict.or(super::report(&error));
                continue;
            }
        };
        stored.notes().for_each(output::note);
        let printed = output::print(if args.print.format == Format::Table && !args.print.by_chunk {
            describe(&stored, &summary)
        } else {
            printer.lines(&summary, own_keys(&stored, &summary))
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
    /// `boards` keeps the units of each board, which its many shards share.
    fn read(&self, path: &Path, boards: &mut BTreeMap<(Size, Method), Units>) -> Result<(Stored, Summary)> {
        let stored = Stored::read(path)?;
        let plan = stored.plan();
        self.print.check_method(plan.method)?;
        let units = boards.entry((plan.size, plan.method)).or_insert_with(|| Units::new(plan.size, plan.method));
        stored.check_units(units)?;
        let summary = stored.ledger()?.summarize(plan, units, stored.elapsed)?;
        Ok((stored, summary))
    }
}

/// At the file's average pace so far. `None` until there is one.
fn seconds_left(summary: &Summary) -> Option<f64> {
    (summary.fraction > 0.0).then(|| summary.elapsed.as_secs_f64() * (1.0 / summary.fraction - 1.0).max(0.0))
}

/// How many results each worker contributed, by its number.
fn contributions(stored: &Stored) -> BTreeMap<u32, u32> {
    let mut units = BTreeMap::new();
    stored.entries().for_each(|entry| *units.entry(entry.worker).or_default() += 1);
    units
}

fn own_keys(stored: &Stored, summary: &Summary) -> Value {
    let worker = |(number, units): (u32, u32)| {
        let mut object = stored.workers.get(&number).map_or(json!({}), |worker| json!(worker));
        object["units"] = units.into();
        object
    };
    json!({
        "file": stored.path.to_string_lossy(),
        "shard": stored.plan().shard.map(|shard| shard.to_string()),
        "progress": summary.fraction,
        "seconds_left": seconds_left(summary),
        "units_done": summary.units_done,
        "units": summary.units_wanted,
        "units_suspect": stored.suspect_units(),
        "records_damaged": stored.damaged_records(),
        "workers": contributions(stored).into_iter().map(worker).collect::<Value>(),
    })
}

fn describe(stored: &Stored, summary: &Summary) -> String {
    let Summary { units_done, units_wanted, subtotal, published, .. } = summary;
    let left = match seconds_left(summary) {
        _ if units_done == units_wanted => "finished".into(),
        Some(seconds) => format!("about {} left", duration(seconds)),
        None => "time left unknown".into(),
    };
    let (done, spent) = (percent(summary.fraction), duration(summary.elapsed.as_secs_f64()));
    let mut lines = vec![
        format!("{}: {}", stored.path.display(), stored.plan()),
        format!("  {done} ({units_done} of {units_wanted} units) in {spent}, {left}"),
        match (summary.total, summary.unique) {
            (Some(total), Some(unique)) => format!("  total {total}, unique {unique}, published: {published}"),
            _ => format!("  subtotal {subtotal}"),
        },
    ];
    lines.extend(contributions(stored).into_iter().map(|(number, units)| match stored.workers.get(&number) {
        Some(worker) => format!("  {units} by {worker}, nqueens {}", worker.version),
        None => format!("  {units} by an unknown device"),
    }));
    lines.iter().map(|line| printable(line) + "\n").collect()
}
