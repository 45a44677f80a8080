//! A board as someone wrote it, right or wrong.

use crate::board::{Flaw, Square, check_squares};

/// A board that was read from text. It need not be a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrittenBoard {
    /// The line on which it starts, counted from 1.
    pub line: u64,
    /// Its side.
    pub n: u32,
    /// Counted from 0, whatever the text counted from.
    pub queens: Vec<Square>,
    naming: Naming,
}

/// How the text named its squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Naming {
    CountedFrom(u32),
    Chess,
}

impl WrittenBoard {
    /// Each row's column. A solution uses every column, so one that counts from 0 has a 0.
    pub(super) fn from_list(line: u64, columns: &[u32]) -> Result<Self, String> {
        let (n, base) = (columns.len() as u32, u32::from(!columns.contains(&0)));
        if let Some(column) = columns.iter().find(|&&column| column - base >= n) {
            let last = n - 1 + base;
            return Err(format!("column {column} is off the board: {n} queens have columns {base} to {last}"));
        }
        let queens = columns.iter().zip(0..).map(|(column, row)| Square { row, column: column - base }).collect();
        Ok(Self { line, n, queens, naming: Naming::CountedFrom(base) })
    }

    /// The board is as large as its farthest queen needs.
    pub(super) fn from_squares(line: u64, queens: Vec<Square>, naming: Naming) -> Self {
        let n = queens.iter().map(|queen| queen.row.max(queen.column).saturating_add(1)).max().unwrap_or(0);
        Self { line, n, queens, naming }
    }

    /// Rows and columns as written. They count from 0 if any of them is 0, and else from 1.
    pub(super) fn from_pairs(line: u64, pairs: &[Square]) -> Self {
        let base = u32::from(pairs.iter().all(|pair| pair.row > 0 && pair.column > 0));
        let queens = pairs.iter().map(|pair| Square { row: pair.row - base, column: pair.column - base }).collect();
        Self::from_squares(line, queens, Naming::CountedFrom(base))
    }

    /// The columns of the queens in each row of a square grid.
    pub(super) fn from_grid(line: u64, rows: impl ExactSizeIterator<Item = impl IntoIterator<Item = u32>>) -> Self {
        let n = rows.len() as u32;
        let queens =
            rows.zip(0..).flat_map(|(columns, row)| columns.into_iter().map(move |column| Square { row, column }));
        Self { line, n, queens: queens.collect(), naming: Naming::CountedFrom(0) }
    }

    /// Says whether it is a solution.
    pub fn check(&self) -> Result<(), Flaw> {
        check_squares(self.n, self.queens.iter().copied())
    }

    pub(super) fn is_valid(&self) -> bool {
        self.check().is_ok()
    }

    /// A flaw of this board, with its squares named as the text names them.
    pub fn explain(&self, flaw: Flaw) -> String {
        match flaw {
            Flaw::Attack(a, b) => format!("the queens at {} and {} attack each other", self.name(a), self.name(b)),
            other => other.to_string(),
        }
    }

    /// A square in the terms of the text, such as `row 1, column 2` or `b1`.
    pub fn name(&self, square: Square) -> String {
        match self.naming {
            Naming::CountedFrom(base) => format!("row {}, column {}", square.row + base, square.column + base),
            Naming::Chess => square.chess_name().unwrap_or_else(|| square.to_string()),
        }
    }
}
