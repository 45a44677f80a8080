//! Whether some boards are all the solutions of one size, each once.

use std::collections::HashMap;

use super::WrittenBoard;
use crate::board::{Size, Solution, Solutions, published};
use crate::error::Result;

/// The different solutions of one size that have been seen so far.
#[derive(Clone, Debug)]
pub struct Census {
    size: Size,
    /// The line of each, by its columns.
    seen: HashMap<[u8; Size::MAX as usize], u64>,
}

fn key(columns: impl Iterator<Item = (u32, u32)>) -> [u8; Size::MAX as usize] {
    let mut key = [0; _];
    columns.for_each(|(row, column)| key[row as usize] = column as u8);
    key
}

impl Census {
    /// An empty one, for N from 1 to 32.
    pub fn new(n: u32) -> Result<Self> {
        Ok(Self { size: Size::new(n)?, seen: HashMap::new() })
    }

    /// Counts a board if it is a solution of this size. If it was there already, returns the line of the first.
    pub fn add(&mut self, board: &WrittenBoard) -> Option<u64> {
        if board.n != self.size.get() || !board.is_valid() {
            return None;
        }
        let (found, key) = (self.found(), key(board.queens.iter().map(|queen| (queen.row, queen.column))));
        Some(*self.seen.entry(key).or_insert(board.line)).filter(|_| self.found() == found)
    }

    /// How many different solutions it has.
    pub fn found(&self) -> usize {
        self.seen.len()
    }

    /// How many there are, if that is published.
    pub fn published_total(&self) -> Option<u128> {
        published::counts(self.size).total
    }

    /// The solutions that it lacks, in lexicographic order. They are found by search, not from the published total.
    pub fn missing(&self) -> impl Iterator<Item = Solution> {
        let is_new = |solution: &Solution| !self.seen.contains_key(&key((0..).zip(solution.columns().iter().copied())));
        Solutions::new(self.size.get()).expect("the size was checked").filter(is_new)
    }
}
