//! The numbered units of one board: the method's own, then those of the symmetric searches.

use std::sync::{Arc, Mutex};

use super::Plan;
use crate::methods::{AnyMethod, Work, symmetric};

/// What a unit's subtotal is a part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Counts {
    /// The board's total.
    Solutions,
    /// The solutions that a half turn leaves unchanged, for the unique count.
    HalfTurn,
    /// The same for a quarter turn.
    QuarterTurn,
}

/// A numbered part of a board, which can be computed on its own.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Unit {
    /// It depends only on the board and the method, and never changes.
    pub number: u32,
    /// Its expected time, relative to the board's other units.
    pub cost: f64,
    /// What its subtotal is a part of.
    pub counts: Counts,
}

pub struct Units {
    pub method: AnyMethod,
    /// How many the method has.
    own: u32,
    pub count: u32,
    costs: Vec<f32>,
    has_equal_costs: bool,
    chunks: Vec<Option<u16>>,
}

impl Units {
    /// A puzzle has no unique count, and so no symmetric searches.
    fn new(plan: &Plan) -> Self {
        let method = plan.method.on(plan.size, plan.puzzle());
        let own = method.unit_count();
        let costs: Vec<f32> = (0..own).map(|unit| method.cost(unit) as f32).collect();
        let chunks = (0..own).map(|unit| method.chunk(unit).map(|chunk| chunk as u16)).collect();
        Self {
            method,
            own,
            count: own + if plan.puzzle.is_none() { symmetric::unit_count(plan.size) } else { 0 },
            has_equal_costs: costs.iter().all(|&cost| cost == costs[0]),
            costs,
            chunks,
        }
    }

    /// Numbering a large board takes about a second, and a thousand shard files all ask for the same
    /// one, so the last is remembered.
    pub fn of_board(plan: &Plan) -> Arc<Self> {
        static LAST: Mutex<Option<(Plan, Arc<Units>)>> = Mutex::new(None);
        let mut last = LAST.lock().unwrap();
        last.take_if(|(board, _)| *board != plan.whole());
        let number = || (plan.whole(), Arc::new(Self::new(plan)));
        Arc::clone(&last.get_or_insert_with(number).1)
    }

    pub fn has_symmetric(&self) -> bool {
        self.count > self.own
    }

    /// Such a unit runs on the host, whichever device takes it.
    pub fn is_symmetric(&self, unit: u32) -> bool {
        unit >= self.own
    }

    pub fn counts(&self, unit: u32) -> Counts {
        match unit.checked_sub(self.own) {
            None => Counts::Solutions,
            Some(symmetric::QUARTER_TURN_UNIT) => Counts::QuarterTurn,
            Some(_) => Counts::HalfTurn,
        }
    }

    pub fn work(&self, unit: u32) -> Work {
        unit.checked_sub(self.own).map_or_else(|| self.method.unit(unit), |search| Work::new(symmetric::Search(search)))
    }

    /// For each of the method's own units, its share of the board's cost.
    pub fn shares(&self) -> Vec<f64> {
        let whole: f64 = self.costs.iter().copied().map(f64::from).sum();
        self.costs.iter().map(|&cost| f64::from(cost) / whole).collect()
    }

    /// The symmetric searches are too small a part of any run to count.
    pub fn cost(&self, unit: u32) -> f64 {
        self.costs.get(unit as usize).map_or(0.0, |&cost| cost.into())
    }

    /// Whether the pace over this first share of a plan's cost says how long the rest will take. Where costs
    /// differ they come from a model, and the first units may be the ones that it fits worst.
    pub fn is_pace_known(&self, fraction: f64) -> bool {
        const ENOUGH_TO_GO_BY: f64 = 0.05;
        fraction >= ENOUGH_TO_GO_BY || fraction > 0.0 && self.has_equal_costs
    }

    pub fn chunk(&self, unit: u32) -> Option<u32> {
        self.chunks.get(unit as usize).copied().flatten().map(u32::from)
    }

    /// The units that a plan asks for, in order.
    pub fn wanted(&self, plan: &Plan) -> impl Iterator<Item = u32> {
        let is_listed =
            |unit| plan.chunks.as_ref().is_none_or(|list| self.chunk(unit).is_some_and(|c| list.contains(c)));
        let is_named = |unit| plan.units.as_ref().is_none_or(|list| list.contains(unit));
        plan.shard.unwrap_or_default().units(self.count).filter(move |&unit| is_listed(unit) && is_named(unit))
    }
}
