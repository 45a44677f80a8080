//! `nqueens status`

use std::path::PathBuf;

use nqueens::{Campaign, Checkpoint, MAX_N, Plan, Result, Summary};
use serde_json::{Value, json};

use super::output::{self, duration, percent, printable};
use super::summary::{Printer, SummaryOptions};
use super::{Exit, campaign, evidence};

#[derive(clap::Args)]
#[command(after_help = "\
It only reads, so it also works on files that are being written. Several shards of one count end with a summary.

Example:
  nqueens status part-*.ckpt")]
pub struct Args {
    /// Checkpoint files
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    print: SummaryOptions,
}

pub fn run(args: &Args) -> Result<Exit> {
    let mut verdict = Exit::Done;
    let mut report = |error| verdict = verdict.or(super::report(&error));
    // One bad file does not hide the others.
    let files: Vec<_> = args.files.iter().filter_map(|path| Checkpoint::read(path).map_err(&mut report).ok()).collect();
    let summaries: Vec<_> =
        files.iter().filter_map(|file| Some((file, args.summary(file).map_err(&mut report).ok()?))).collect();
    files.iter().flat_map(Checkpoint::notes).for_each(output::note);
    // A file that has no summary may hold what doubts the others, so without it there is none for all of them.
    let campaign = (summaries.len() == files.len() && is_campaign(&files))
        .then(|| args.read_campaign(&files))
        .and_then(|read| read.map_err(&mut report).ok());

    let is_prose = args.print.is_prose();
    let (mut printer, mut text) = (Printer::new(&args.print, MAX_N), String::new());
    for ((file, summary), number) in summaries.iter().zip(1..) {
        if is_prose {
            text += &describe(file, summary);
        } else {
            // Scripts take each line of JSON for a file, so the last one carries the summary.
            let last = campaign
                .as_ref()
                .filter(|_| number == summaries.len())
                .map(|all| json!({ "campaign": campaign::object(all) }));
            text += &printer.lines(summary, evidence::joined(own_keys(file, summary), last.into()));
        }
    }
    text.extend(campaign.iter().filter(|_| is_prose).map(|all| campaign::describe(all, files.len())));
    let printed = output::print(text);
    let all_summaries = summaries.iter().map(|(_, summary)| summary).chain(campaign.iter().map(|all| &all.summary));
    all_summaries.filter_map(|summary| summary.check_published().err()).for_each(report);
    Ok(super::conclude(verdict, printed))
}

impl Args {
    fn summary(&self, file: &Checkpoint) -> Result<Summary> {
        self.print.check(file.plan())?;
        let mut summary = file.summary_unchecked()?;
        self.print.compare_sums(&mut summary).map(|()| summary)
    }

    fn read_campaign(&self, files: &[Checkpoint]) -> Result<Campaign> {
        let mut campaign = Campaign::new_unchecked(files)?;
        self.print.compare_sums(&mut campaign.summary).map(|()| campaign)
    }
}

fn is_campaign(files: &[Checkpoint]) -> bool {
    let count = |plan: &Plan| (plan.n(), plan.method(), plan.puzzle().cloned());
    files.len() > 1
        && files.iter().all(|file| count(file.plan()) == count(files[0].plan()))
        && files.iter().any(|file| file.plan().shard().is_some())
}

fn own_keys(checkpoint: &Checkpoint, summary: &Summary) -> Value {
    let keys = json!({
        "file": checkpoint.path().to_string_lossy(),
        "shard": checkpoint.plan().shard().map(|shard| shard.to_string()),
        "progress": summary.fraction,
        "seconds_left": summary.remaining.map(|time| time.as_secs_f64()),
        "units_done": summary.units_done,
        "units": summary.units_wanted,
        "units_suspect": checkpoint.suspect_units(),
        "records_damaged": checkpoint.damaged_records(),
    });
    evidence::joined(keys, evidence::stored_keys(summary, &checkpoint.credits()))
}

fn describe(checkpoint: &Checkpoint, summary: &Summary) -> String {
    let Summary { units_done, units_wanted, subtotal, published, .. } = summary;
    let left = match summary.remaining {
        _ if units_done == units_wanted => "finished".into(),
        Some(time) => format!("about {} left", duration(time.as_secs_f64())),
        None => "time left unknown".into(),
    };
    let (done, spent) = (percent(summary.fraction), duration(summary.elapsed.as_secs_f64()));
    let mut lines = vec![
        format!("{done} ({units_done} of {units_wanted} units) in {spent}, {left}"),
        match (summary.total, summary.unique) {
            (Some(total), Some(unique)) => format!("total {total}, unique {unique}, published: {published}"),
            (Some(total), None) => format!("total {total}"),
            _ => format!("subtotal {subtotal}"),
        },
        evidence::describe(summary),
    ];
    lines.extend(evidence::describe_credits(&checkpoint.credits()));
    let title = printable(&format!("{}: {}", checkpoint.path().display(), checkpoint.plan()));
    format!("{title}\n  {}\n", lines.join("\n  "))
}
