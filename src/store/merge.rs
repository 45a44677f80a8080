//! Combines checkpoints of one board. It searches nothing itself.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use super::format::Header;
use super::{Checkpoint, Credits, Journal, Worker, file};
use crate::error::{Discrepancy, Error, Result};
use crate::plan::{Plan, Shard, Summary, Units};

/// Checkpoints of one board and method, taken together.
#[derive(Debug)]
#[non_exhaustive]
pub struct Merged {
    /// Its plan is the whole board, unless all files are of one list of chunks.
    pub summary: Summary,
    /// The least work that covers the missing units, among the shard counts of the files.
    pub shards_to_run: Vec<Shard>,
    pub(super) journal: Journal,
    unit_count: u32,
}

impl Merged {
    /// A unit that several files hold counts once, and it is an error if they differ on it. A result
    /// that one file has withdrawn does not come back through a copy in another.
    pub fn new(files: &[Checkpoint]) -> Result<Self> {
        let first = files.first().ok_or_else(|| Error::Input("there is no file to merge".into()))?;
        let mut plan = Plan { shard: None, ..first.plan().clone() };
        let units = &*first.units()?;
        for file in files {
            if file.plan().whole() != plan.whole() {
                let describe = |file: &Checkpoint| format!("{} holds {}", file.path().display(), file.plan());
                return Err(Error::Input(format!("{}, but {}", describe(first), describe(file))));
            }
            file.check_units(units.count)?;
            plan.chunks.take_if(|chunks| Some(&*chunks) != file.plan().chunks.as_ref());
        }

        let mut journal = Journal::default();
        journal.absorb(&files.iter().map(|file| &file.journal).collect::<Vec<_>>());
        let elapsed = total_time(files, units, &mut journal);
        journal.set_elapsed(elapsed);
        let ledger = journal.ledger().map_err(|[entry, _]| conflict(entry.unit, files))?;
        let summary = journal.with_evidence(Summary::new(&plan, units, &ledger, journal.elapsed())?);
        let shards_to_run = cheapest_shards(&ledger.missing(&plan, units), files);
        Ok(Self { summary, shards_to_run, journal, unit_count: units.count })
    }

    /// Who computed and audited the units.
    pub fn credits(&self) -> Credits {
        Credits::of(&self.journal)
    }

    /// Writes one checkpoint that holds all results and evidence, and that a count can resume.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, (header, mut bytes)) = (path.as_ref(), Header::encode(&self.summary.plan, self.unit_count));
        bytes.extend(header.encode_records(self.journal.records()));
        file::create(path, &bytes).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => {
                Error::Input(format!("{} exists, and merge never overwrites a file", path.display()))
            }
            _ => Error::at(path)(error),
        })
    }
}

/// The files' clocks, with the work that they share counted once. A file that adds no unit adds no time,
/// unless its results were withdrawn: the pace allows for those.
fn total_time(files: &[Checkpoint], units: &Units, joined: &mut Journal) -> Duration {
    let mut journals: Vec<&Journal> = files.iter().map(|file| &file.journal).collect();
    // Of two stages of one run, the later holds all the time.
    journals.sort_by_key(|journal| Reverse(journal.elapsed()));
    let (mut seen_units, mut seen_results, mut total) = (HashSet::new(), HashSet::new(), Duration::ZERO);
    for journal in journals {
        let (mut cost, mut cost_copied) = (f64::MIN_POSITIVE, 0.0);
        for result in joined.admit(journal).results() {
            cost += units.cost(result.unit);
            if !seen_results.insert((result.unit, result.author)) {
                cost_copied += units.cost(result.unit);
            }
        }
        let new_units = journal.entries().filter(|entry| seen_units.insert(entry.unit)).count();
        if new_units > 0 || journal.withdrawn().next().is_some() {
            let copied = Duration::try_from_secs_f64(journal.elapsed().as_secs_f64() * (cost_copied / cost));
            total = total.saturating_add(journal.elapsed().saturating_sub(copied.unwrap_or(Duration::MAX)));
        }
    }
    total
}

fn conflict(unit: u32, files: &[Checkpoint]) -> Error {
    let mut versions = Vec::new();
    for file in files {
        for entry in file.journal.entries().filter(|entry| entry.unit == unit) {
            let worker = file.journal.worker(&entry).map_or("an unknown device".into(), Worker::to_string);
            versions.push(format!("{} in {}, by {worker}", entry.subtotal, file.path().display()));
        }
    }
    Discrepancy::Unit { unit, versions }.into()
}

fn cheapest_shards(missing: &[u32], files: &[Checkpoint]) -> Vec<Shard> {
    let counts: BTreeSet<u32> = files.iter().filter_map(|file| Some(file.plan().shard?.count())).collect();
    let covering = |count| missing.iter().map(|&unit| Shard::holding(unit, count)).collect::<BTreeSet<_>>();
    let share = |shards: &BTreeSet<Shard>| shards.iter().map(|shard| 1.0 / f64::from(shard.count())).sum::<f64>();
    counts.into_iter().map(covering).min_by(|a, b| share(a).total_cmp(&share(b))).into_iter().flatten().collect()
}
