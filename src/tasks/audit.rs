//! Computes some of a checkpoint's units again, on another device if it can, and compares.

use std::time::Duration;

use fastrand::Rng;

use super::progress::Meter;
use super::scheduler::{Bookkeeper, Scheduler};
use super::{Cancel, Event, Target};
use crate::error::{Error, Result};
use crate::methods::{Engines, with_method};
use crate::plan::{Entry, Units};
use crate::seam::Method;
use crate::seam::settings::Settings;
use crate::store::{Checkpoint, Note, Worker, Writer};

/// Describes an audit of a checkpoint, and runs it.
#[derive(Clone)]
#[must_use]
pub struct Auditor<'c> {
    checkpoint: &'c Checkpoint,
    sample: usize,
    seed: u64,
    /// Exactly these, in place of a sample.
    units: Vec<u32>,
    cancel: Cancel,
}

/// What an audit found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    /// How many units were computed again.
    pub checked: usize,
    /// Those that came out differently, in order.
    pub disputes: Vec<Dispute>,
}

/// A unit on which a checkpoint and its auditor disagree.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dispute {
    /// Its number.
    pub unit: u32,
    /// The checkpoint's subtotal.
    pub stored: u128,
    /// Who computed that. `None` if the record of it is damaged.
    pub worker: Option<Worker>,
    /// The auditor's subtotal.
    pub found: u128,
}

impl<'c> Auditor<'c> {
    /// An audit of 16 random units.
    pub fn new(checkpoint: &'c Checkpoint) -> Self {
        Self { checkpoint, sample: 16, seed: 0, units: Vec::new(), cancel: Cancel::new() }
    }

    /// Audits this many units, which `seed` picks. Those that other devices computed come first.
    pub fn sample(self, sample: usize, seed: u64) -> Self {
        Self { sample, seed, ..self }
    }

    /// Audits exactly these units, if there are any, in place of a sample.
    pub fn units(self, units: impl IntoIterator<Item = u32>) -> Self {
        Self { units: units.into_iter().collect(), ..self }
    }

    /// Lets `cancel` stop the audit.
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// The first of `candidates` that computed the fewest of the results, and so proves the most.
    pub fn most_independent<'t>(&self, candidates: &'t [Target]) -> Option<&'t Target> {
        let units = Units::of_board(self.checkpoint.plan());
        candidates.iter().min_by_key(|target| {
            let worker = target.worker();
            self.checkpoint.entries().filter(|entry| self.is_own_work(entry, &worker, &units)).count()
        })
    }

    /// Computes the units on `target`, and marks those that disagree as suspect. A file that agrees is only read.
    pub fn run(&self, target: &Target, settings: &Settings, mut observe: impl FnMut(Event)) -> Result<Audit> {
        let plan = self.checkpoint.plan();
        with_method!(plan.method, M => self.run_with(&M::new(plan.size), target, settings, &mut observe))
    }

    fn run_with<M: Engines>(
        &self,
        method: &M,
        target: &Target,
        settings: &Settings,
        observe: &mut dyn FnMut(Event),
    ) -> Result<Audit> {
        let Self { checkpoint, cancel, .. } = self;
        let units = &*checkpoint.units()?;
        let ledger = checkpoint.ledger()?;
        let todo = self.choose(ledger.entries().copied().collect(), units, &target.worker(), observe)?;
        let meter = &mut Meter::new(todo.iter().map(|&unit| units.cost(unit)).sum(), 0.0, Duration::ZERO);
        let (kind, targets) = (checkpoint.plan().method, std::slice::from_ref(target));
        let mut findings = Findings { subtotals: Vec::new(), observe };
        Scheduler { method, kind, units, targets, settings, cancel }.run(&todo, meter, &mut findings)?;

        findings.subtotals.sort_unstable();
        let dispute = |&(unit, found): &(u32, u128)| {
            let entry = ledger.get(unit).filter(|entry| entry.subtotal != found)?;
            Some(Dispute { unit, stored: entry.subtotal, worker: checkpoint.worker(entry).cloned(), found })
        };
        let disputes: Vec<_> = findings.subtotals.iter().filter_map(dispute).collect();
        if !disputes.is_empty() {
            let is_suspect = |unit, _: Option<&Worker>| disputes.binary_search_by_key(&unit, |d| d.unit).is_ok();
            let marked = Writer::open(checkpoint.path()).map(|(mut writer, _)| writer.mark_suspect(is_suspect));
            observe(Event::Note(marked.unwrap_or_else(Note::NotWithdrawn)));
        }
        Ok(Audit { checked: todo.len(), disputes })
    }

    /// Whether asking `auditor` again proves little.
    fn is_own_work(&self, entry: &Entry, auditor: &Worker, units: &Units) -> bool {
        !units.is_symmetric(entry.unit) && self.checkpoint.worker(entry).is_some_and(|w| w.is_same_device(auditor))
    }

    fn choose(
        &self,
        mut entries: Vec<Entry>,
        units: &Units,
        auditor: &Worker,
        observe: &mut dyn FnMut(Event),
    ) -> Result<Vec<u32>> {
        let path = self.checkpoint.path().display();
        if entries.is_empty() {
            return Err(Error::Input(format!("{path}: it holds no finished unit to audit")));
        }
        if self.units.is_empty() {
            Rng::with_seed(self.seed).shuffle(&mut entries);
            // The symmetric searches always run on the host, and are a sliver of the work: they go last.
            entries.sort_by_key(|entry| (units.is_symmetric(entry.unit), self.is_own_work(entry, auditor, units)));
            entries.truncate(self.sample);
            let own = entries.iter().filter(|entry| self.is_own_work(entry, auditor, units)).count();
            if own > 0 {
                observe(Event::Note(Note::SelfAudit(Box::new(auditor.clone()), own)));
            }
        } else {
            entries.retain(|entry| self.units.contains(&entry.unit));
            if let Some(unit) = self.units.iter().find(|&&unit| entries.iter().all(|entry| entry.unit != unit)) {
                return Err(Error::Input(format!("{path}: it holds no result for unit {unit}")));
            }
        }
        let mut todo: Vec<u32> = entries.iter().map(|entry| entry.unit).collect();
        todo.sort_unstable();
        Ok(todo)
    }
}

/// An auditor that fails a probe ends the audit, and the file is left alone.
struct Findings<'a> {
    subtotals: Vec<(u32, u128)>,
    observe: &'a mut dyn FnMut(Event),
}

impl Bookkeeper for Findings<'_> {
    fn record(&mut self, unit: u32, subtotal: u128, _device: usize) -> Result<()> {
        self.subtotals.push((unit, subtotal));
        Ok(())
    }

    fn tell(&mut self, event: Event) {
        (self.observe)(event);
    }
}
