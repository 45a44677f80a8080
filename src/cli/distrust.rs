//! `nqueens distrust`

use std::collections::BTreeSet;
use std::path::PathBuf;

use nqueens::{Checkpoint, Error, Result, Worker};

use super::{Exit, output};

#[derive(clap::Args)]
#[command(after_help = "\
The results count as missing, and resuming computes them again. Stop a run that is writing to a file first.

Example:
  nqueens distrust part-*.ckpt --worker node17")]
pub struct Args {
    /// Checkpoint files
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Part of a worker's host, device or driver, as `status` prints them, in any letter case
    #[arg(long, value_name = "TEXT", value_parser = parse_text)]
    worker: String,
}

fn parse_text(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_lowercase()).filter(|text| !text.is_empty()).ok_or("it is empty, and would fit every worker")
}

pub fn run(args: &Args) -> Result<Exit> {
    // A mistyped name or text is found before any file is changed.
    let files: Vec<_> = args.files.iter().map(Checkpoint::read).collect::<Result<_>>()?;
    let name = |worker: &Worker| output::printable(&format!("{worker}, {}", worker.driver));
    let is_meant = |worker: &Worker| name(worker).to_lowercase().contains(&args.worker);
    let meant: BTreeSet<_> =
        files.iter().flat_map(Checkpoint::workers).filter(|worker| is_meant(worker)).map(name).collect();
    if meant.is_empty() {
        return Err(Error::Input(format!(
            "no worker in these files fits '{}': `nqueens status` lists them",
            args.worker
        )));
    }

    let mut lines: String = meant.iter().map(|name| format!("Distrusted: {name}\n")).collect();
    let mut verdict = Exit::Done;
    for file in &files {
        let has_unknown = || file.credits().contributions.iter().any(|contribution| contribution.worker.is_none());
        if file.workers().any(is_meant) || has_unknown() {
            match file.distrust(is_meant, output::note) {
                Ok(count) => lines += &format!("{}: results marked as suspect: {count}\n", file.path().display()),
                Err(error) => verdict = verdict.or(super::report(&error)),
            }
        }
    }
    Ok(super::conclude(verdict, output::print(lines)))
}
