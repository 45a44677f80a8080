//! The subtotals of finished units.

use std::collections::{BTreeMap, BTreeSet};

use super::{Plan, Units};

/// One computation of a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    pub unit: u32,
    pub subtotal: u128,
    /// Who computed it, by a number that whoever keeps the ledger gives out.
    pub author: u32,
}

/// The first entry for each unit.
#[derive(Default)]
pub struct Ledger {
    entries: BTreeMap<u32, Entry>,
    withdrawn_units: BTreeSet<u32>,
}

impl Ledger {
    /// An empty one, which knows that time was spent on `units` all the same.
    pub fn after_withdrawing(units: impl Iterator<Item = u32>) -> Self {
        Self { entries: BTreeMap::new(), withdrawn_units: units.collect() }
    }

    pub fn was_withdrawn(&self, unit: u32) -> bool {
        self.withdrawn_units.contains(&unit)
    }

    /// Returns whether the unit is new. A repeat counts once, and one that differs is refused with
    /// the earlier entry.
    pub fn add(&mut self, entry: Entry) -> Result<bool, Entry> {
        match self.entries.get(&entry.unit) {
            Some(earlier) if earlier.subtotal != entry.subtotal => Err(*earlier),
            Some(_) => Ok(false),
            None => Ok(self.entries.insert(entry.unit, entry).is_none()),
        }
    }

    pub fn get(&self, unit: u32) -> Option<&Entry> {
        self.entries.get(&unit)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values()
    }

    pub fn missing(&self, plan: &Plan, units: &Units) -> Vec<u32> {
        units.wanted(plan).filter(|unit| !self.entries.contains_key(unit)).collect()
    }
}
