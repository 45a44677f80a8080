//! The one rule for which results count. It is a function of the facts alone.
//!
//! 1. A worker is *wrong* if it failed a probe, lost a ruling, or is distrusted. No result of its runs until then counts.
//! 2. Results that count and differ are an *open dispute*, and while there is one there is no ledger, and so no total.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::author::{Author, Id};
use super::date::Date;
use super::fact::{Doubt, UnitResult};
use super::facts::Facts;
use crate::plan::{Entry, Ledger, Worker};

/// That a worker is wrong, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// `None` if its description is damaged.
    pub worker: Option<Worker>,
    /// How it came out.
    pub cause: Cause,
    /// No result of a run that had begun by then counts.
    pub date: Date,
}

/// How a worker came to be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[non_exhaustive]
pub enum Cause {
    /// It got a probe wrong.
    #[display("failed a probe")]
    FailedProbe,
    /// A third computation of this unit refuted it.
    #[display("lost the dispute on unit {_0}")]
    LostRuling(u32),
    /// A user said so, and can take it back.
    #[display("was distrusted by hand")]
    Distrusted,
}

impl Finding {
    fn covers(&self, author: &Author) -> bool {
        // A fault is held against the hardware, whatever its driver. A user may mean one driver alone.
        let is_meant = |worker: &Worker| match self.cause {
            Cause::Distrusted => *worker == author.worker,
            _ => worker.is_same_device(&author.worker),
        };
        author.began <= Some(self.date) && self.worker.as_ref().is_some_and(is_meant)
    }
}

/// Rule 1.
#[derive(Clone, Debug, Default)]
pub struct Trust {
    pub findings: Vec<Finding>,
    /// Those that are described, and that no finding covers.
    cleared: BTreeSet<Id>,
    withdrawn_runs: BTreeSet<Id>,
    withdrawn_results: BTreeSet<(u32, u128, Id)>,
}

impl Trust {
    pub fn of(facts: &Facts) -> Self {
        let mut trust = Self::default();
        let worker_of = |author: &Id| facts.authors.get(author).map(|author| author.worker.clone());
        let is_undone = |distrusted: &Worker, since: Date| {
            let undoes =
                |doubt: &Doubt| matches!(doubt, Doubt::Undo { worker, date } if worker == distrusted && *date > since);
            facts.doubts.iter().any(undoes)
        };
        for doubt in &facts.doubts {
            let mut find = |worker, cause, &date: &Date| trust.findings.push(Finding { worker, cause, date });
            match doubt {
                Doubt::FailedProbe { author, date, .. } => find(worker_of(author), Cause::FailedProbe, date),
                Doubt::Ruling { unit, losers, date, .. } => {
                    losers.iter().for_each(|loser| find(worker_of(loser), Cause::LostRuling(*unit), date));
                }
                Doubt::Distrust { worker: Some(worker), date } if is_undone(worker, *date) => {}
                Doubt::Distrust { worker, date } => find(worker.clone(), Cause::Distrusted, date),
                Doubt::Undo { .. } | Doubt::Dispute { .. } => {}
                &Doubt::WithdrawnRun { author } => _ = trust.withdrawn_runs.insert(author),
                &Doubt::WithdrawnResult { author, unit, subtotal } => {
                    trust.withdrawn_results.insert((unit, subtotal, author));
                }
            }
        }
        let is_cleared = |author: &&Author| !trust.findings.iter().any(|finding| finding.covers(author));
        trust.cleared = facts.authors.values().filter(is_cleared).map(|author| author.id).collect();
        trust.withdraw_lookalikes(facts);
        trust
    }

    /// Damage to a file of format 1 can hide that two authors are one. If it has withdrawn a result, and an equal one
    /// may be the same author's, that author's run is withdrawn too.
    fn withdraw_lookalikes(&mut self, facts: &Facts) {
        if self.withdrawn_runs.is_empty() && self.withdrawn_results.is_empty() {
            return;
        }
        let of_runs = facts.results.iter().filter(|result| self.withdrawn_runs.contains(&result.author));
        let withdrawn = of_runs.map(|result| (result.unit, result.subtotal, result.author));
        let mut lookalikes = Vec::new();
        for (unit, subtotal, author) in withdrawn.chain(self.withdrawn_results.iter().copied()) {
            let may_be_the_same = |other: &Id| {
                facts
                    .authors
                    .get(other)
                    .is_none_or(|other| other.began.is_none() && !facts.authors.contains_key(&author))
            };
            let equal = facts.results_for(unit).filter(|other| other.subtotal == subtotal && other.author != author);
            lookalikes.extend(equal.map(|other| other.author).filter(may_be_the_same));
        }
        self.withdrawn_runs.extend(lookalikes);
    }

    /// An author that is not described could be anybody, so it is trusted only while nobody is wrong.
    pub fn trusts(&self, author: Id) -> bool {
        (self.findings.is_empty() || self.cleared.contains(&author)) && !self.withdrawn_runs.contains(&author)
    }

    pub fn counts(&self, &UnitResult { unit, subtotal, author, .. }: &UnitResult) -> bool {
        self.trusts(author) && !self.withdrawn_results.contains(&(unit, subtotal, author))
    }
}

/// What stands, by both rules.
#[derive(Debug)]
pub struct Standing {
    pub trust: Trust,
    /// The results that count, by unit, and the earliest of a unit first.
    pub results: Vec<UnitResult>,
    /// The units in open dispute, in order.
    pub disputes: Vec<u32>,
    /// The units that have results, of which none counts.
    pub suspects: BTreeSet<u32>,
    ledger: Ledger,
}

impl Standing {
    pub fn of(facts: &Facts) -> Self {
        let trust = Trust::of(facts);
        let (mut results, withdrawn): (Vec<_>, Vec<_>) = facts.results.iter().partition(|result| trust.counts(result));
        let workers: BTreeMap<Id, _> =
            facts.authors.iter().map(|(&id, author)| (id, Arc::new(author.worker.clone()))).collect();
        let (mut entries, mut disputes) = (Vec::with_capacity(results.len()), Vec::new());
        for results in results.chunk_by_mut(|one: &UnitResult, other| one.unit == other.unit) {
            results.sort_by_key(|result| seniority(facts, result));
            let UnitResult { unit, subtotal, author, .. } = results[0];
            if results.iter().any(|result| result.subtotal != subtotal) {
                disputes.push(unit);
                continue;
            }
            let pairs = || (1..results.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
            let kinds = || pairs().map(|(earlier, later)| relation(facts, &results[earlier], &results[later]));
            entries.push(Entry {
                unit,
                subtotal,
                worker: workers.get(&author).cloned(),
                is_confirmed: kinds().any(|kind| kind == Relation::Confirmation),
                is_repeated: kinds().any(|kind| kind == Relation::Repeat),
            });
        }

        // An author that is not described could be in twice.
        let mut probes = facts.probes.clone();
        probes.retain(|author, _| facts.authors.contains_key(author));
        let probes = results.iter().filter_map(|result| probes.remove(&result.author)).map(u64::from).sum();
        let withdrawn: BTreeSet<u32> = withdrawn.iter().map(|result| result.unit).collect();
        let has_no_result = |unit: &u32| results.binary_search_by_key(unit, |result| result.unit).is_err();
        let suspects = withdrawn.iter().copied().filter(has_no_result).collect();
        let elapsed = facts.elapsed();
        Self { trust, results, disputes, suspects, ledger: Ledger { entries, withdrawn, probes, elapsed } }
    }

    /// `None` while a dispute is open.
    pub fn ledger(&self) -> Option<&Ledger> {
        self.disputes.is_empty().then_some(&self.ledger)
    }

    /// Those of `wanted` that have no result which counts.
    pub fn missing(&self, wanted: impl Iterator<Item = u32>) -> Vec<u32> {
        wanted.filter(|&unit| self.results_for(unit).is_empty()).collect()
    }

    /// Those that count, the earliest first.
    pub fn results_for(&self, unit: u32) -> &[UnitResult] {
        let from = &self.results[self.results.partition_point(|result| result.unit < unit)..];
        &from[..from.partition_point(|result| result.unit == unit)]
    }
}

/// Format 1 has no dates, but an audit comes after what it audits. An author that is not described comes last.
fn seniority(facts: &Facts, result: &UnitResult) -> impl Ord + use<> {
    let author = facts.authors.get(&result.author);
    (author.is_none(), author.map(|author| (author.began, author.audit.is_some())), result.is_repeat)
}

/// What one result adds to another for the same unit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    /// It is from another run.
    Confirmation,
    /// It is a second computation within one run.
    Repeat,
    /// Nothing shows that they are two computations.
    PerhapsACopy,
}

pub fn relation(facts: &Facts, one: &UnitResult, other: &UnitResult) -> Relation {
    match [one, other].map(|result| facts.authors.get(&result.author)) {
        [Some(one), Some(other)] if one.worked_apart_from(other) => Relation::Confirmation,
        [Some(one), Some(other)] if one.began.is_some() && other.began.is_some() => Relation::Repeat,
        _ => Relation::PerhapsACopy,
    }
}
