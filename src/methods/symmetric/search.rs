//! Counts the solutions that a half or a quarter turn leaves unchanged. By Burnside's lemma the
//! unique count is (Q + H + 2R) / 8, since no reflection fixes a solution once N > 1.
//!
//! Unit 0 counts R. The others count H, and fix the queens of the two rows nearest the center.

use crate::board::{Position, Size, members};

pub const QUARTER_TURN_UNIT: u32 = 0;
/// With fewer open rows, a search is over in milliseconds and need not ask to stop.
const ROWS_WORTH_STOPPING: u32 = 16;

/// Part of the checkpoint format.
pub fn unit_count(size: Size) -> u32 {
    1 + size.get() / 2 * size.get()
}

/// One of those units.
#[derive(Clone, Copy, derive_more::Display)]
pub struct Search(pub u32);

impl Search {
    /// `None` if `stopped` said so on the way.
    pub fn solve(self, size: Size, stopped: &dyn Fn() -> bool) -> Option<u128> {
        let (n, Self(unit)) = (size.get(), self);
        let empty = Position::empty(size);
        // The center is the only square that is its own image, so an odd board has a queen there.
        let start = if n % 2 == 1 { empty.with_queen(n / 2, n / 2) } else { empty };
        if unit == QUARTER_TURN_UNIT {
            return TurnSearch::<4> { last: n - 1, stopped }.completions(start);
        }
        let search = TurnSearch::<2> { last: n - 1, stopped };
        let mut columns = [(unit - 1) / n, (unit - 1) % n].into_iter();
        let Some(position) =
            columns.try_fold(start, |position, column| search.place(position, search.next_row(&position)?, column))
        else {
            return Some(0);
        };
        // The first queen is in the left half, so each solution also stands for its mirror image.
        Some(2 * search.completions(position)?)
    }
}

/// `None` if the counts cannot all be right, because the division is not exact.
pub fn unique(size: Size, total: u128, half_turn: u128, quarter_turn: u128) -> Option<u128> {
    if size.get() == 1 {
        return Some(total);
    }
    let fixed = total.checked_add(half_turn)?.checked_add(quarter_turn.checked_mul(2)?)?;
    fixed.is_multiple_of(8).then_some(fixed / 8)
}

/// Places queens `ORBIT` at a time: each with its images under the turn.
struct TurnSearch<'a, const ORBIT: u32> {
    last: u32,
    stopped: &'a dyn Fn() -> bool,
}

impl<const ORBIT: u32> TurnSearch<'_, ORBIT> {
    /// The open row nearest the center, where the queens leave the fewest squares.
    fn next_row(&self, position: &Position) -> Option<u32> {
        (position.open_rows & ((1 << self.last.div_ceil(2)) - 1)).checked_ilog2()
    }

    fn place(&self, mut position: Position, mut row: u32, mut column: u32) -> Option<Position> {
        for _ in 0..ORBIT {
            position = position.is_free(row, column).then(|| position.with_queen(row, column))?;
            (row, column) = if ORBIT == 2 { (self.last - row, self.last - column) } else { (column, self.last - row) };
        }
        Some(position)
    }

    fn completions(&self, position: Position) -> Option<u128> {
        let Some(row) = self.next_row(&position) else { return Some(1) };
        if 2 * row + 2 >= ROWS_WORTH_STOPPING && (self.stopped)() {
            return None;
        }
        let mut count = 0;
        for column in members(position.free_squares(row)) {
            if let Some(next) = self.place(position, row, column) {
                count += self.completions(next)?;
            }
        }
        Some(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::published;

    #[test]
    fn both_counts_equal_the_published_ones() {
        for size in (2..=32).map(|n| Size::new(n).unwrap()) {
            let known = published::counts(size);
            assert_eq!(Search(QUARTER_TURN_UNIT).solve(size, &|| false), known.quarter_turn, "N = {size}");
            if size.get() <= 21 {
                let half_turn: Option<u128> =
                    (1..unit_count(size)).map(|unit| Search(unit).solve(size, &|| false)).sum();
                assert_eq!(half_turn, known.half_turn, "N = {size}");
            }
        }
    }

    #[test]
    fn an_inexact_division_gives_no_count() {
        let size = Size::new(8).unwrap();
        assert_eq!((unique(size, 92, 4, 0), unique(size, 96, 4, 0)), (Some(12), None));
    }
}
