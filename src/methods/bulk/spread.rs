//! A bound that rules out row sets with too many queens on one color.
//!
//! The spread of some numbers is the sum of their squared distances from their mean. Over m queens,
//! the spreads of row + column and of row - column add up to twice the spreads of the rows and the
//! columns. On one color each of the two takes m distinct values of one parity, so each has a
//! spread of at least m (m^2 - 1) / 3. The rows and columns together therefore need that much too.

use super::quarter::Color;
use crate::board::{Size, members};

/// False only if every term of the row set is 0.
pub fn may_have_solutions(size: Size, white_rows: u32) -> bool {
    Color::BOTH.into_iter().all(|color| {
        let rows = color.lines(size, white_rows);
        has_room(size, rows.count_ones(), scaled_spread(members(rows)))
    })
}

/// The most rows that the bound leaves to a quarter.
pub fn most_quarter_rows(size: Size) -> u32 {
    let fits = |&queens: &u32| has_room(size, queens, widest_spread(size, queens));
    // On an even board, the two quarters of a color have equally many.
    ((0..=size.get()).rfind(fits).unwrap_or(0) + size.get() % 2) / 2
}

/// Whether any columns could make up for what the rows lack.
fn has_room(size: Size, queens: u32, row_spread: u32) -> bool {
    3 * (row_spread + widest_spread(size, queens)) + queens.pow(2) >= queens.pow(4)
}

/// No lines spread more than the outermost ones.
fn widest_spread(size: Size, lines: u32) -> u32 {
    scaled_spread((0..lines).map(|index| if index % 2 == 0 { index / 2 } else { size.get() - 1 - index / 2 }))
}

/// The spread times the number of lines, which is a whole number.
fn scaled_spread(lines: impl Iterator<Item = u32>) -> u32 {
    let (count, sum, squares) = lines.fold((0, 0, 0), |(count, sum, squares), x| (count + 1, sum + x, squares + x * x));
    count * squares - sum * sum
}
