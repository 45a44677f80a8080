//! Searches many items at once, breadth first within a batch and depth first between batches.

use super::level::{BATCH, CANDIDATES, CLOSED_COLUMNS, DIAGONALS, FIELDS, Level, ROWS, Sweep, row_offset};
use crate::board::{Position, Size};
use crate::carry_chain::item::MAX_KERNEL_ROWS;
use crate::carry_chain::layout::Layout;
use crate::simd::words::Isa;

pub struct Search<I> {
    isa: I,
    size: Size,
    layout: Layout,
    /// Ties between rows go to the one that is earlier here.
    center_outwards: Vec<u32>,
    /// By open rows.
    levels: Vec<Level>,
    solutions: u128,
    pub steps: u64,
}

impl<I: Isa> Search<I> {
    pub fn new(isa: I, size: Size, layout: Layout) -> Self {
        let margin = if let Layout::OneWord { margin } = layout { margin } else { 0 };
        let mut center_outwards: Vec<u32> = (margin..size.get() - margin).collect();
        center_outwards.sort_by_key(|&row| size.off_center(row));
        let levels = (0..=MAX_KERNEL_ROWS).map(|_| Level::new()).collect();
        Self { isa, size, layout, center_outwards, levels, solutions: 0, steps: 0 }
    }

    /// Adds a position of at most 14 open rows, and searches any level that it fills.
    #[inline(always)]
    pub fn add(&mut self, position: &Position) {
        let Some(first) = position.tightest_row(self.size) else {
            self.solutions += 1;
            return;
        };
        let (candidates, left) = (position.free_squares(first), position.rows_left() as usize);
        if candidates == 0 || left == 1 {
            self.solutions += u128::from(candidates != 0);
            return;
        }
        let offsets = if self.layout == Layout::TwoWords { &const { offsets(5) } } else { &const { offsets(4) } };
        let others = position.open_rows & !(1 << first);
        let (mut rows, mut index) = (u128::from(self.layout.row(first)), 1);
        for &row in &self.center_outwards {
            let is_open = others >> row & 1;
            rows |= u128::from(self.layout.row(row) * is_open) << offsets[index];
            index += is_open as usize;
        }
        let mut node = [0; FIELDS];
        node[CANDIDATES] = self.layout.columns(candidates);
        node[CLOSED_COLUMNS] = !self.layout.columns(position.open_columns);
        node[DIAGONALS..ROWS].copy_from_slice(&self.layout.diagonals(position));
        node[ROWS..].copy_from_slice(&[rows as u32, (rows >> 32) as u32, (rows >> 64) as u32]);
        self.levels[left].push(node);
        if self.levels[left].len >= BATCH {
            self.drain(left, BATCH);
        }
    }

    /// Searches all that was added to its end, and returns the completions since the last call.
    pub fn finish(&mut self) -> u128 {
        for left in (2..self.levels.len()).rev() {
            self.drain(left, 1);
        }
        std::mem::take(&mut self.solutions)
    }

    /// Sweeps a level until it has fewer than `least` nodes, and leaves those below it under a batch.
    fn drain(&mut self, left: usize, least: usize) {
        while self.levels[left].len >= least {
            if self.layout == Layout::TwoWords {
                self.sweep::<true>(left)
            } else {
                self.sweep::<false>(left)
            }
            self.drain(left - 1, BATCH);
        }
    }

    fn sweep<const WIDE: bool>(&mut self, left: usize) {
        let [below, level] = &mut self.levels[left - 1..=left] else { unreachable!("two levels") };
        let (isa, count) = (self.isa, level.len.min(BATCH));
        macro_rules! at_level {
            ($($left:literal)+) => {
                match left {
                    $($left => isa.enable(#[inline(always)] || Sweep::<I, WIDE, $left>(isa).run(level, below, count)),)+
                    _ => unreachable!("no node has {left} open rows"),
                }
            };
        }
        self.solutions += u128::from(at_level!(2 3 4 5 6 7 8 9 10 11 12 13 14));
        self.steps += count as u64;
    }
}

const fn offsets(row_bits: u32) -> [u32; 16] {
    let (mut table, mut index) = ([0; 16], 0);
    while index < 16 {
        table[index] = row_offset(row_bits, index as u32);
        index += 1;
    }
    table
}
