//! A count's ledger, and the checkpoint that mirrors it if there is one.

use std::path::Path;
use std::time::Duration;

use super::scheduler::Bookkeeper;
use super::{Event, Target};
use crate::error::{Error, Result};
use crate::plan::{Entry, Ledger, Plan, Units};
use crate::store::{Worker, Writer};

pub struct Books<'a> {
    pub ledger: Ledger,
    pub spent_before: Duration,
    units: &'a Units,
    writer: Option<Writer>,
    /// One for each device, and then the host, which does the symmetric searches of them all.
    workers: Vec<Worker>,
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
        let workers = targets.iter().chain([&Target::Cpu]).map(Target::worker).collect();
        let mut books =
            Self { ledger: Ledger::default(), spent_before: Duration::ZERO, units, writer: None, workers, observe };
        if let Some(path) = checkpoint {
            let (mut writer, stored) = Writer::resume_or_create(path, plan, units)?;
            stored.notes().chain(writer.warning()).for_each(|note| books.tell(Event::Note(note)));
            (books.ledger, books.spent_before, books.writer) = (stored.ledger()?, stored.elapsed, Some(writer));
        }
        Ok(books)
    }

    /// Waits until everything is on the disk.
    pub fn close(&mut self, elapsed: Duration) -> Result<()> {
        self.writer.as_mut().map_or(Ok(()), |writer| writer.save(elapsed, true))
    }
}

impl Bookkeeper for Books<'_> {
    fn record(&mut self, unit: u32, subtotal: u128, device: usize) -> Result<()> {
        let author = if self.units.is_symmetric(unit) { self.workers.len() - 1 } else { device };
        match (self.ledger.add(Entry { unit, subtotal, author: author as u32 }), &mut self.writer) {
            (Ok(true), Some(writer)) => writer.add(unit, subtotal, &self.workers[author]),
            (Ok(_), _) => {}
            // Only units of this process are repeated, so the earlier author is one of its devices.
            (Err(earlier), writer) => {
                let (first, second) = (&self.workers[earlier.author as usize], &self.workers[author]);
                if let Some(writer) = writer {
                    (self.observe)(Event::Note(writer.mark_suspect(|marked, _| marked == unit)));
                }
                let held = earlier.subtotal;
                return Err(Error::Miscount(format!("unit {unit} is {held} by {first} and {subtotal} by {second}")));
            }
        }
        Ok(())
    }

    fn distrust(&mut self, device: usize) {
        if let Some(writer) = &mut self.writer {
            // A result whose worker's record was damaged may be this device's too.
            let is_suspect =
                |_, worker: Option<&Worker>| worker.is_none_or(|w| w.is_same_device(&self.workers[device]));
            (self.observe)(Event::Note(writer.mark_suspect(is_suspect)));
        }
    }

    fn save(&mut self, elapsed: Duration) -> Result<()> {
        self.writer.as_mut().map_or(Ok(()), |writer| writer.save(elapsed, false))
    }

    fn tell(&mut self, event: Event) {
        (self.observe)(event);
    }
}
