//! A partly filled board, as the bit sets that a search needs.

use super::Size;
use super::lines::members;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub open_rows: u32,
    pub open_columns: u32,
    /// Bit `31 + column - row` of each queen.
    pub differences: u64,
    /// Bit `column + row` of each queen.
    pub sums: u64,
}

impl Position {
    pub const fn empty(size: Size) -> Self {
        Self { open_rows: size.all_lines(), open_columns: size.all_lines(), differences: 0, sums: 0 }
    }

    #[inline]
    pub fn rows_left(&self) -> u32 {
        self.open_rows.count_ones()
    }

    /// The columns in which an open row can take a queen.
    #[inline]
    pub fn free_squares(&self, row: u32) -> u32 {
        self.open_columns & !(self.differences >> (31 - row) | self.sums >> row) as u32
    }

    pub fn is_free(&self, row: u32, column: u32) -> bool {
        self.open_rows >> row & self.free_squares(row) >> column & 1 == 1
    }

    #[inline]
    #[must_use]
    pub fn with_queen(&self, row: u32, column: u32) -> Self {
        debug_assert!(self.is_free(row, column));
        Self {
            open_rows: self.open_rows & !(1 << row),
            open_columns: self.open_columns & !(1 << column),
            differences: self.differences | 1 << (31 + column - row),
            sums: self.sums | 1 << (column + row),
        }
    }

    /// The queens of both positions, which may share some but must not attack each other.
    #[inline]
    #[must_use]
    pub fn merged(&self, other: &Self) -> Self {
        Self {
            open_rows: self.open_rows & other.open_rows,
            open_columns: self.open_columns & other.open_columns,
            differences: self.differences | other.differences,
            sums: self.sums | other.sums,
        }
    }

    /// The open row with the fewest free squares, ties to the center. `None` on a full board.
    #[inline]
    pub fn tightest_row(&self, size: Size, blocked: &Blocked) -> Option<u32> {
        let key = |row| blocked.free_squares(self, row).count_ones() << 10 | size.off_center(row) << 5 | row;
        members(self.open_rows).map(key).min().map(|key| key & 31)
    }

    /// The positions with one more queen, in the tightest row. They share out this one's completions.
    pub fn children(self, size: Size, blocked: &Blocked) -> impl Iterator<Item = Self> {
        let squares =
            move |row| members(blocked.free_squares(&self, row)).map(move |column| self.with_queen(row, column));
        self.tightest_row(size, blocked).into_iter().flat_map(squares)
    }
}

/// For each row, the columns in which no queen may stand. A blocked square does not stop an attack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Blocked(pub [u32; Size::MAX as usize]);

impl Blocked {
    pub const NONE: Self = Self([0; _]);

    /// The columns in which an open row can take a queen.
    #[inline]
    pub fn free_squares(&self, position: &Position, row: u32) -> u32 {
        position.free_squares(row) & !self.0[row as usize % 32]
    }

    /// Whether some open row or column has no free square.
    pub fn leaves_a_dead_line(&self, position: &Position) -> bool {
        let mut rows = members(position.open_rows).map(|row| self.free_squares(position, row));
        rows.try_fold(0, |reached, free| (free != 0).then_some(reached | free)) != Some(position.open_columns)
    }
}
