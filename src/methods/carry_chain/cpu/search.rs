//! Searches many items at once, breadth first within a batch and depth first between batches.

use super::level::{BATCH, CANDIDATES, CLOSED_COLUMNS, DIAGONALS, FIELDS, Level, ROWS, Sweep};
use super::rows::RowPacker;
use crate::board::{Position, Size};
use crate::methods::carry_chain::item::MAX_KERNEL_ROWS;
use crate::methods::carry_chain::layout::Layout;
use crate::simd::Simd;

pub struct Search<S> {
    simd: S,
    size: Size,
    layout: Layout,
    rows: RowPacker,
    /// By open rows.
    levels: Vec<Level>,
    solutions: u128,
    pub steps: u64,
}

impl<S: Simd> Search<S> {
    pub fn new(simd: S, size: Size, layout: Layout) -> Self {
        let levels = (0..=MAX_KERNEL_ROWS).map(|_| Level::new()).collect();
        Self { simd, size, layout, rows: RowPacker::new(size, layout), levels, solutions: 0, steps: 0 }
    }

    /// Adds a position of at most 14 open rows, and searches any level that it fills.
    #[inline(always)]
    pub fn add(&mut self, position: &Position) {
        if let Layout::OneWord { .. } = self.layout
            && (1..MAX_KERNEL_ROWS).contains(&position.rows_left())
        {
            // Small boards have millions of short items, so a sweep chooses their first rows: they get one
            // more row to fill, whose only square is below the board's columns and attacks none of them.
            return self.push(position, position.rows_left() + 1, 0, 1, position.open_rows);
        }
        let Some(first) = position.tightest_row(self.size) else {
            self.solutions += 1;
            return;
        };
        let (candidates, left) = (position.free_squares(first), position.rows_left());
        if candidates == 0 || left == 1 {
            self.solutions += u128::from(candidates != 0);
            return;
        }
        let (row, candidates) = (self.layout.row(first), self.layout.columns(candidates));
        self.push(position, left, row, candidates, position.open_rows & !(1 << first));
    }

    /// `row` and `candidates` are in the layout's numbering, and `others` in the board's.
    #[inline(always)]
    fn push(&mut self, position: &Position, left: u32, row: u32, candidates: u32, others: u32) {
        let left = left as usize;
        let mut node = [0; FIELDS];
        node[CANDIDATES] = candidates;
        node[CLOSED_COLUMNS] = !self.layout.columns(position.open_columns);
        node[DIAGONALS..ROWS].copy_from_slice(&self.layout.diagonals(position));
        node[ROWS..].copy_from_slice(&self.rows.pack(others));
        node[ROWS] |= row;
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
        let (simd, count) = (self.simd, level.len.min(BATCH));
        macro_rules! at_level {
            ($($left:literal)+) => {
                match left {
                    $($left => simd.run(#[inline(always)] || Sweep::<S, WIDE, $left>(simd).run(level, below, count)),)+
                    _ => unreachable!("no node has {left} open rows"),
                }
            };
        }
        self.solutions += u128::from(at_level!(2 3 4 5 6 7 8 9 10 11 12 13 14));
        self.steps += count as u64;
    }
}
