//! `nqueens merge`

use std::path::PathBuf;

use nqueens::{Checkpoint, Merged, Result};
use serde_json::json;

use super::campaign::name_shards;
use super::summary::{Printer, SummaryOptions};
use super::{Exit, evidence, output};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  nqueens merge part-*.ckpt --output whole.ckpt")]
pub struct Args {
    /// Checkpoint files of one board and method, in any order
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Write one checkpoint that holds them all; it must not exist yet
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    print: SummaryOptions,
}

pub fn run(args: &Args) -> Result<Exit> {
    let files: Vec<_> = args.files.iter().map(Checkpoint::read).collect::<Result<_>>()?;
    let mut merged = Merged::new_unchecked(&files)?;
    args.print.check(&merged.summary.plan)?;
    args.print.compare_sums(&mut merged.summary)?;
    args.output.iter().try_for_each(|path| merged.write(path))?;
    files.iter().flat_map(Checkpoint::notes).for_each(output::note);

    let (Merged { summary, shards_to_run, .. }, credits) = (&merged, merged.credits());
    let missing = summary.units_wanted - summary.units_done;
    let shards: Vec<_> = shards_to_run.iter().map(ToString::to_string).collect();
    let keys = evidence::joined(
        json!({ "units_missing": missing, "shards_missing": shards }),
        evidence::stored_keys(summary, &credits),
    );
    let mut text = Printer::new(&args.print, summary.plan.n()).lines(summary, keys);
    if args.print.is_prose() {
        text += &format!("\nEvidence: {}\nUnits:\n", evidence::describe(summary));
        text.extend(evidence::describe_credits(&credits).map(|line| format!("  {line}\n")));
    }
    let printed = output::print(text);
    summary.check_published()?;
    if missing == 0 {
        return Ok(super::conclude(Exit::Done, printed));
    }
    let remedy = match shards_to_run[..] {
        [] => "merge with --output FILE, and resume that with `nqueens count --checkpoint FILE`".into(),
        _ => format!("run or resume --shard {}", name_shards(shards_to_run)),
    };
    output::say("error", format_args!("{missing} of {} units are missing: {remedy}", summary.units_wanted));
    Ok(super::conclude(Exit::UnitsMissing, printed))
}
