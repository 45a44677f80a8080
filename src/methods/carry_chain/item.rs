//! Work items: positions that can be searched on their own.

use std::fmt;
use std::ops::ControlFlow;

use crate::board::{Blocked, Position, Size};

/// The most open rows that a kernel takes. It bounds their stacks and the time that one lane holds
/// an item, at about 10^5 steps on average; fewer would leave a host unable to keep a large GPU fed.
pub const MAX_KERNEL_ROWS: u32 = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    pub position: Position,
    /// How many symmetric boards each completion stands for: 1, 2, 4 or 8.
    pub weight: u32,
}

impl Item {
    pub fn children(self, size: Size, blocked: &Blocked) -> impl Iterator<Item = Self> {
        self.position.children(size, blocked).map(move |position| Self { position, ..self })
    }

    pub fn parse(text: &str) -> Option<Self> {
        let fields: Vec<u64> =
            text.split(':').map(|field| u64::from_str_radix(field, 16).ok()).collect::<Option<_>>()?;
        let &[rows, columns, differences, sums, weight @ (1 | 2 | 4 | 8)] = fields.as_slice() else { return None };
        let (open_rows, open_columns) = (u32::try_from(rows).ok()?, u32::try_from(columns).ok()?);
        let position = Position { open_rows, open_columns, differences, sums };
        (rows.count_ones() == columns.count_ones()).then_some(Self { position, weight: weight as u32 })
    }
}

/// The four bit sets and the weight, in hexadecimal.
impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { open_rows, open_columns, differences, sums } = self.position;
        write!(f, "{open_rows:x}:{open_columns:x}:{differences:x}:{sums:x}:{:x}", self.weight)
    }
}

/// Places further queens in items until they are small enough for a kernel.
pub struct Subdivider {
    size: Size,
    blocked: Blocked,
    max_rows: u32,
    /// Parts still to look at, each with its rough share of the whole job.
    pending: Vec<(Item, f64)>,
    /// Roughly how much of the job has been handed out, from 0 to 1.
    pub done: f64,
    /// Queens placed here, which are search steps like any other.
    pub steps: u64,
}

impl Subdivider {
    pub fn new(size: Size, blocked: Blocked, max_rows: u32) -> Self {
        Self { size, blocked, max_rows, pending: Vec::new(), done: 0.0, steps: 0 }
    }

    /// Hands out the parts of an item that is `share` of its job, and the value of `done` with each.
    #[inline(always)]
    pub fn split(
        &mut self,
        item: Item,
        share: f64,
        mut take: impl FnMut(Item, f64) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut next = Some((item, share));
        while let Some((item, share)) = next {
            if item.position.rows_left() <= self.max_rows {
                self.done += share;
                take(item, self.done)?;
            } else {
                self.branch(item, share);
            }
            next = self.pending.pop();
        }
        ControlFlow::Continue(())
    }

    /// Goes on with the item whose [`Self::split`] was broken off, if there is one.
    pub fn resume(&mut self, take: impl FnMut(Item, f64) -> ControlFlow<()>) -> ControlFlow<()> {
        self.pending.pop().map_or(ControlFlow::Continue(()), |(item, share)| self.split(item, share, take))
    }

    fn branch(&mut self, item: Item, share: f64) {
        let first = self.pending.len();
        self.pending.extend(item.children(self.size, &self.blocked).map(|child| (child, share)));
        let children = &mut self.pending[first..];
        let count = children.len();
        children.iter_mut().for_each(|(_, share)| *share /= count as f64);
        self.steps += count as u64;
        if count == 0 {
            self.done += share;
        }
    }
}
