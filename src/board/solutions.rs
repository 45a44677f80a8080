//! The solutions themselves, one at a time and in lexicographic order.

use super::{Blocked, Position, Puzzle, Size, Square, members};
use crate::error::Result;

/// A full board on which no queen attacks another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution {
    n: u32,
    columns: [u32; Size::MAX as usize],
}

impl Solution {
    /// Each row's column, counted from 0.
    pub fn columns(&self) -> &[u32] {
        &self.columns[..self.n as usize]
    }

    /// How many different boards its turns and reflections make: 8, 4 or 2, and 1 for N = 1.
    pub fn class_size(&self) -> u32 {
        8 / self.images().filter(|image| image == self).count() as u32
    }

    /// Whether no turn or reflection of it comes earlier in lexicographic order.
    pub fn is_smallest_in_class(&self) -> bool {
        self.images().all(|image| *self <= image)
    }

    fn images(&self) -> impl Iterator<Item = Self> {
        (0..8).map(|symmetry| {
            let flip = |bit, line| if symmetry & bit == 0 { line } else { self.n - 1 - line };
            let mut image = *self;
            for (&column, row) in self.columns().iter().zip(0..) {
                let (row, column) = if symmetry & 4 == 0 { (row, column) } else { (column, row) };
                image.columns[flip(1, row) as usize] = flip(2, column);
            }
            image
        })
    }
}

/// An iterator over the solutions of a board, in lexicographic order and in constant memory.
///
/// ```
/// let first = nqueens::Solutions::new(8)?.next().unwrap();
/// assert_eq!(first.columns(), [0, 4, 7, 5, 2, 6, 1, 3]);
/// assert_eq!(nqueens::Solutions::new(8)?.filter(nqueens::Solution::is_smallest_in_class).count(), 12);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solutions {
    board: Solution,
    blocked: Blocked,
    /// For each row being filled, the position before it and the squares not yet tried.
    stack: Vec<(Position, u32)>,
    /// The given queens fill the board, and it has not been handed out yet.
    is_given_whole: bool,
}

/// With this many open rows, looking for one with no free square pays for itself.
const ROWS_WORTH_LOOKING_AHEAD: usize = 12;

impl Solutions {
    /// All solutions of the N x N board, for N from 1 to 32.
    pub fn new(n: u32) -> Result<Self> {
        Self::completing(n, &[])
    }

    /// The solutions that have a queen on each of `placed`.
    pub fn completing(n: u32, placed: &[Square]) -> Result<Self> {
        Ok(Self::of(&Puzzle::new(n)?.place(placed.iter().copied())?))
    }

    /// The solutions that have a puzzle's queens, and none on its blocked squares.
    pub fn of(puzzle: &Puzzle) -> Self {
        let (position, blocked) = (puzzle.position(), puzzle.blocked);
        let mut board = Solution { n: puzzle.n(), columns: Default::default() };
        for square in puzzle.placed() {
            board.columns[square.row as usize] = square.column;
        }
        let stack = members(position.open_rows).next().map(|row| (position, blocked.free_squares(&position, row)));
        Self { board, blocked, is_given_whole: stack.is_none(), stack: stack.into_iter().collect() }
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        if std::mem::take(&mut self.is_given_whole) {
            return Some(self.board);
        }
        let rows_to_fill = self.stack.first()?.0.rows_left() as usize;
        while let Some((position, untried)) = self.stack.last_mut() {
            if *untried == 0 {
                self.stack.pop();
                continue;
            }
            let (row, column) = (position.open_rows.trailing_zeros(), untried.trailing_zeros());
            *untried &= *untried - 1;
            self.board.columns[row as usize] = column;
            let next = position.with_queen(row, column);
            if next.open_rows == 0 {
                return Some(self.board);
            }
            let candidates = self.blocked.free_squares(&next, next.open_rows.trailing_zeros());
            let looks_ahead = rows_to_fill - self.stack.len() >= ROWS_WORTH_LOOKING_AHEAD;
            if candidates != 0 && !(looks_ahead && self.blocked.leaves_a_dead_line(&next)) {
                self.stack.push((next, candidates));
            }
        }
        None
    }
}
