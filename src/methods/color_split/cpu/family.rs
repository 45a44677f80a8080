//! What the two forms of a family share: their name, their size limit, and the search for them.

use std::cell::Cell;
use std::ops::{ControlFlow, Range};

use crate::methods::bulk::quarter::{Placement, Quarter};
use crate::methods::bulk::restriction::Restriction;

/// The most rows of a quarter that has to be searched. The spread bound rules out more.
pub const MAX_ROWS: usize = 12;

/// Names the lists of a quarter for one stretch of its axis.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FamilyKey {
    pub quarter: Quarter,
    pub restriction: Restriction,
    pub span: Range<usize>,
}

/// Why a family was not built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unbuilt {
    TooLarge,
    Stopped,
}

/// When to give up on building a family.
#[derive(Clone, Copy)]
pub struct Limits<'s> {
    pub bytes: usize,
    pub stopped: &'s dyn Fn() -> bool,
}

impl Limits<'_> {
    pub fn check(self, bytes: usize) -> Result<(), Unbuilt> {
        if (self.stopped)() {
            Err(Unbuilt::Stopped)
        } else if bytes > self.bytes {
            Err(Unbuilt::TooLarge)
        } else {
            Ok(())
        }
    }
}

/// A placement's files in the low six bytes, two rows to a byte, and its list in the top two.
#[derive(Clone, Copy)]
pub struct Entry {
    pub diagonals: u64,
    pub code: u64,
}

impl Entry {
    const LIST_SHIFT: usize = 4 * MAX_ROWS;

    pub fn new(placement: Placement) -> Self {
        Self { diagonals: placement.diagonals, code: placement.files | u64::from(placement.list) << Self::LIST_SHIFT }
    }

    pub fn list(self) -> usize {
        (self.code >> Self::LIST_SHIFT) as usize
    }

    /// The file of the row with this index in the quarter's order.
    pub fn file(self, row: usize) -> u64 {
        self.code >> (4 * row) & 15
    }
}

/// Replaces `entries` by the family, in the order of the search.
pub fn search(key: &FamilyKey, axis: &[u32], limits: Limits, entries: &mut Vec<Entry>) -> Result<(), Unbuilt> {
    assert!(key.quarter.rows.count_ones() as usize <= MAX_ROWS, "a placement's code has no room for more rows");
    entries.clear();
    let len = Cell::new(0);
    let poll = || limits.check(len.get() * size_of::<Entry>()).map_or_else(ControlFlow::Break, ControlFlow::Continue);
    let visit = |placement| {
        entries.push(Entry::new(placement));
        len.set(entries.len());
    };
    let outcome = key.quarter.for_each_placement(&axis[key.span.clone()], &key.restriction.pins, poll, visit);
    outcome.break_value().map_or_else(|| limits.check(size_of_val(entries.as_slice())), Err)
}
