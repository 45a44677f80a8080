//! What names a family, how large it will be, and the placements that it is made of.

use std::hash::{Hash, Hasher};
use std::ops::ControlFlow;
use std::sync::Arc;

use super::Stopped;
use crate::board::Size;
use crate::methods::bulk::{Color, Parity, Pins, Placement, Quarter};

/// The most rows of a quarter that has to be searched. The spread bound rules out more.
pub const MAX_ROWS: usize = 12;

/// For each list of a family, the files that its placements use.
pub type Lists = Arc<[u32]>;

/// The even columns of a color are sliced, and the odd ones are streamed past them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// Its fields only affect speed.
    Sliced {
        partner_rows: u32,
        partner_lists: usize,
    },
    Streamed,
}

impl Form {
    pub const ANY_SLICED: Self = Self::Sliced { partner_rows: 0, partner_lists: 0 };

    /// What a family takes at most, unless it has only a few lists that happen to be long.
    ///
    /// A list of m rows is the m! orders of its files in which no two queens attack. Each of the m (m - 1) / 2 pairs
    /// does with a chance of about 3 / N. The constants are fitted to the rows with the longest lists.
    pub fn bytes(self, size: Size, rows: u32, lists: usize) -> usize {
        let (m, files) = (f64::from(rows), f64::from(size.get().div_ceil(2)));
        let orders: f64 = (1..=rows).map(f64::from).product();
        let len = orders * (-(0.95 + 0.05 * m) * m * (m - 1.0) / 2.0 / files).exp();
        let lists = lists as f64;
        match self {
            // A placement takes 2 N bits, and nearly as much again in padding, or more where few lists share a cluster.
            Self::Sliced { .. } => {
                (f64::from(size.get()) * (0.46 * len + 2.0) * (lists + (1.5 * lists).min(30.0))) as usize
            }
            Self::Streamed => ((16.0 * len + 8.0) * lists) as usize,
        }
    }

    /// The share of one list in a family of many.
    pub fn list_bytes(self, size: Size, rows: u32) -> usize {
        self.bytes(size, rows, 256).div_ceil(256)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FamilyKey {
    pub size: Size,
    /// A mask of the board. All have the same parity.
    pub rows: u32,
    pub form: Form,
    pub lists: Lists,
    pub pins: Pins,
}

/// Leaves out what is long and seldom tells keys apart.
impl Hash for FamilyKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.rows, self.form, self.lists.len(), self.lists.first(), self.lists.last()).hash(state);
    }
}

impl FamilyKey {
    /// What the family is expected to take at most.
    pub fn bytes(&self) -> usize {
        let free_rows = self.rows & !self.pins.squares().fold(0, |pinned, (row, _)| pinned | 1 << row);
        self.form.bytes(self.size, free_rows.count_ones(), self.lists.len())
    }

    /// The lists name their files outright, so the color plays no part.
    pub fn quarter(&self) -> Quarter {
        let columns = if self.form == Form::Streamed { Parity::Odd } else { Parity::Even };
        Quarter { size: self.size, color: Color::White, rows: self.rows, columns }
    }

    /// Visits its placements, with `file_bits` bits for each row in their files.
    pub fn search(
        &self,
        file_bits: usize,
        stopped: &dyn Fn() -> bool,
        visit: impl FnMut(Placement),
    ) -> Result<(), Stopped> {
        assert!(self.rows.count_ones() as usize <= MAX_ROWS, "a placement's code has no room for more rows");
        let poll = || if stopped() { ControlFlow::Break(Stopped) } else { ControlFlow::Continue(()) };
        self.quarter().search_lists(&self.lists, file_bits, &self.pins, poll, visit).break_value().map_or(Ok(()), Err)
    }
}

/// A placement in two words.
#[derive(Clone, Copy)]
pub struct Coded {
    pub diagonals: u64,
    /// Bits 0 to 47: the files of its rows, first row lowest, as many as fit. Bits 48 to 63: its list.
    pub code: u64,
}

impl Coded {
    pub const LIST_SHIFT: usize = 4 * MAX_ROWS;
    pub const FILES: u64 = (1 << Self::LIST_SHIFT) - 1;

    pub fn new(Placement { diagonals, files, list }: Placement) -> Self {
        Self { diagonals, code: files & Self::FILES | u64::from(list) << Self::LIST_SHIFT }
    }

    pub fn list(self) -> usize {
        list_of(self.code)
    }
}

#[inline(always)]
pub fn list_of(code: u64) -> usize {
    (code >> Coded::LIST_SHIFT) as usize
}
