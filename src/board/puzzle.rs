//! A board that starts with some queens placed and some squares blocked.

use std::fmt;

use super::{Blocked, Position, Size, Square, members, place_all};
use crate::error::{Error, Result};

/// A board with queens that are placed beforehand, and squares on which none may stand.
/// It is written as its rows with a slash between them, such as `.Q../..../x.../....`.
///
/// ```
/// use nqueens::{Counter, Puzzle};
///
/// let puzzle = Puzzle::new(8)?.place(["b4".parse()?, "d5".parse()?])?.block(["c1".parse()?])?;
/// assert_eq!(Counter::new(8).puzzle(puzzle).count()?.total, 1);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub(crate) size: Size,
    /// By row, each once.
    placed: Vec<Square>,
    pub(crate) blocked: Blocked,
}

impl Puzzle {
    /// The empty N x N board, for N from 1 to 32.
    pub fn new(n: u32) -> Result<Self> {
        Ok(Self { size: Size::new(n)?, placed: Vec::new(), blocked: Blocked::NONE })
    }

    /// Adds queens. It refuses one that is off the board, attacked, or on a blocked square.
    pub fn place(mut self, squares: impl IntoIterator<Item = Square>) -> Result<Self> {
        self.placed.extend(squares);
        place_all(self.size, &self.placed)?;
        self.placed.sort_by_cached_key(|square| square.row);
        self.placed.dedup();
        self.checked()
    }

    /// Blocks squares. It refuses one that is off the board or has a queen.
    pub fn block(mut self, squares: impl IntoIterator<Item = Square>) -> Result<Self> {
        for square in squares {
            place_all(self.size, &[square])?;
            self.blocked.0[square.row as usize] |= 1 << square.column;
        }
        self.checked()
    }

    fn checked(self) -> Result<Self> {
        match self.placed.iter().find(|&&square| self.is_blocked(square)) {
            Some(square) => {
                Err(Error::input(format!("the queen on {} stands on a blocked square", square.both_names())))
            }
            None => Ok(self),
        }
    }

    /// The board's side.
    pub fn n(&self) -> u32 {
        self.size.get()
    }

    /// The queens, by row.
    pub fn placed(&self) -> &[Square] {
        &self.placed
    }

    /// The blocked squares, by row and then by column.
    pub fn blocked(&self) -> impl Iterator<Item = Square> {
        (0..).zip(self.blocked.0).flat_map(|(row, columns)| members(columns).map(move |column| Square { row, column }))
    }

    /// Whether no queen may stand on a square.
    pub fn is_blocked(&self, square: Square) -> bool {
        self.blocked.0.get(square.row as usize).is_some_and(|columns| columns.unbounded_shr(square.column) & 1 == 1)
    }

    /// Whether nothing is placed or blocked.
    pub fn is_empty(&self) -> bool {
        self.placed.is_empty() && self.blocked == Blocked::NONE
    }

    pub(crate) fn position(&self) -> Position {
        place_all(self.size, &self.placed).expect("the queens were checked")
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = |square| {
            if self.placed.contains(&square) {
                'Q'
            } else if self.is_blocked(square) {
                'x'
            } else {
                '.'
            }
        };
        let row = |row| (0..self.n()).map(|column| mark(Square { row, column })).collect::<String>();
        f.write_str(&(0..self.n()).map(row).collect::<Vec<_>>().join("/"))
    }
}
