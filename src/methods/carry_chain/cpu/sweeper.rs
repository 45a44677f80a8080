//! Searches many items at once, breadth first within a batch and depth first between batches.

use super::blocking::Blocking;
use super::level::{BATCH, Level};
use super::node::{DIFFERENCES, FIELDS, OPEN_COLUMNS, ROWS, SUMS};
use super::rows::{MAX_LISTED, RowPacker};
use crate::board::{Position, Size};
use crate::simd::{Lane, Simd, vectorized};

/// Holds the levels, and decides which to sweep.
pub struct Sweeper<S, L, O> {
    simd: S,
    blocking: O,
    margin: u32,
    rows: RowPacker<L>,
    /// By the rows that their nodes list.
    levels: Vec<Level<L>>,
    solutions: u128,
    pub steps: u64,
}

impl<S: Simd, L: Lane, O: Blocking<L>> Sweeper<S, L, O> {
    /// For positions whose open rows and columns are all among the [`Lane::BITS`] from `margin` on.
    pub fn new(simd: S, blocking: O, size: Size, margin: u32) -> Self {
        let levels = (0..=MAX_LISTED).map(|_| Level::new()).collect();
        Self { simd, blocking, margin, rows: RowPacker::new(size, margin), levels, solutions: 0, steps: 0 }
    }

    /// Adds a position of at most 14 open rows, and searches any level that it fills.
    #[inline(always)]
    pub fn add(&mut self, position: &Position) {
        if position.open_rows == 0 {
            self.solutions += 1;
            return;
        }
        let two_words = |bits: u64| [bits, bits >> L::BITS].map(|word| L::truncate(word as u32));
        let mut node = [L::zeroed(); FIELDS];
        node[OPEN_COLUMNS] = L::truncate(position.open_columns >> self.margin);
        // A position counts its differences from bit 31, and a node from bit `L::BITS`.
        node[DIFFERENCES..SUMS].copy_from_slice(&two_words(position.differences << 1 >> (32 - L::BITS)));
        node[SUMS..ROWS].copy_from_slice(&two_words(position.sums >> (2 * self.margin)));
        node[ROWS..].copy_from_slice(&self.rows.pack(position.open_rows));
        let listed = position.rows_left() as usize + 1;
        self.levels[listed].push(node);
        if self.levels[listed].len >= BATCH {
            self.drain(listed, BATCH);
        }
    }

    /// Searches all that was added to its end, and returns the completions since the last call.
    pub fn finish(&mut self) -> u128 {
        for listed in (2..self.levels.len()).rev() {
            self.drain(listed, 1);
        }
        std::mem::take(&mut self.solutions)
    }

    /// Sweeps a level until it has fewer than `least` nodes, and leaves those below it under a batch.
    fn drain(&mut self, listed: usize, least: usize) {
        while self.levels[listed].len >= least {
            self.sweep(listed);
            self.drain(listed - 1, BATCH);
        }
    }

    fn sweep(&mut self, listed: usize) {
        let [below, level] = &mut self.levels[listed - 1..=listed] else { unreachable!("two levels") };
        let (simd, blocking, count) = (self.simd, self.blocking, level.len.min(BATCH));
        macro_rules! at_level {
            ($($listed:literal)+) => {
                match listed {
                    $($listed => vectorized!(simd, level.sweep::<S, $listed>(simd, blocking, below, count)),)+
                    _ => unreachable!("no node lists {listed} rows"),
                }
            };
        }
        const { assert!(MAX_LISTED == 15, "the levels are written out here, and the entries in `for_other_rows`") };
        self.solutions += u128::from(at_level!(2 3 4 5 6 7 8 9 10 11 12 13 14 15));
        self.steps += count as u64;
    }
}
