//! Reads what a checkpoint holds. It takes no lock, so it also works on a file being written.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Worker;
use super::format::{BadHeader, Header, Record};
use crate::error::{Error, Result};
use crate::tasks::{Entry, Ledger, Plan, Units};

pub struct Stored {
    pub path: PathBuf,
    pub(crate) header: Header,
    /// One for each whole record, in the file's order. `None` where it is damaged.
    pub(crate) records: Vec<Option<Record>>,
    /// By number. One whose text is damaged is left out; its results still stand.
    pub workers: BTreeMap<u32, Worker>,
    pub elapsed: Duration,
}

impl Stored {
    pub fn read(path: &Path) -> Result<Self> {
        let mut file = File::open(path).map_err(|error| Error::Input(format!("{}: {error}", path.display())))?;
        Self::read_from(&mut file, path)
    }

    pub(crate) fn read_from(file: &mut impl Read, path: &Path) -> Result<Self> {
        let header = Header::read(file).map_err(|cause| match cause {
            BadHeader::Unreadable(error) if !path.is_dir() => Error::at(path)(error),
            cause => Error::Input(format!("{}: {cause}", path.display())),
        })?;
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

    pub fn plan(&self) -> &Plan {
        &self.header.plan
    }

    /// Refuses a file whose board was cut into other units than ours.
    pub fn check_units(&self, units: &Units) -> Result<()> {
        if self.header.unit_count == units.total {
            return Ok(());
        }
        let (path, count, plan) = (self.path.display(), self.header.unit_count, self.plan());
        Err(Error::Input(format!("{path}: it has {count} units, where {plan} has {}", units.total)))
    }

    /// The results that count: neither damaged nor suspect.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.records
            .iter()
            .filter_map(|record| if let Some(Record::Unit(entry)) = record { Some(*entry) } else { None })
    }

    pub fn ledger(&self) -> Result<Ledger> {
        let mut ledger = Ledger::default();
        for entry in self.entries() {
            ledger.add(entry).map_err(|earlier| {
                let (path, first, second) = (self.path.display(), earlier.subtotal, entry.subtotal);
                Error::Miscount(format!("{path}: unit {} is recorded as both {first} and {second}", entry.unit))
            })?;
        }
        Ok(ledger)
    }

    pub fn name_worker(&self, entry: &Entry) -> String {
        self.workers.get(&entry.worker).map_or("an unknown device".into(), Worker::to_string)
    }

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
    pub fn notes(&self) -> impl Iterator<Item = String> {
        [
            (self.damaged_records(), "damaged records, which are ignored"),
            (self.suspect_units(), "suspect units, which count as missing"),
        ]
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, what)| format!("{}: {what}: {count}", self.path.display()))
    }
}
