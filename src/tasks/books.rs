//! A count's ledger, and the checkpoint that mirrors it if there is one.

use std::path::Path;
use std::time::Duration;

use super::scheduler::Bookkeeper;
use super::{Event, Target};
use crate::error::{Error, Result};
use crate::plan::{Entry, Ledger, Plan, Summary, Units};
use crate::store::{Author, Note, Worker, Writer};

pub struct Books<'a> {
    pub ledger: Ledger,
    pub spent_before: Duration,
    units: &'a Units,
    writer: Option<Writer>,
    /// One for each device, and then the host, which does the symmetric searches of them all.
    authors: Vec<Author>,
    /// By device, those passed in this run.
    probes: Vec<u32>,
    observe: &'a mut dyn FnMut(Event),
}

impl<'a> Books<'a> {
    pub fn open(
        plan: &Plan,
        units: &'a Units,
        checkpoint: Option<&Path>,
        targets: &[Target],
        observe: &'a mut dyn FnMut(Event),
    ) -> Result<Self> {
        let authors = Author::of_a_run(targets.iter().chain([&Target::Cpu]).map(Target::worker));
        let (mut ledger, mut spent_before) = Default::default();
        let mut writer = checkpoint.map(|path| Writer::resume_or_create(path, plan, units.count)).transpose()?;
        if let Some(Writer { checkpoint, notes, .. }) = &mut writer {
            checkpoint.notes().chain(notes.drain(..)).for_each(|note| observe(Event::Note(note)));
            (ledger, spent_before) = (checkpoint.ledger()?, checkpoint.journal.elapsed());
        }
        Ok(Self { ledger, spent_before, units, writer, authors, probes: vec![0; targets.len()], observe })
    }

    /// `is_last` also waits until everything is on the disk.
    pub fn write(&mut self, elapsed: Duration, is_last: bool) -> Result<()> {
        let Some(writer) = &mut self.writer else { return Ok(()) };
        // Rare enough that the clock and the probes add only a few megabytes a month to a long run.
        let interval = (elapsed / 100).clamp(Duration::from_millis(250), Duration::from_secs(60));
        let journal = writer.journal();
        if is_last || elapsed.saturating_sub(journal.elapsed()) >= interval {
            journal.set_elapsed(elapsed);
            self.authors.iter().zip(&self.probes).for_each(|(author, &passed)| journal.set_probes(author, passed));
        }
        let saved = writer.save(is_last);
        let was_rewritten = writer.notes.iter().any(|note| matches!(note, Note::Rewritten(_)));
        writer.notes.drain(..).for_each(|note| (self.observe)(Event::Note(note)));
        // Its later results would stand beside the withdrawn ones, as if it were trusted again.
        if was_rewritten && writer.journal().doubted_authors().any(|author| self.authors.contains(author)) {
            return Err(Error::Miscount("this run is distrusted in the file that replaced its checkpoint".into()));
        }
        saved
    }

    pub fn summary(&self, plan: &Plan, elapsed: Duration) -> Result<Summary> {
        // The file has the last word: a copy with withdrawals or other results may have replaced it meanwhile.
        let stored = self.writer.as_ref().map(|writer| writer.checkpoint.ledger()).transpose()?;
        let ledger = stored.as_ref().unwrap_or(&self.ledger);
        let withdrawn = ledger.missing(plan, self.units).len();
        if withdrawn > self.ledger.missing(plan, self.units).len() {
            let cause =
                format!("{withdrawn} results were withdrawn from the checkpoint meanwhile; run the count again");
            return Err(Error::Miscount(cause));
        }
        let mut summary = Summary::new(plan, self.units, ledger, elapsed)?;
        summary.probes = self.probes.iter().copied().map(u64::from).sum();
        Ok(self.writer.iter().fold(summary, |summary, writer| writer.checkpoint.journal.with_evidence(summary)))
    }

    fn withdraw(&mut self, is_suspect: impl Fn(&Entry, Option<&Worker>) -> bool) {
        if let Some(writer) = &mut self.writer {
            let count = writer.withdraw(is_suspect);
            (self.observe)(Event::Note(writer.save_withdrawal(count)));
        }
    }
}

impl Bookkeeper for Books<'_> {
    fn record(&mut self, unit: u32, subtotal: u128, device: usize) -> Result<()> {
        let author = if self.units.is_symmetric(unit) { self.authors.len() - 1 } else { device };
        match (self.ledger.add(Entry { unit, subtotal, author: author as u32 }), &mut self.writer) {
            (Ok(true), Some(writer)) => writer.journal().add(unit, subtotal, &self.authors[author]),
            (Ok(_), _) => {}
            // Only units of this process are repeated, so the earlier author is one of its devices.
            (Err(earlier), _) => {
                self.withdraw(|entry, _| entry.unit == unit);
                let [first, second] = [earlier.author as usize, author].map(|author| &self.authors[author].worker);
                let held = earlier.subtotal;
                return Err(Error::Miscount(format!("unit {unit} is {held} by {first} and {subtotal} by {second}")));
            }
        }
        Ok(())
    }

    fn pass_probe(&mut self, device: usize) {
        self.probes[device] = self.probes[device].saturating_add(1);
    }

    fn distrust(&mut self, device: usize) {
        let liar = self.authors[device].worker.clone();
        // A result whose worker's record was damaged may be this device's too.
        self.withdraw(|_, worker| worker.is_none_or(|worker| worker.is_same_device(&liar)));
    }

    fn save(&mut self, elapsed: Duration) -> Result<()> {
        self.write(elapsed, false)
    }

    fn tell(&mut self, event: Event) {
        (self.observe)(event);
    }
}
