//! The numbered units of one board: the method's own, then those of the symmetric searches.

use std::sync::{Arc, Mutex};

use super::Plan;
use crate::board::Size;
use crate::methods::symmetric::{self, Work};
use crate::methods::{MethodKind, with_method};
use crate::seam::Method;

/// What a unit's subtotal is a part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counts {
    Solutions,
    HalfTurn,
    QuarterTurn,
}

pub struct Units {
    pub size: Size,
    /// How many the method has.
    own: u32,
    pub count: u32,
    costs: Vec<f32>,
    has_equal_costs: bool,
    chunks: Vec<Option<u16>>,
}

impl Units {
    pub fn of(method: &impl Method) -> Self {
        let mut units = Self::without_symmetric(method);
        units.count += symmetric::unit_count(units.size);
        units
    }

    /// For a partly filled board, which has no unique count.
    pub fn without_symmetric(method: &impl Method) -> Self {
        let own = method.unit_count();
        let costs: Vec<f32> = (0..own).map(|unit| method.cost(unit) as f32).collect();
        let chunks = (0..own).map(|unit| method.chunk(unit).map(|chunk| chunk as u16)).collect();
        Self {
            size: method.size(),
            own,
            count: own,
            has_equal_costs: costs.iter().all(|&cost| cost == costs[0]),
            costs,
            chunks,
        }
    }

    /// Numbering a large board takes about a second, and a thousand shard files all ask for the same
    /// one, so the last is remembered.
    pub fn of_board(plan: &Plan) -> Arc<Self> {
        static LAST: Mutex<Option<(MethodKind, Arc<Units>)>> = Mutex::new(None);
        let mut last = LAST.lock().unwrap();
        last.take_if(|(method, units)| (*method, units.size) != (plan.method, plan.size));
        let number = || (plan.method, Arc::new(with_method!(plan.method, M => Self::of(&M::new(plan.size)))));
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

    pub fn work<M: Method>(&self, method: &M, unit: u32) -> Work<M::Piece> {
        unit.checked_sub(self.own).map_or_else(|| Work::Method(method.unit(unit)), Work::Symmetric)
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
        plan.shard.unwrap_or_default().units(self.count).filter(move |&unit| is_listed(unit))
    }
}
