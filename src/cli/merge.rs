//! `nqueens merge`

use std::path::PathBuf;

use nqueens::{Checkpoint, Merged, NumberList, Result};
use serde_json::json;

use super::summary::{Printer, SummaryOptions};
use super::{Exit, output};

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
    let merged = Merged::new(&files)?;
    let Merged { summary, shards_to_run, .. } = &merged;
    args.print.check(&summary.plan)?;
    args.output.iter().try_for_each(|path| merged.write(path))?;
    files.iter().flat_map(Checkpoint::notes).for_each(output::note);

    let missing = summary.units_wanted - summary.units_done;
    let shards: Vec<_> = shards_to_run.iter().map(ToString::to_string).collect();
    let keys = json!({ "units_missing": missing, "shards_missing": shards });
    let printed = output::print(Printer::new(&args.print, summary.plan.n()).lines(summary, keys));
    summary.check_published()?;
    if missing == 0 {
        return Ok(super::conclude(Exit::Done, printed));
    }
    let remedy = match shards_to_run[..] {
        [] => "merge with --output FILE, and resume that with `nqueens count --checkpoint FILE`".into(),
        // As they are typed, unless there are too many to read.
        [first, ..] if shards.len() > 16 => {
            let indices: NumberList = shards_to_run.iter().map(|shard| shard.index()).collect();
            format!("run or resume --shard I/{} for I in {indices}", first.count())
        }
        _ => format!("run or resume --shard {}", shards.join(", ")),
    };
    output::say("error", format_args!("{missing} of {} units are missing: {remedy}", summary.units_wanted));
    Ok(super::conclude(Exit::UnitsMissing, printed))
}
