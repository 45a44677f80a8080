//! Who did how much, when, and who was found wrong.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::author::{AuditScore, Author, Id};
use super::date::Date;
use super::facts::Facts;
use super::standing::{Finding, Relation, Standing, relation};
use crate::plan::{NumberList, Worker};

/// Who computed and audited the units of one or more checkpoints. Every list has the earliest first.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Credits {
    /// Each worker that has a result which counts.
    pub contributions: Vec<Contribution>,
    /// Each recorded audit, with the worker that began it. A pass is left out once one of its auditors is wrong.
    pub audits: Vec<(Worker, AuditScore)>,
    /// What those audits drew, by their places in `audits`. Format 1 does not record it.
    pub draws: BTreeMap<usize, AuditDraw>,
    /// Each worker that is wrong, once for each kind of cause, with the last date.
    pub distrusted: Vec<Finding>,
    /// When the first run began. Format 1 has no dates.
    pub first_date: Option<Date>,
    /// The last date of all.
    pub last_date: Option<Date>,
}

/// What one worker computed, over all its runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Contribution {
    /// `None` stands for all workers whose description is damaged.
    pub worker: Option<Worker>,
    /// The units that it was the first to compute.
    pub units: u32,
    /// Its results for units that had been computed before.
    pub repeats: u32,
    /// The builds of the program that it ran, each as a checksum of the source and a platform. Format 1 has none.
    pub builds: BTreeSet<String>,
}

/// The units that an audit set out to compute.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AuditDraw {
    /// `None` if the units were named.
    pub seed: Option<String>,
    /// It is unfinished while it has checked fewer.
    pub units: NumberList,
    /// When it began.
    pub date: Option<Date>,
}

impl Credits {
    pub(super) fn of(facts: &Facts, standing: &Standing) -> Self {
        let mut authors: Vec<&Author> = facts.authors.values().collect();
        authors.sort_by_key(|author| (author.began, author.audit.is_some()));
        let mut credits = Self { contributions: contributions(facts, standing, &authors), ..Self::default() };
        authors.iter().for_each(|author| credits.add_audit_by(author, facts, standing));

        let mut findings = standing.trust.findings.clone();
        findings.sort_by_key(|finding| finding.date);
        let by_kind = |finding: Finding| ((finding.worker.clone(), std::mem::discriminant(&finding.cause)), finding);
        credits.distrusted = findings.into_iter().map(by_kind).collect::<IndexMap<_, _>>().into_values().collect();

        let beginnings = || authors.iter().filter_map(|author| author.began);
        credits.first_date = beginnings().min();
        credits.last_date = beginnings().chain(facts.clocks.values().filter_map(|clock| clock.date)).max();
        credits
    }

    fn add_audit_by(&mut self, author: &Author, facts: &Facts, standing: &Standing) {
        let draw = facts.audits.get(&author.id);
        let drawn_score = draw.map(|draw| AuditScore {
            checked: draw.units.len() - facts.units_left(draw).count(),
            disputed: draw.disputed.len(),
        });
        let mut auditors = draw.iter().flat_map(|draw| &draw.auditors).chain([&author.id]);
        let is_evidence = |score: &AuditScore| score.disputed > 0 || auditors.all(|&id| standing.trust.trusts(id));
        let Some(score) = drawn_score.or(author.audit).filter(is_evidence) else { return };
        if let Some(draw) = draw {
            let units = draw.units.iter().copied().collect();
            self.draws.insert(self.audits.len(), AuditDraw { seed: draw.seed.clone(), units, date: author.began });
        }
        self.audits.push((author.worker.clone(), score));
    }
}

fn contributions(facts: &Facts, standing: &Standing, authors: &[&Author]) -> Vec<Contribution> {
    // Each author's units and repeats.
    let mut shares = BTreeMap::<Id, (u32, u32)>::new();
    for results in standing.results.chunk_by(|one, other| one.unit == other.unit) {
        shares.entry(results[0].author).or_default().0 += 1;
        for later in &results[1..] {
            let is_repeat = relation(facts, &results[0], later) != Relation::PerhapsACopy;
            shares.entry(later.author).or_default().1 += u32::from(is_repeat);
        }
    }
    let described: Vec<_> =
        authors.iter().filter_map(|&author| Some((Some(author), shares.remove(&author.id)?))).collect();
    let mut by_worker = IndexMap::new();
    for (author, (units, repeats)) in described.into_iter().chain(shares.into_values().map(|share| (None, share))) {
        let worker = author.map(|author| &author.worker);
        let nothing = || Contribution { worker: worker.cloned(), units: 0, repeats: 0, builds: BTreeSet::new() };
        let contribution = by_worker.entry(worker).or_insert_with(nothing);
        contribution.units += units;
        contribution.repeats += repeats;
        contribution.builds.extend(author.and_then(|author| author.build.clone()));
    }
    by_worker.into_values().collect()
}
