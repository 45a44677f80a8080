//! Reads what a checkpoint holds. It takes no lock, so it also works on a file being written.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::format::{BadHeader, Header, Record};
use super::{Note, Worker};
use crate::error::{Error, Result};
use crate::plan::{Entry, Ledger, Plan, Summary, Units};

/// What a checkpoint file held when it was read. Reading takes no lock, so a run may be writing to it.
#[derive(Debug)]
pub struct Checkpoint {
    path: PathBuf,
    pub(crate) header: Header,
    /// One for each whole record, in the file's order. `None` where it is damaged.
    pub(crate) records: Vec<Option<Record>>,
    /// By number. One whose text is damaged is left out; its results still stand.
    pub(crate) workers: BTreeMap<u32, Worker>,
    pub(crate) elapsed: Duration,
}

/// How much of a checkpoint one worker computed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Contribution {
    /// `None` if its description is damaged.
    pub worker: Option<Worker>,
    /// The finished units that it computed.
    pub units: u32,
}

fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| Error::Input(format!("{}: {error}", path.display())))
}

fn read_header(file: &mut impl Read, path: &Path) -> Result<Header> {
    Header::read(file).map_err(|cause| match cause {
        BadHeader::Unreadable(error) if !path.is_dir() => Error::at(path)(error),
        cause => Error::Input(format!("{}: {cause}", path.display())),
    })
}

impl Checkpoint {
    /// Reads every whole record, and skips damaged ones.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_from(&mut open(path.as_ref())?, path.as_ref())
    }

    pub(crate) fn read_plan(path: &Path) -> Result<Plan> {
        Ok(read_header(&mut open(path)?, path)?.plan)
    }

    pub(crate) fn read_from(file: &mut impl Read, path: &Path) -> Result<Self> {
        let header = read_header(file, path)?;
        let mut body = Vec::new();
        file.read_to_end(&mut body).map_err(Error::at(path))?;
        let records: Vec<_> = body.as_chunks().0.iter().map(|bytes| Record::decode(bytes, &header)).collect();

        let mut elapsed = Duration::ZERO;
        let mut texts: BTreeMap<u32, (u32, Vec<u8>)> = BTreeMap::new();
        for record in records.iter().flatten() {
            match *record {
                Record::Clock(time) => elapsed = elapsed.max(time),
                Record::WorkerText { worker, part, text } => {
                    let (next_part, json) = texts.entry(worker).or_default();
                    if part == *next_part {
                        *next_part += 1;
                        json.extend(text);
                    }
                }
                Record::Unit(_) | Record::Suspect(_) => {}
            }
        }
        let worker = |(number, (_, json)): (u32, (u32, Vec<u8>))| Some((number, serde_json::from_slice(&json).ok()?));
        Ok(Self {
            path: path.to_owned(),
            header,
            records,
            workers: texts.into_iter().filter_map(worker).collect(),
            elapsed,
        })
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The work that it is for.
    pub fn plan(&self) -> &Plan {
        &self.header.plan
    }

    /// What its finished units add up to.
    pub fn summary(&self) -> Result<Summary> {
        Summary::new(self.plan(), &*self.units()?, &self.ledger()?, self.elapsed)
    }

    /// Who computed its units.
    pub fn contributions(&self) -> Vec<Contribution> {
        let mut units = BTreeMap::new();
        self.entries().for_each(|entry| *units.entry(entry.author).or_default() += 1);
        units
            .into_iter()
            .map(|(number, units)| Contribution { worker: self.workers.get(&number).cloned(), units })
            .collect()
    }

    pub(crate) fn units(&self) -> Result<Arc<Units>> {
        let units = Units::of_board(self.plan());
        self.check_units(&units).map(|()| units)
    }

    /// Refuses a file whose board was cut into other units than ours.
    pub(crate) fn check_units(&self, units: &Units) -> Result<()> {
        if self.header.unit_count == units.count {
            return Ok(());
        }
        let (path, count, plan) = (self.path.display(), self.header.unit_count, self.plan());
        Err(Error::Input(format!("{path}: it has {count} units, where {plan} has {}", units.count)))
    }

    /// The results that count: neither damaged nor suspect.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        self.records
            .iter()
            .filter_map(|record| if let Some(Record::Unit(entry)) = record { Some(*entry) } else { None })
    }

    pub(crate) fn ledger(&self) -> Result<Ledger> {
        let mut ledger = Ledger::default();
        for entry in self.entries() {
            ledger.add(entry).map_err(|earlier| {
                let (path, first, second) = (self.path.display(), earlier.subtotal, entry.subtotal);
                Error::Miscount(format!("{path}: unit {} is recorded as both {first} and {second}", entry.unit))
            })?;
        }
        Ok(ledger)
    }

    pub(crate) fn worker(&self, entry: &Entry) -> Option<&Worker> {
        self.workers.get(&entry.author)
    }

    /// Records whose checksum is wrong.
    pub fn damaged_records(&self) -> usize {
        self.records.iter().filter(|record| record.is_none()).count()
    }

    /// Units marked as suspect and not computed again since.
    pub fn suspect_units(&self) -> usize {
        let mut suspects = BTreeSet::new();
        for record in self.records.iter().flatten() {
            match record {
                Record::Suspect(entry) => suspects.insert(entry.unit),
                Record::Unit(entry) => suspects.remove(&entry.unit),
                _ => false,
            };
        }
        suspects.len()
    }

    /// What a user should hear about the file's state.
    pub fn notes(&self) -> impl Iterator<Item = Note> {
        let (damaged, suspect) = (self.damaged_records(), self.suspect_units());
        let damaged = (damaged > 0).then(|| Note::Damaged(self.path.clone(), damaged));
        damaged.into_iter().chain((suspect > 0).then(|| Note::Suspect(self.path.clone(), suspect)))
    }
}
