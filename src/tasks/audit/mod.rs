//! Computes some units of checkpoints again, on another device if it can, and compares.

mod choice;
mod files;

use std::collections::BTreeSet;
use std::time::Duration;

use self::choice::{Choice, is_own_work};
use self::files::AuditedFiles;
use super::books::Books;
use super::progress::{Cancel, Event, Meter};
use super::run::Role;
use super::scheduler::{Scheduler, Staffing};
use super::settle::{Arbiter, PATIENCE, settle};
use super::target::Target;
use crate::error::{Error, Result};
use crate::plan::{Units, Worker};
use crate::seam::Settings;
use crate::store::fact::{Draw, Fact, UnitResult};
use crate::store::{Checkpoint, Id, Journal, Note, common_header};

/// Describes an audit of checkpoints, and runs it.
#[derive(Clone)]
#[must_use]
pub struct Auditor<'c> {
    files: &'c [Checkpoint],
    choice: Choice,
    arbiters: Vec<Target>,
    pub(super) patience: Duration,
    cancel: Cancel,
}

/// What an audit found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Audit {
    /// What picked the units. `None` if they were named.
    pub seed: Option<String>,
    /// The units that were computed again, in order. They include those from before a stop.
    pub units: Vec<u32>,
    /// How many they are.
    pub checked: usize,
    /// How many of them came out differently.
    pub disputed: usize,
    /// The disputes that got a third computation, also those that were open before the audit. Once that has shown a
    /// worker to be wrong, its other disputes need none, and get one only if it is quick.
    pub disputes: Vec<Dispute>,
    /// The workers that a third computation showed to be wrong. The auditor can be among them.
    pub distrusted: Vec<Worker>,
    /// How many results were withdrawn: all of those workers' devices, whether they were sampled or not.
    pub withdrawn: usize,
    /// Whether the files could be written, and now hold all that it found.
    pub is_recorded: bool,
}

impl Audit {
    /// Whether it met no dispute at all.
    pub fn is_ok(&self) -> bool {
        self.disputed == 0 && self.disputes.is_empty()
    }
}

/// A unit for which two results differed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dispute {
    /// Its number.
    pub unit: u32,
    /// The earlier subtotal.
    pub stored: u128,
    /// Who computed that. `None` if the record of it is damaged.
    pub worker: Option<Worker>,
    /// The later subtotal, which is usually the auditor's.
    pub found: u128,
    /// The subtotal of the third computation. Whoever differs from it is wrong.
    pub settled: u128,
    /// What made that computation.
    pub arbiter: Arbiter,
}

impl<'c> Auditor<'c> {
    /// An audit of 16 random units, with a fresh seed. It goes on with such an audit if one was stopped.
    pub fn new(checkpoint: &'c Checkpoint) -> Self {
        Self::of_files(std::slice::from_ref(checkpoint))
    }

    /// The same for several files of one board and method, taken together.
    pub fn of_files(files: &'c [Checkpoint]) -> Self {
        let choice = Choice { sample: 16, seed: None, units: BTreeSet::new(), worker: None };
        Self { files, choice, arbiters: Vec::new(), patience: PATIENCE, cancel: Cancel::new() }
    }

    /// Audits this many units. Those that are not yet confirmed come first, and then those that other devices computed.
    pub fn sample_size(mut self, sample: usize) -> Self {
        self.choice.sample = sample;
        self
    }

    /// Picks the units by any text. A number takes no notice of which units are confirmed, so it draws the same ones
    /// each time.
    pub fn seed(mut self, seed: impl Into<String>) -> Self {
        self.choice.seed = Some(seed.into());
        self
    }

    /// [`Auditor::sample_size`], and a number for [`Auditor::seed`].
    pub fn sample(self, sample: usize, seed: u64) -> Self {
        self.sample_size(sample).seed(seed.to_string())
    }

    /// Audits exactly these units, if there are any, in place of a sample.
    pub fn units(mut self, units: impl IntoIterator<Item = u32>) -> Self {
        self.choice.units = units.into_iter().collect();
        self
    }

    /// Audits only units that were first computed by a worker [of this name](Worker::is_named).
    pub fn worker(mut self, name: impl Into<String>) -> Self {
        self.choice.worker = Some(name.into());
        self
    }

    /// More devices that may settle a dispute, beside the reference solver, the CPU and the auditor.
    pub fn arbiters(self, arbiters: impl IntoIterator<Item = Target>) -> Self {
        Self { arbiters: arbiters.into_iter().collect(), ..self }
    }

    /// Lets `cancel` stop the audit.
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// The first of `candidates` that computed the fewest of the units to be audited, and so proves the most.
    pub fn most_independent<'t>(&self, candidates: &'t [Target]) -> Option<&'t Target> {
        let units = &Units::of_board(self.files.first()?.plan());
        candidates.iter().min_by_key(|target| {
            let auditor = &target.worker();
            let own_units = |file: &Checkpoint| {
                let firsts =
                    file.standing().results.chunk_by(|one, other| one.unit == other.unit).map(|results| results[0]);
                let workers =
                    firsts.filter_map(|result| Some((result.unit, &file.facts.authors.get(&result.author)?.worker)));
                let is_audited = |worker: &Worker| self.choice.worker.as_ref().is_none_or(|name| worker.is_named(name));
                workers
                    .filter(|&(unit, worker)| is_own_work(unit, worker, auditor, units) && is_audited(worker))
                    .count()
            };
            self.files.iter().map(own_units).sum::<usize>()
        })
    }

    /// Settles the disputes that are open, computes the units on `target`, and settles those that come of it. It saves
    /// in the files as it goes, as far as they can be written. A dispute that no device here can settle is an error.
    pub fn run(&self, target: &Target, settings: &Settings, mut observe: impl FnMut(Event)) -> Result<Audit> {
        let (plan, cancel) = (&common_header(self.files)?.plan, &self.cancel);
        let (settings, targets) = (&settings.fitted(plan.size, 1)?, std::slice::from_ref(target));
        let journal = Journal::new(self.files.iter().flat_map(|file| file.facts.iter()).collect());
        let (units, shelf) = (&*Units::of_board(plan), &mut AuditedFiles::new(self.files, &journal));
        let (books, mut audit) = (&mut Books { journal, shelf, observe: &mut observe }, Audit::default());
        let scheduler = Scheduler { plan, units, targets, settings, cancel, staffing: Staffing::ThreadForEachDevice };
        let worked = pollster::block_on(self.work(scheduler, books, &mut audit));
        match books.save(true) {
            Ok(()) => audit.is_recorded = true,
            Err(cause) => books.note(Note::NotRecorded(cause)),
        }
        worked.map(|()| audit)
    }

    async fn work(&self, scheduler: Scheduler<'_>, books: &mut Books<'_>, audit: &mut Audit) -> Result<()> {
        self.settle(scheduler, books, audit).await?;
        let (standing, auditor) = (books.journal.standing(), scheduler.targets[0].worker());
        let ledger = standing.ledger().expect("every dispute is settled");
        let draw = match self.choice.draw(&books.journal, ledger, scheduler.units, &auditor) {
            // The rulings have withdrawn what was to be audited.
            Err(Error::Input(_)) if !audit.is_ok() => return Ok(()),
            drawn => drawn?,
        };
        let todo: Vec<u32> = books.journal.facts().units_left(&draw).collect();
        let (units, done) = (draw.units.len(), draw.units.len() - todo.len());
        if let Some(seed) = draw.seed.clone() {
            books.note(Note::Drawn { seed, units, done });
            let first_workers = todo.iter().filter_map(|&unit| Some((unit, ledger.get(unit)?.worker.as_ref()?)));
            let own =
                first_workers.filter(|&(unit, worker)| is_own_work(unit, worker, &auditor, scheduler.units)).count();
            if own > 0 {
                books.note(Note::SelfAudit(Box::new(auditor), own));
            }
        }

        let meter = &mut Meter::new(scheduler.units, draw.units.iter().copied(), &todo, Duration::ZERO);
        let needs_the_host = todo.iter().any(|&unit| scheduler.units.is_symmetric(unit));
        let mut recount = Recount { draw, needs_the_host };
        let worked = scheduler.run(&todo, BTreeSet::new(), meter, books, &mut recount).await;
        let Draw { seed, units, disputed, .. } = recount.draw;
        (audit.seed, audit.checked, audit.disputed) = (seed, units.len(), disputed.len());
        audit.units = units.into_iter().collect();
        worked?;
        self.settle(scheduler, books, audit).await
    }

    async fn settle(&self, scheduler: Scheduler<'_>, books: &mut Books<'_>, audit: &mut Audit) -> Result<()> {
        let (before, at_hand) = (books.journal.standing(), [scheduler.targets, &self.arbiters].concat());
        let rulings = settle(scheduler, &at_hand, self.patience, books).await?;
        let (facts, trust) = (books.journal.facts(), books.journal.trust());
        for (unit, (settled, arbiter)) in rulings {
            let (first, later) = before.results_for(unit).split_first().expect("a dispute has results");
            let found = later.iter().find(|other| other.subtotal != first.subtotal).expect("they differ").subtotal;
            let worker = facts.authors.get(&first.author).map(|author| author.worker.clone());
            audit.disputes.push(Dispute { unit, stored: first.subtotal, worker, found, settled, arbiter });
        }
        let found = trust.findings.iter().filter(|finding| !before.trust.findings.contains(finding));
        audit.distrusted.extend(BTreeSet::from_iter(found.filter_map(|finding| finding.worker.clone())));
        let stored = self.files.iter().flat_map(|file| &file.facts.results);
        audit.withdrawn +=
            BTreeSet::from_iter(stored.filter(|result| before.trust.counts(result) && !trust.counts(result))).len();
        Ok(())
    }
}

struct Recount {
    draw: Draw,
    needs_the_host: bool,
}

impl Role for Recount {
    fn begin(&mut self, books: &mut Books, authors: &[Id]) {
        if self.draw.auditors.is_empty() {
            self.draw.id = authors[0];
        }
        self.draw.auditors.extend(if self.needs_the_host { authors } else { &authors[..1] });
        books.journal.extend([Fact::Audit(self.draw.clone())]);
    }

    fn enter(&mut self, books: &mut Books, result: UnitResult) -> Result<()> {
        if books.journal.add_result(result) {
            self.draw.disputed.insert(result.unit);
            books.journal.extend([Fact::Audit(self.draw.part([result.unit].into()))]);
        }
        Ok(())
    }
}
