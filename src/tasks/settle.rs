//! Settles open disputes by a third computation.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::books::Books;
use super::progress::Meter;
use super::run::Role;
use super::scheduler::Scheduler;
use super::target::Target;
use crate::error::{Error, Result};
use crate::gpu::Adapter;
use crate::plan::Worker;
use crate::simd::InstructionSet;
use crate::store::fact::{Doubt, UnitResult};
use crate::store::{Facts, Note, Standing};

/// How long the reference solver may take for all disputes, unless a user has named it.
pub const PATIENCE: Duration = Duration::from_secs(10);

/// What makes the third computation that settles a dispute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arbiter {
    /// The plain reference solver, wherever it is done within seconds.
    Reference,
    /// This machine's processor if it is no party. It runs portable code, which no count chooses by
    /// itself where there are vector instructions, so it shares little with another machine's.
    PortableCpu,
    /// A GPU that is no party.
    Gpu,
}

/// By unit, the subtotal that a ruling gave.
pub type Rulings = BTreeMap<u32, (u128, Arbiter)>;

/// Tries the reference solver, the CPU, and the GPUs among `at_hand`. It fails if a dispute stays open.
pub async fn settle(
    scheduler: Scheduler<'_>,
    at_hand: &[Target],
    patience: Duration,
    books: &mut Books<'_>,
) -> Result<Rulings> {
    let (disputes, mut rulings) = (books.journal.standing().disputes, Rulings::new());
    if disputes.is_empty() {
        return Ok(rulings);
    }
    // Settling can take days, and stopping it must not erase the dispute.
    books.save_doubts();
    books.note(Note::Disputed(disputes));

    let reference_is_named = at_hand.iter().any(|target| matches!(target, Target::Reference));
    for (target, arbiter, must_be_impartial) in candidates(at_hand) {
        let (standing, [device, host]) = (books.journal.standing(), [target, &Target::Cpu].map(Target::worker));
        let can_rule = |&unit: &u32| {
            let parties = workers_behind(standing.results_for(unit), books.journal.facts());
            let own = if scheduler.units.is_symmetric(unit) { &host } else { &device };
            is_no_party(own, &parties) && (is_impartial(own, &parties) || !must_be_impartial)
        };
        let todo = Vec::from_iter(
            standing.disputes.iter().copied().filter(|unit| arbiter == Arbiter::Reference || can_rule(unit)),
        );
        if todo.is_empty() {
            continue;
        }
        let mut settings = scheduler.settings.clone();
        if arbiter == Arbiter::PortableCpu {
            settings.instruction_set = InstructionSet::Portable;
        }
        let gives_up = arbiter == Arbiter::Reference && !reference_is_named;
        let mut judge =
            Judge { arbiter, disputed: &standing, rulings: &mut rulings, patience, gives_up, is_needed: true };
        let third = Scheduler { targets: std::slice::from_ref(target), settings: &settings, ..scheduler };
        let meter = &mut Meter::new(scheduler.units, todo.iter().copied(), &todo, Duration::ZERO);
        let worked = third.run(&todo, BTreeSet::new(), meter, books, &mut judge).await;
        books.save_doubts();
        match worked {
            Err(Error::Cancelled) if !scheduler.cancel.is_cancelled() => {}
            outcome => _ = outcome?,
        }
    }
    let standing = books.journal.standing();
    if standing.disputes.is_empty() { Ok(rulings) } else { Err(books.conflict(&standing)) }
}

/// Those that are described.
pub fn workers_behind<'r, 'f>(results: impl IntoIterator<Item = &'r UnitResult>, facts: &'f Facts) -> Vec<&'f Worker> {
    results.into_iter().filter_map(|result| facts.authors.get(&result.author)).map(|author| &author.worker).collect()
}

pub fn is_no_party(arbiter: &Worker, parties: &[&Worker]) -> bool {
    !parties.iter().any(|party| party.is_same_device(arbiter))
}

/// Whether it is the same model as all parties, or as none.
pub fn is_impartial(arbiter: &Worker, parties: &[&Worker]) -> bool {
    let twins = parties.iter().filter(|party| party.device == arbiter.device).count();
    twins == 0 || twins == parties.len()
}

/// Enters that a third computation refutes those of `parties` that differ from it.
pub fn add_ruling(books: &mut Books, UnitResult { unit, subtotal, author, .. }: UnitResult, parties: &[UnitResult]) {
    let losers = parties.iter().filter(|party| party.subtotal != subtotal).map(|loser| loser.author).collect();
    let date = books.journal.facts().next_date();
    books.add_doubt(Doubt::Ruling { author, unit, subtotal, losers, date });
}

/// In the order in which they are asked, each with whether it must be impartial. The twin of one party would share a
/// fault of its design or its driver, so such a card comes only after the CPU, slow as that is.
fn candidates(at_hand: &[Target]) -> impl Iterator<Item = (&Target, Arbiter, bool)> {
    let gpus = || at_hand.iter().filter(|target| target.adapter().is_some());
    let cards = gpus().filter(|gpu| gpu.adapter().is_some_and(Adapter::is_hardware));
    std::iter::once((&Target::Reference, Arbiter::Reference, false))
        .chain(cards.map(|card| (card, Arbiter::Gpu, true)))
        .chain([(&Target::Cpu, Arbiter::PortableCpu, false)])
        .chain(gpus().map(|gpu| (gpu, Arbiter::Gpu, false)))
}

struct Judge<'a> {
    arbiter: Arbiter,
    /// What stood when it began.
    disputed: &'a Standing,
    rulings: &'a mut Rulings,
    /// For this long it goes on in any case, so that a report can say who was right on each unit.
    patience: Duration,
    gives_up: bool,
    /// One ruling ends all disputes of the worker that lost it.
    is_needed: bool,
}

impl Role for Judge<'_> {
    fn enter(&mut self, books: &mut Books, result: UnitResult) -> Result<()> {
        let UnitResult { unit, subtotal, .. } = result;
        let (losers, winners): (Vec<&UnitResult>, Vec<_>) =
            self.disputed.results_for(unit).iter().partition(|party| party.subtotal != subtotal);
        // A device that agrees with neither side is only one more party.
        let is_a_ruling = self.arbiter == Arbiter::Reference || !winners.is_empty();
        if is_a_ruling {
            self.rulings.insert(unit, (subtotal, self.arbiter));
        }
        if is_a_ruling && losers.iter().any(|loser| books.journal.trust().counts(loser)) {
            add_ruling(books, result, self.disputed.results_for(unit));
            self.is_needed = !books.journal.standing().disputes.is_empty();
        }
        books.journal.add_result(result);
        Ok(())
    }

    fn check(&mut self, _books: &Books, elapsed: Duration) -> Result<()> {
        if elapsed >= self.patience && (self.gives_up || !self.is_needed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}
