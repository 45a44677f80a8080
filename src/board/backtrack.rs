//! Textbook backtracking, top row first.

use crate::board::{Blocked, Position};

/// With fewer rows left than this, a search is over in milliseconds and need not ask to stop.
const ROWS_WORTH_STOPPING: u32 = 12;

/// The ways to fill the open rows of a position. `None` if `stopped` said so on the way.
pub fn completions(position: &Position, blocked: &Blocked, stopped: &dyn Fn() -> bool) -> Option<u128> {
    let &Position { open_rows, open_columns, differences, sums } = position;
    if open_rows == 0 {
        return Some(1);
    }
    if open_rows.count_ones() >= ROWS_WORTH_STOPPING && stopped() {
        return None;
    }
    let row = open_rows.trailing_zeros();
    let attacked = (differences >> (31 - row)) | (sums >> row);
    let mut untried = open_columns & !(attacked as u32) & !blocked.0[row as usize];
    let mut count = 0;
    while untried != 0 {
        let column = untried.trailing_zeros();
        untried ^= 1 << column;
        let next = Position {
            open_rows: open_rows ^ (1 << row),
            open_columns: open_columns ^ (1 << column),
            differences: differences | 1 << (31 + column - row),
            sums: sums | 1 << (column + row),
        };
        count += completions(&next, blocked, stopped)?;
    }
    Some(count)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::board::published;

    #[test]
    fn counts_whole_boards() {
        for size in (1..=12).map(|n| Size::new(n).unwrap()) {
            assert_eq!(completions(&Position::empty(size), &Blocked::NONE, &|| false), published::counts(size).total);
        }
    }

    #[test]
    fn stops_when_told() {
        assert_eq!(completions(&Position::empty(Size::new(32).unwrap()), &Blocked::NONE, &|| true), None);
    }
}
