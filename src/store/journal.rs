//! A checkpoint's records in memory: what they say, and how they may change.
//!
//! Records are only ever added, except that a result can turn into a withdrawn one where it stands.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::Duration;

use super::doubts::{Doubts, Input};
use super::format::Record;
use super::{Author, Worker};
use crate::plan::{Entry, Ledger, Summary};

#[derive(Clone, Debug, Default)]
pub struct Journal {
    /// In the file's order. `None` where one is damaged.
    records: Vec<Option<Record>>,
    /// By number. One whose text is damaged is left out; its results still stand.
    authors: BTreeMap<u32, Author>,
    /// The other way round. `None` stands for all authors that are unknown.
    numbers: HashMap<Option<Author>, u32>,
    next_number: u32,
    /// The probes that each author has passed.
    probes: BTreeMap<u32, u32>,
    elapsed: Duration,
}

impl Journal {
    pub fn new(records: Vec<Option<Record>>) -> Self {
        let mut journal = Self::default();
        let mut texts: BTreeMap<u32, (u32, Vec<u8>)> = BTreeMap::new();
        for &record in records.iter().flatten() {
            journal.learn(record);
            if let Record::AuthorText { author, part, text } = record {
                let (next_part, json) = texts.entry(author).or_default();
                if part == *next_part {
                    *next_part += 1;
                    json.extend(text);
                }
            }
        }
        let author = |(number, (_, json)): (u32, (u32, Vec<u8>))| Some((number, serde_json::from_slice(&json).ok()?));
        let authors: BTreeMap<u32, Author> = texts.into_iter().filter_map(author).collect();
        let numbers = authors.iter().map(|(&number, author)| (Some(author.clone()), number)).collect();
        Self { records, authors, numbers, ..journal }
    }

    fn learn(&mut self, record: Record) {
        self.next_number = self.next_number.max(record.author().map_or(0, |number| number + 1));
        match record {
            Record::Clock(time) => self.elapsed = self.elapsed.max(time),
            Record::Probes { author, passed } => {
                let most = self.probes.entry(author).or_default();
                *most = passed.max(*most);
            }
            _ => {}
        }
    }

    pub fn records(&self) -> &[Option<Record>] {
        &self.records
    }

    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    pub fn authors(&self) -> impl Iterator<Item = &Author> {
        self.authors.values()
    }

    pub fn author(&self, entry: &Entry) -> Option<&Author> {
        self.authors.get(&entry.author)
    }

    pub fn worker(&self, entry: &Entry) -> Option<&Worker> {
        self.author(entry).map(|author| &author.worker)
    }

    /// The results that count: neither damaged nor withdrawn.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.records
            .iter()
            .filter_map(|record| if let Some(Record::Unit(entry)) = record { Some(*entry) } else { None })
    }

    pub(super) fn withdrawn(&self) -> impl Iterator<Item = Entry> {
        self.records
            .iter()
            .filter_map(|record| if let Some(Record::Suspect(entry)) = record { Some(*entry) } else { None })
    }

    /// Fails with two results for one unit that differ.
    pub fn ledger(&self) -> Result<Ledger, [Entry; 2]> {
        let mut ledger = Ledger::after_withdrawing(self.withdrawn().map(|entry| entry.unit));
        for entry in self.entries() {
            ledger.add(entry).map_err(|earlier| [earlier, entry])?;
        }
        Ok(ledger)
    }

    /// The units with a withdrawn result and no other.
    pub fn suspect_units(&self) -> BTreeSet<u32> {
        let mut suspects: BTreeSet<u32> = self.withdrawn().map(|entry| entry.unit).collect();
        self.entries().for_each(|entry| _ = suspects.remove(&entry.unit));
        suspects
    }

    /// The authors whose results are all withdrawn.
    pub fn doubted_authors(&self) -> impl Iterator<Item = &Author> {
        self.doubted_numbers().into_iter().filter_map(|number| self.authors.get(&number))
    }

    pub(super) fn doubted_numbers(&self) -> BTreeSet<u32> {
        let mut doubted: BTreeSet<u32> = self.withdrawn().map(|entry| entry.author).collect();
        self.entries().for_each(|entry| _ = doubted.remove(&entry.author));
        doubted
    }

    pub fn with_evidence(&self, mut summary: Summary) -> Summary {
        (summary.probes, summary.units_confirmed) = (self.probes(), self.units_confirmed());
        summary
    }

    /// The probes passed by authors that have a result which counts. So those of a distrusted worker are
    /// left out, and so are those of an unknown one, which could be in twice.
    fn probes(&self) -> u64 {
        let trusted: BTreeSet<u32> = self.entries().map(|entry| entry.author).collect();
        let counts = |number: &u32| trusted.contains(number) && self.authors.contains_key(number);
        self.probes.iter().filter(|(number, _)| counts(number)).map(|(_, &passed)| u64::from(passed)).sum()
    }

    /// The units with results from two different runs. [`Journal::ledger`] checks that they are equal.
    fn units_confirmed(&self) -> u32 {
        let mut results: Vec<_> = self.entries().filter_map(|entry| Some((entry.unit, self.author(&entry)?))).collect();
        results.sort_by_key(|&(unit, _)| unit);
        let is_confirmed = |results: &&[(u32, &Author)]| {
            results.iter().any(|(_, one)| results.iter().any(|(_, other)| one.worked_apart_from(other)))
        };
        results.chunk_by(|one, other| one.0 == other.0).filter(is_confirmed).count() as u32
    }

    fn push(&mut self, record: Record) {
        self.learn(record);
        self.records.push(Some(record));
    }

    /// The number of an author, who is described first if new.
    pub fn enroll(&mut self, author: Option<&Author>) -> u32 {
        let (key, number) = (author.cloned(), self.next_number);
        if let Some(&known) = self.numbers.get(&key) {
            return known;
        }
        self.numbers.insert(key, number);
        self.next_number += 1;
        if let Some(author) = author {
            self.authors.insert(number, author.clone());
            Record::describing(number, author).into_iter().for_each(|record| self.push(record));
        }
        number
    }

    pub fn add(&mut self, unit: u32, subtotal: u128, author: &Author) {
        let author = self.enroll(Some(author));
        self.push(Record::Unit(Entry { unit, subtotal, author }));
    }

    /// `passed` counts from the start of the author's run.
    pub fn set_probes(&mut self, author: &Author, passed: u32) {
        if passed > 0 {
            let author = self.enroll(Some(author));
            if self.probes.get(&author).is_none_or(|&before| passed > before) {
                self.push(Record::Probes { author, passed });
            }
        }
    }

    pub fn set_elapsed(&mut self, elapsed: Duration) {
        if elapsed > self.elapsed {
            self.push(Record::Clock(elapsed));
        }
    }

    /// Withdraws the chosen results, and returns the places of their records.
    pub fn withdraw(&mut self, is_suspect: impl Fn(&Entry, Option<&Worker>) -> bool) -> Vec<usize> {
        let mut places = Vec::new();
        for (place, record) in self.records.iter_mut().enumerate() {
            if let Some(Record::Unit(entry)) = *record
                && is_suspect(&entry, self.authors.get(&entry.author).map(|author| &author.worker))
            {
                *record = Some(Record::Suspect(entry));
                places.push(place);
            }
        }
        places
    }

    /// Adds all that `others` know and this one does not, but for their clocks. A result that any of them
    /// has withdrawn is withdrawn here too, so an old copy cannot bring it back. Returns the places of those.
    pub fn absorb(&mut self, others: &[&Self]) -> Vec<usize> {
        let others: Vec<Input> = others.iter().map(|other| self.admit(other)).collect();
        let own = Input { journal: self, numbers: BTreeMap::new(), unknown: None };
        let doubts = Doubts::among(&others.iter().chain([&own]).collect::<Vec<_>>());
        let mut held: HashSet<Entry> = own.results().collect();
        for other in &others {
            other.results().filter(|&entry| held.insert(entry)).for_each(|entry| self.push(Record::Unit(entry)));
            for (number, &passed) in &other.journal.probes {
                other.journal.authors.get(number).into_iter().for_each(|author| self.set_probes(author, passed));
            }
        }
        self.withdraw(|entry, _| doubts.cover(entry))
    }

    /// Enrolls the authors of `other`.
    pub(super) fn admit<'j>(&mut self, other: &'j Self) -> Input<'j> {
        let numbers = other.authors.iter().map(|(&theirs, author)| (theirs, self.enroll(Some(author)))).collect();
        Input { journal: other, numbers, unknown: Some(self.enroll(None)) }
    }
}
