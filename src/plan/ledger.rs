//! The subtotals of finished units, and what they add up to.

use std::collections::BTreeMap;
use std::time::Duration;

use super::{Plan, Units};
use crate::board::Size;
use crate::board::published::{self, Published};
use crate::error::{Ability, Discrepancy, Error, Result};
use crate::methods::MethodKind;
use crate::methods::symmetric;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub unit: u32,
    pub subtotal: u128,
    /// Who computed it: a number from the checkpoint's list of workers.
    pub worker: u32,
}

#[derive(Default)]
pub struct Ledger(BTreeMap<u32, Entry>);

/// What a plan's finished units say.
#[derive(Clone, Debug)]
pub struct Summary {
    pub size: Size,
    pub method: MethodKind,
    /// `None` unless every unit of the whole board is there.
    pub total: Option<u128>,
    pub unique: Option<u128>,
    pub subtotal: u128,
    pub published: Published,
    pub elapsed: Duration,
    pub units_done: u32,
    pub units_wanted: u32,
    /// The share of the plan's cost that is done.
    pub fraction: f64,
    /// The sum of each finished chunk that has work or was asked for.
    pub chunk_sums: BTreeMap<u32, u128>,
}

impl Summary {
    /// Fails if a published count contradicts this one.
    pub fn check_published(&self) -> Result<()> {
        if self.published != Published::Mismatch {
            return Ok(());
        }
        let (size, known) = (self.size, published::counts(self.size));
        let figures = |total: Option<u128>, unique: Option<u128>| {
            let unique = unique.map(|unique| format!(" ({unique} unique)"));
            format!("{}{}", total.unwrap_or_default(), unique.unwrap_or_default())
        };
        let (counted, published) = (figures(self.total, self.unique), figures(known.total, known.unique));
        Err(Discrepancy::Published {
            n: size.get(),
            method: self.method.name(),
            subject: format!("N = {size}"),
            counted,
            published,
        }
        .into())
    }
}

impl Ledger {
    /// Returns whether the unit is new. A repeat counts once, and one that differs is refused with
    /// the earlier entry.
    pub fn add(&mut self, entry: Entry) -> Result<bool, Entry> {
        match self.0.get(&entry.unit) {
            Some(earlier) if earlier.subtotal != entry.subtotal => Err(*earlier),
            Some(_) => Ok(false),
            None => Ok(self.0.insert(entry.unit, entry).is_none()),
        }
    }

    pub fn get(&self, unit: u32) -> Option<&Entry> {
        self.0.get(&unit)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.0.values()
    }

    pub fn missing(&self, plan: &Plan, units: &Units) -> Vec<u32> {
        units.wanted(plan).filter(|unit| !self.0.contains_key(unit)).collect()
    }

    pub fn summarize(&self, plan: &Plan, units: &Units, elapsed: Duration) -> Result<Summary> {
        let (mut subtotal, mut half_turn, mut quarter_turn) = (0, 0, 0);
        let (mut units_done, mut units_wanted, mut cost_done, mut cost_wanted) = (0, 0, 0.0, 0.0);
        for unit in units.wanted(plan) {
            units_wanted += 1;
            cost_wanted += units.cost(unit);
            let Some(entry) = self.get(unit) else { continue };
            units_done += 1;
            cost_done += units.cost(unit);
            match unit.checked_sub(units.searches) {
                None => subtotal += entry.subtotal,
                Some(symmetric::QUARTER_TURN_UNIT) => quarter_turn += entry.subtotal,
                Some(_) => half_turn += entry.subtotal,
            }
        }
        let total = (plan.is_whole() && units_done == units_wanted).then_some(subtotal);
        let (mut unique, mut published) = (None, Published::None);
        if total.is_some() && units.total > units.searches {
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
        Ok(Summary {
            size: plan.size,
            method: plan.method,
            total,
            unique,
            subtotal,
            published,
            elapsed,
            units_done,
            units_wanted,
            fraction: if cost_wanted > 0.0 { cost_done / cost_wanted } else { by_units },
            chunk_sums: self.chunk_sums(plan, units),
        })
    }

    fn chunk_sums(&self, plan: &Plan, units: &Units) -> BTreeMap<u32, u128> {
        let mut sums: BTreeMap<u32, Option<u128>> = BTreeMap::new();
        // A shard holds only a part of each chunk.
        if plan.method.can(Ability::Chunks) && plan.shard.unwrap_or_default().count() == 1 {
            sums.extend(plan.chunks.iter().flat_map(|list| list.iter()).map(|chunk| (chunk, Some(0))));
            for (unit, chunk) in units.wanted(plan).filter_map(|unit| Some((unit, units.chunk(unit)?))) {
                let sum = sums.entry(chunk).or_insert(Some(0));
                *sum = sum.zip(self.get(unit)).map(|(sum, entry)| sum + entry.subtotal);
            }
        }
        sums.into_iter().filter_map(|(chunk, sum)| Some((chunk, sum?))).collect()
    }
}
