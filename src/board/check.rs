//! Checks a full board of any size in linear time.

use super::Square;

/// Why a board is not a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// A queen's column is N or more.
    #[error("the queen on {0} is off the board")]
    OffBoard(Square),
    /// Two queens share a row, a column or a diagonal. The one that was given first comes first.
    #[error("the queens on {0} and {1} attack each other")]
    Attack(Square, Square),
    /// There are too many or too few queens, as can be in a grid.
    #[error("it has {queens} queens, and needs {n}")]
    QueenCount {
        /// How many there are.
        queens: usize,
        /// The board's side.
        n: u32,
    },
}

/// Checks a board given as each row's column, counted from 0. N is the length, and may exceed 32.
///
/// ```
/// assert!(nqueens::check(&[1, 3, 0, 2]).is_ok());
/// assert_eq!(nqueens::check(&[0, 2, 1]).unwrap_err().to_string(), "the queens on 1:2 and 2:1 attack each other");
/// ```
pub fn check(columns: &[u32]) -> Result<(), Flaw> {
    check_squares(
        columns.len() as u32,
        columns.iter().zip(0..columns.len() as u32).map(|(&column, row)| Square { row, column }),
    )
}

pub fn check_squares(n: u32, queens: impl ExactSizeIterator<Item = Square> + Clone) -> Result<(), Flaw> {
    if queens.len() != n as usize {
        return Err(Flaw::QueenCount { queens: queens.len(), n });
    }
    let (n, squares) = (n as usize, || queens.clone());
    if let Some(square) = squares().find(|square| square.row.max(square.column) as usize >= n) {
        return Err(Flaw::OffBoard(square));
    }
    // A bit for each column, each diagonal of the two families, and each row. Bytes would not fit the cache.
    let mut used = vec![0u64; (6 * n).div_ceil(64)];
    for square in squares() {
        let (row, column) = (square.row as usize, square.column as usize);
        for line in [column, n + row + column, 4 * n + row - column, 5 * n + row] {
            let (word, bit) = (&mut used[line / 64], 1 << (line % 64));
            if std::mem::replace(word, *word | bit) & bit != 0 {
                let attacker = squares().find(|other| other.shared_line(square).is_some());
                return Err(Flaw::Attack(attacker.expect("an earlier queen used the line"), square));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accepts_exactly_the_solutions_among_all_boards() {
        let board = |number: u32| [0, 1, 2, 3, 4, 5].map(|row| number / 6u32.pow(row) % 6);
        let mut valid = 0;
        for columns in (0..6u32.pow(6)).map(board) {
            match check(&columns) {
                Ok(()) => valid += 1,
                Err(Flaw::Attack(a, b)) => assert!(a.row < b.row && a.shared_line(b).is_some()),
                Err(flaw) => panic!("{flaw}"),
            }
        }
        assert_eq!(valid, 4);
        assert_eq!(check(&[0, 2]), Err(Flaw::OffBoard(Square { row: 1, column: 2 })));
    }
}
