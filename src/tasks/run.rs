//! One run of some devices, which enters in the books who they are and all that comes of their work.

use std::time::Duration;

use web_time::Instant;

use super::books::Books;
use super::target::Target;
use crate::error::{Mismatch, Result};
use crate::plan::Units;
use crate::store::fact::{Clock, Doubt, Fact, UnitResult};
use crate::store::{Author, Date, Id};

/// What a run is for: a count, an audit or a ruling. An error stops the run.
pub trait Role {
    /// The first author is the first device.
    fn begin(&mut self, _books: &mut Books, _authors: &[Id]) {}

    fn enter(&mut self, books: &mut Books, result: UnitResult) -> Result<()>;

    /// Called ten times a second, with the time since the run began.
    fn check(&mut self, _books: &Books, _elapsed: Duration) -> Result<()> {
        Ok(())
    }

    /// Whether its time is a part of the count's.
    fn is_timed(&self) -> bool {
        false
    }
}

/// A `device` is a place in the list of targets.
pub struct Run<'r, 'b> {
    pub books: &'r mut Books<'b>,
    role: &'r mut dyn Role,
    units: &'r Units,
    /// By device, with the probes that each has passed.
    authors: Vec<(Id, u32)>,
    /// It does the symmetric searches of all devices.
    host: Id,
    began: Instant,
    tallies_due: Duration,
}

impl<'r, 'b> Run<'r, 'b> {
    /// It saves its authors at once, so that a file which cannot be written fails before any work.
    pub fn begin(
        books: &'r mut Books<'b>,
        role: &'r mut dyn Role,
        units: &'r Units,
        targets: &[Target],
    ) -> Result<Self> {
        let cpu = targets.iter().position(|target| matches!(target, Target::Cpu));
        let workers = targets.iter().chain(cpu.is_none().then_some(&Target::Cpu)).map(Target::worker);
        let authors = Author::of_a_run(workers, books.journal.facts().next_date());
        let ids: Vec<Id> = authors.iter().map(|author| author.id).collect();
        books.journal.extend(authors.into_iter().map(Fact::Author));
        role.begin(books, &ids);
        let (host, authors) = (ids[cpu.unwrap_or(targets.len())], ids.into_iter().map(|id| (id, 0)).collect());
        let mut run = Self { books, role, units, authors, host, began: Instant::now(), tallies_due: Duration::ZERO };
        run.save().map(|()| run)
    }

    /// May come more than once for a unit.
    pub fn record(&mut self, unit: u32, subtotal: u128, device: usize) -> Result<()> {
        let author = if self.units.is_symmetric(unit) { self.host } else { self.authors[device].0 };
        let is_repeat = self.books.journal.facts().results_for(unit).any(|result| result.author == author);
        self.role.enter(self.books, UnitResult { unit, subtotal, author, is_repeat })
    }

    pub fn pass_probe(&mut self, device: usize) {
        self.authors[device].1 = self.authors[device].1.saturating_add(1);
    }

    pub fn fail_probe(&mut self, device: usize, mismatch: &Mismatch) {
        let Mismatch { probe, counted, expected, .. } = mismatch.clone();
        let (author, date) = (self.authors[device].0, self.books.journal.facts().next_date());
        self.books.add_doubt(Doubt::FailedProbe { author, probe, counted, expected, date });
    }

    /// Called ten times a second.
    pub fn save(&mut self) -> Result<()> {
        if self.began.elapsed() >= self.tallies_due {
            self.add_tallies(false);
        }
        self.books.save(false)?;
        self.role.check(self.books, self.began.elapsed())
    }

    /// Its owner then saves for the last time.
    pub fn end(mut self) {
        self.add_tallies(true);
    }

    fn add_tallies(&mut self, ended: bool) {
        let elapsed = self.began.elapsed();
        self.tallies_due = elapsed + (elapsed / 100).clamp(Duration::from_millis(250), Duration::from_secs(60));
        let clock =
            Clock { id: self.authors[0].0, milliseconds: elapsed.as_millis() as u64, date: Some(Date::now()), ended };
        let probes = self.authors.iter().map(|&(author, passed)| Fact::Probes { author, passed });
        self.books.journal.extend(probes.chain(self.role.is_timed().then_some(Fact::Clock(clock))));
    }
}
