//! The numbered units of one board: the method's own, then those of the symmetric searches.

use super::Plan;
use crate::board::Size;
use crate::methods::symmetric;
use crate::methods::{MethodKind, with_method};
use crate::seam::Method;

pub struct Units {
    pub size: Size,
    /// The method's units come first.
    pub searches: u32,
    pub total: u32,
    costs: Vec<f32>,
    chunks: Vec<Option<u16>>,
}

impl Units {
    pub fn of(method: &impl Method) -> Self {
        let mut units = Self::without_symmetric(method);
        units.total += symmetric::unit_count(units.size);
        units
    }

    /// For a partly filled board, which has no unique count.
    pub fn without_symmetric(method: &impl Method) -> Self {
        let searches = method.unit_count();
        let costs = (0..searches).map(|unit| method.cost(unit) as f32).collect();
        let chunks = (0..searches).map(|unit| method.chunk(unit).map(|chunk| chunk as u16)).collect();
        Self { size: method.size(), searches, total: searches, costs, chunks }
    }

    pub fn new(size: Size, method: MethodKind) -> Self {
        with_method!(method, M => Self::of(&M::new(size)))
    }

    /// The symmetric searches are too small a part of any run to count.
    pub fn cost(&self, unit: u32) -> f64 {
        self.costs.get(unit as usize).map_or(0.0, |&cost| cost.into())
    }

    pub fn chunk(&self, unit: u32) -> Option<u32> {
        self.chunks.get(unit as usize).copied().flatten().map(u32::from)
    }

    /// The units that a plan asks for, in order.
    pub fn wanted(&self, plan: &Plan) -> impl Iterator<Item = u32> {
        let is_listed =
            |unit| plan.chunks.as_ref().is_none_or(|list| self.chunk(unit).is_some_and(|c| list.contains(c)));
        plan.shard.unwrap_or_default().units(self.total).filter(move |&unit| is_listed(unit))
    }
}
