//! The subtotals of finished units.

use std::collections::BTreeMap;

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
pub struct Ledger(BTreeMap<u32, Entry>);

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
}
