//! What a plan's finished units add up to, and how that stands to what others have published.

use std::collections::BTreeMap;
use std::time::Duration;

use super::units::Counts;
use super::{Ledger, Plan, Units};
use crate::board::published::{self, Published};
use crate::error::{Ability, Discrepancy, Error, Result};
use crate::methods::symmetric;

/// The result of a count, finished or not.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// What was to be counted.
    pub plan: Plan,
    /// All solutions. `None` unless every unit of the whole board is there.
    pub total: Option<u128>,
    /// Solutions that differ under turns and reflections. `None` with no total, or with placed queens.
    pub unique: Option<u128>,
    /// The solutions in the finished units.
    pub subtotal: u128,
    /// See [`Summary::check_published`].
    pub published: Published,
    /// Wall time over all restarts, and for a merge over all files.
    pub elapsed: Duration,
    /// The units that are finished.
    pub units_done: u32,
    /// The units that the plan asks for.
    pub units_wanted: u32,
    /// The share of the plan's work that is done, from 0 to 1.
    pub fraction: f64,
    /// The sum of each finished chunk that has work or was asked for.
    pub chunk_sums: BTreeMap<u32, u128>,
    /// What this process did. `None` for a file, and for a method that has no search steps.
    pub effort: Option<Effort>,
}

/// The size of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effort {
    /// Work items that the splitter made.
    pub items: u64,
    /// Queens placed. It includes the probes, which a GPU's lanes do not tell apart.
    pub steps: u128,
}

impl Summary {
    pub(crate) fn new(plan: &Plan, units: &Units, ledger: &Ledger, elapsed: Duration) -> Result<Self> {
        let (mut subtotal, mut half_turn, mut quarter_turn) = (0, 0, 0);
        let (mut units_done, mut units_wanted, mut cost_done, mut cost_wanted) = (0, 0, 0.0, 0.0);
        for unit in units.wanted(plan) {
            units_wanted += 1;
            cost_wanted += units.cost(unit);
            let Some(entry) = ledger.get(unit) else { continue };
            units_done += 1;
            cost_done += units.cost(unit);
            match units.counts(unit) {
                Counts::Solutions => subtotal += entry.subtotal,
                Counts::HalfTurn => half_turn += entry.subtotal,
                Counts::QuarterTurn => quarter_turn += entry.subtotal,
            }
        }
        let total = (plan.is_whole() && units_done == units_wanted).then_some(subtotal);
        let (mut unique, mut published) = (None, Published::None);
        if total.is_some() && units.has_symmetric() {
            unique = symmetric::unique(plan.size, subtotal, half_turn, quarter_turn);
            published = Published::compare(plan.size, subtotal, unique);
            if unique.is_none() && published != Published::Mismatch {
                return Err(Error::Miscount(format!(
                    "{plan}: the total {subtotal} cannot be right beside {half_turn} half-turn and {quarter_turn} \
                     quarter-turn solutions, since they make no whole number of symmetry classes"
                )));
            }
        }
        let by_units = if units_done == units_wanted { 1.0 } else { 0.0 };
        Ok(Self {
            plan: plan.clone(),
            total,
            unique,
            subtotal,
            published,
            elapsed,
            units_done,
            units_wanted,
            fraction: if cost_wanted > 0.0 { cost_done / cost_wanted } else { by_units },
            chunk_sums: chunk_sums(plan, units, ledger),
            effort: None,
        })
    }

    /// Fails if a published count contradicts this one.
    pub fn check_published(&self) -> Result<()> {
        if self.published != Published::Mismatch {
            return Ok(());
        }
        let (n, method, known) = (self.plan.n(), self.plan.method.name(), published::counts(self.plan.size));
        let figures = |total: Option<u128>, unique: Option<u128>| {
            let unique = unique.map(|unique| format!(" ({unique} unique)"));
            format!("{}{}", total.unwrap_or_default(), unique.unwrap_or_default())
        };
        let (counted, published) = (figures(self.total, self.unique), figures(known.total, known.unique));
        Err(Discrepancy::Published { n, method, subject: format!("N = {n}"), counted, published }.into())
    }
}

fn chunk_sums(plan: &Plan, units: &Units, ledger: &Ledger) -> BTreeMap<u32, u128> {
    let mut sums: BTreeMap<u32, Option<u128>> = BTreeMap::new();
    // A shard holds only a part of each chunk.
    if plan.method.can(Ability::Chunks) && plan.shard.unwrap_or_default().count() == 1 {
        sums.extend(plan.chunks.iter().flat_map(|list| list.iter()).map(|chunk| (chunk, Some(0))));
        for (unit, chunk) in units.wanted(plan).filter_map(|unit| Some((unit, units.chunk(unit)?))) {
            let sum = sums.entry(chunk).or_insert(Some(0));
            *sum = sum.zip(ledger.get(unit)).map(|(sum, entry)| sum + entry.subtotal);
        }
    }
    sums.into_iter().filter_map(|(chunk, sum)| Some((chunk, sum?))).collect()
}
