//! Combines checkpoints of one board. It searches nothing itself.

use std::collections::{BTreeSet, HashMap};
use std::io::ErrorKind;
use std::path::Path;

use super::format::{Header, Record};
use super::{Checkpoint, Worker, writer};
use crate::error::{Discrepancy, Error, Result};
use crate::plan::{Entry, Ledger, Plan, Shard, Summary, Units};

/// Checkpoints of one board and method, taken together.
#[derive(Debug)]
#[non_exhaustive]
pub struct Merged {
    /// Its plan is the whole board, unless all files are of one list of chunks.
    pub summary: Summary,
    /// The least work that covers the missing units, among the shard counts of the files.
    pub shards_to_run: Vec<Shard>,
    bytes: Vec<u8>,
}

impl Merged {
    /// A unit that several files hold counts once, and it is an error if they differ on it.
    pub fn new(files: &[Checkpoint]) -> Result<Self> {
        let first = files.first().ok_or_else(|| Error::Input("there is no file to merge".into()))?;
        let mut plan = Plan { shard: None, ..first.plan().clone() };
        let units = &*first.units()?;
        for file in files {
            if (file.plan().size, file.plan().method) != (plan.size, plan.method) {
                let describe = |file: &Checkpoint| format!("{} holds {}", file.path().display(), file.plan());
                return Err(Error::Input(format!("{}, but {}", describe(first), describe(file))));
            }
            file.check_units(units)?;
            plan.chunks.take_if(|chunks| Some(&*chunks) != file.plan().chunks.as_ref());
        }

        let combined = Combined::of(files)?;
        let summary = Summary::new(&plan, units, &combined.ledger, combined.elapsed)?;
        let shards_to_run = cheapest_shards(&combined.ledger.missing(&plan, units), files);
        Ok(Self { summary, shards_to_run, bytes: combined.encode(&plan, units) })
    }

    /// Writes one checkpoint that holds all the results, and that `count` can resume.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        writer::create(path, &self.bytes).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => {
                Error::Input(format!("{} exists, and merge never overwrites a file", path.display()))
            }
            _ => Error::at(path)(error),
        })
    }
}

#[derive(Default)]
struct Combined<'f> {
    ledger: Ledger,
    /// `None` stands for all workers whose description was damaged.
    numbers: HashMap<Option<&'f Worker>, u32>,
    elapsed: std::time::Duration,
}

impl<'f> Combined<'f> {
    fn of(files: &'f [Checkpoint]) -> Result<Self> {
        let mut combined = Self::default();
        for file in files {
            let mut adds_work = false;
            let mut renumbered = HashMap::new();
            for entry in file.entries() {
                let worker = *renumbered.entry(entry.author).or_insert_with(|| {
                    let next = combined.numbers.len() as u32;
                    *combined.numbers.entry(file.workers.get(&entry.author)).or_insert(next)
                });
                adds_work |=
                    combined.ledger.add(Entry { author: worker, ..entry }).map_err(|_| conflict(entry.unit, files))?;
            }
            // A file that is given twice does not double the time.
            if adds_work {
                combined.elapsed = combined.elapsed.saturating_add(file.elapsed);
            }
        }
        Ok(combined)
    }

    fn encode(&self, plan: &Plan, units: &Units) -> Vec<u8> {
        let (header, mut bytes) = Header::encode(plan, units.count);
        let mut workers: Vec<_> =
            self.numbers.iter().filter_map(|(&worker, &number)| Some((number, worker?))).collect();
        workers.sort_by_key(|&(number, _)| number);
        let records = (workers.into_iter().flat_map(|(number, worker)| Record::describing(number, worker)))
            .chain([Record::Clock(self.elapsed)])
            .chain(self.ledger.entries().copied().map(Record::Unit));
        bytes.extend(records.flat_map(|record| record.encode(&header)));
        bytes
    }
}

fn conflict(unit: u32, files: &[Checkpoint]) -> Error {
    let mut versions = Vec::new();
    for file in files {
        for entry in file.entries().filter(|entry| entry.unit == unit) {
            versions.push(format!(
                "{} in {}, by {}",
                entry.subtotal,
                file.path().display(),
                file.worker(&entry).map_or("an unknown device".into(), Worker::to_string)
            ));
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
