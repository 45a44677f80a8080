//! Computes some of a checkpoint's units again, on another device if it can, and compares.

mod recount;

use std::time::Duration;

use fastrand::Rng;

pub use self::recount::Arbiter;
use self::recount::{Recount, settle};
use super::scheduler::Scheduler;
use super::{Cancel, Event, Target};
use crate::error::{Error, Result};
use crate::methods::{Engines, with_method};
use crate::plan::{Entry, Units};
use crate::seam::settings::Settings;
use crate::store::{AuditScore, Author, Checkpoint, Note, Worker, Writer};

/// How long the reference solver may take to settle an audit's disputes.
const PATIENCE: Duration = Duration::from_secs(10);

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
    /// The workers that a third computation showed to be wrong. The auditor can be among them.
    pub distrusted: Vec<Worker>,
    /// How many results were withdrawn: all of those workers' devices, whether they were sampled or not.
    pub withdrawn: usize,
    /// Whether the file could be written, and now holds the audit and its withdrawals.
    pub is_recorded: bool,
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
    /// The subtotal of the third computation. Whoever differs from it is wrong.
    pub settled: u128,
    /// What made that computation.
    pub arbiter: Arbiter,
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
            self.checkpoint.journal.entries().filter(|entry| self.is_own_work(entry, &worker, &units)).count()
        })
    }

    /// Computes the units on `target`, settles each disagreement by a third computation, and withdraws all
    /// results of whoever was wrong. The audit is recorded in the file, passed or failed, if it can be written.
    pub fn run(&self, target: &Target, settings: &Settings, mut observe: impl FnMut(Event)) -> Result<Audit> {
        let (plan, cancel) = (self.checkpoint.plan(), &self.cancel);
        let (settings, targets) = (&settings.fitted(plan.size, 1)?, std::slice::from_ref(target));
        let units = &*self.checkpoint.units()?;
        with_method!(plan.method, M => self.run_with(&Scheduler { method: &plan.build::<M>(), plan, units, targets, settings, cancel }, &mut observe))
    }

    fn run_with<M: Engines>(&self, scheduler: &Scheduler<M>, observe: &mut dyn FnMut(Event)) -> Result<Audit> {
        let (ledger, journal, units) = (self.checkpoint.ledger()?, &self.checkpoint.journal, scheduler.units);
        // The host does the symmetric searches.
        let mut authors = Author::of_a_run([&scheduler.targets[0], &Target::Cpu].map(Target::worker));
        let author_of = |unit| usize::from(units.is_symmetric(unit));
        let todo = self.choose(ledger.entries().copied().collect(), units, &authors[0].worker, observe)?;
        let mut recount = Recount::new(observe);
        let (worked, failed_a_probe, found) =
            (recount.run(scheduler, &todo), recount.failed_a_probe, recount.subtotals);
        if failed_a_probe {
            let withdrawn = self
                .checkpoint
                .distrust(|worker| worker.is_same_device(&authors[0].worker), |note| observe(Event::Note(note)));
            let path = self.checkpoint.path().to_owned();
            observe(Event::Note(withdrawn.map_or_else(Note::NotWithdrawn, |count| Note::Withdrawn(path, count))));
        }
        worked?;

        let stored = |unit| ledger.get(unit).expect("only stored units are chosen");
        let (agreed, disputed): (Vec<u32>, Vec<u32>) =
            todo.iter().partition(|&&unit| stored(unit).subtotal == found[&unit]);
        let mut audit = Audit {
            checked: todo.len(),
            disputes: Vec::new(),
            distrusted: Vec::new(),
            withdrawn: 0,
            is_recorded: false,
        };
        authors[0].audit = Some(AuditScore { checked: todo.len(), disputed: disputed.len() });
        if !disputed.is_empty() {
            // Settling can take hours, and stopping it must not erase the failure. An error here comes again below.
            let _ = self.record(&audit, &authors[0], std::iter::empty(), observe);
            observe(Event::Note(Note::Disputed(disputed.clone())));
        }
        let settlements = settle(scheduler, &disputed, PATIENCE, observe)?;
        let mut wrong = Vec::new();
        for (&unit, &(settled, arbiter)) in &settlements {
            let (entry, found) = (stored(unit), found[&unit]);
            wrong.extend((found != settled).then_some(&authors[author_of(unit)].worker));
            let worker = journal.worker(entry).cloned();
            audit.disputes.push(Dispute { unit, stored: entry.subtotal, worker, found, settled, arbiter });
        }
        let is_refuted =
            |entry: &Entry| settlements.get(&entry.unit).is_some_and(|&(settled, _)| settled != entry.subtotal);
        for worker in journal.entries().filter(is_refuted).filter_map(|entry| journal.worker(&entry)).chain(wrong) {
            if !audit.distrusted.contains(worker) {
                audit.distrusted.push(worker.clone());
            }
        }

        let results = agreed.iter().map(|&unit| (unit, found[&unit], &authors[author_of(unit)]));
        match (self.record(&audit, &authors[0], results, observe), disputed.is_empty()) {
            (Ok(_), true) => audit.is_recorded = true,
            (Ok(count), false) => {
                (audit.withdrawn, audit.is_recorded) = (count, true);
                observe(Event::Note(Note::Withdrawn(self.checkpoint.path().to_owned(), count)));
            }
            (Err(cause), true) => observe(Event::Note(Note::NotRecorded(cause))),
            (Err(cause), false) => observe(Event::Note(Note::NotWithdrawn(cause))),
        }
        Ok(audit)
    }

    /// Writes the audit, its withdrawals and the `results` that agreed. Returns how many were withdrawn.
    fn record<'a>(
        &self,
        audit: &Audit,
        auditor: &Author,
        results: impl Iterator<Item = (u32, u128, &'a Author)>,
        observe: &mut dyn FnMut(Event),
    ) -> Result<usize> {
        let is_distrusted = |worker: &Worker| audit.distrusted.iter().any(|wrong| wrong.is_same_device(worker));
        let mut writer = Writer::reopen(self.checkpoint)?;
        // A result whose worker's record was damaged may be a distrusted one's.
        let withdrawn = writer.withdraw(|_, worker| worker.map_or(!audit.disputes.is_empty(), is_distrusted));
        writer.journal().enroll(Some(auditor));
        for (unit, subtotal, author) in results.filter(|(_, _, author)| !is_distrusted(&author.worker)) {
            writer.journal().add(unit, subtotal, author);
        }
        writer.close(|note| observe(Event::Note(note))).map(|()| withdrawn)
    }

    /// Whether asking `auditor` again proves little.
    fn is_own_work(&self, entry: &Entry, auditor: &Worker, units: &Units) -> bool {
        !units.is_symmetric(entry.unit)
            && self.checkpoint.journal.worker(entry).is_some_and(|w| w.is_same_device(auditor))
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
