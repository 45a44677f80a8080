//! A bound that rules out row sets with too many queens on one color.
//!
//! The spread of some numbers is the sum of their squared distances from their mean. Over m queens,
//! the spreads of row + column and of row - column add up to twice the spreads of the rows and the
//! columns. On one color each of the two takes m distinct values of one parity, so each has a
//! spread of at least m (m^2 - 1) / 3. The rows and columns together therefore need that much too.

use super::lines::members;
use super::quarter::Color;
use crate::board::Size;

/// False only if every term of the row set is 0.
pub fn may_have_solutions(size: Size, white_rows: u32) -> bool {
    Color::BOTH.into_iter().all(|color| {
        let rows = color.lines(size, white_rows);
        let queens = rows.count_ones();
        // No columns spread more than the outermost ones.
        let columns = (0..queens).map(|index| if index % 2 == 0 { index / 2 } else { size.get() - 1 - index / 2 });
        3 * (scaled_spread(members(rows)) + scaled_spread(columns)) + queens.pow(2) >= queens.pow(4)
    })
}

/// The spread times the number of lines, which is a whole number.
fn scaled_spread(lines: impl Iterator<Item = u32>) -> u32 {
    let (count, sum, squares) = lines.fold((0, 0, 0), |(count, sum, squares), x| (count + 1, sum + x, squares + x * x));
    count * squares - sum * sum
}
