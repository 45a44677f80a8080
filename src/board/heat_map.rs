//! How many of a puzzle's solutions use each square, found a little at a time.

use std::collections::VecDeque;

use fastrand::Rng;

use super::{Blocked, Position, Puzzle, Size, Square, members};

/// A position with this many open rows is searched in one go: in microseconds, or a millisecond at the worst.
const ROWS_IN_ONE_GO: u32 = 8;
/// The search takes turns among parts that are no larger than this share of it, so that a map fills in all over.
const LARGEST_PART: f64 = 1.0 / 256.0;

/// Counts a puzzle's solutions, and for each square those that have a queen on it.
///
/// It holds only whole solutions, so at any moment each row and each column adds up to [`HeatMap::solutions`].
///
/// ```
/// use nqueens::{HeatMap, Puzzle};
///
/// let mut map = HeatMap::new(&Puzzle::new(8)?);
/// while map.advance() {}
/// assert_eq!((map.solutions(), map.at("a1".parse()?)), (92, 4));
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct HeatMap {
    size: Size,
    blocked: Blocked,
    /// Each is a stack that is not empty.
    parts: VecDeque<Vec<Branch>>,
    counts: Box<[[u64; Size::MAX as usize]; Size::MAX as usize]>,
    fraction: f64,
    rng: Rng,
}

/// A position that is still to be searched.
#[derive(Clone, Copy, Debug)]
struct Branch {
    position: Position,
    /// The column of the queen in each row that is not open.
    columns: [u8; Size::MAX as usize],
    /// Of the whole search, if all siblings were equally large.
    share: f64,
}

impl HeatMap {
    /// A map on which nothing is counted yet.
    pub fn new(puzzle: &Puzzle) -> Self {
        let mut root = Branch { position: puzzle.position(), columns: [0; _], share: 1.0 };
        for queen in puzzle.placed() {
            root.columns[queen.row as usize] = queen.column as u8;
        }
        let (parts, counts) = ([vec![root]].into(), Box::default());
        Self { size: puzzle.size, blocked: puzzle.blocked, parts, counts, fraction: 0.0, rng: Rng::with_seed(0) }
    }

    /// Searches on for about a millisecond at most. Returns whether there is more to search.
    pub fn advance(&mut self) -> bool {
        let Some(mut stack) = self.parts.pop_front() else { return false };
        let branch = stack.pop().expect("no part is empty");
        if branch.position.rows_left() <= ROWS_IN_ONE_GO {
            let found = self.count_open_rows(branch.position);
            for row in members(self.size.all_lines() & !branch.position.open_rows) {
                self.counts[row as usize][usize::from(branch.columns[row as usize])] += found;
            }
            self.fraction += branch.share;
        } else if branch.share > LARGEST_PART {
            let children = self.split(branch);
            self.parts.extend(children.into_iter().map(|child| vec![child]));
        } else {
            stack.extend(self.split(branch));
        }
        self.parts.extend((!stack.is_empty()).then_some(stack));
        !self.parts.is_empty()
    }

    /// The solutions found so far.
    pub fn solutions(&self) -> u64 {
        self.counts[0].iter().sum()
    }

    /// Those of them that have a queen on a square. It is 0 off the board.
    pub fn at(&self, square: Square) -> u64 {
        self.counts.get(square.row as usize).and_then(|row| row.get(square.column as usize)).copied().unwrap_or(0)
    }

    /// A rough estimate of the share of the search that is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        if self.parts.is_empty() { 1.0 } else { self.fraction.min(1.0) }
    }

    /// A branch for each free square of the tightest row, shuffled, or an unfinished map would lean to one side.
    fn split(&mut self, branch: Branch) -> Vec<Branch> {
        let Branch { position, mut columns, share } = branch;
        let row = position.tightest_row(self.size, &self.blocked).expect("a row is open");
        let free =
            if self.blocked.leaves_a_dead_line(&position) { 0 } else { self.blocked.free_squares(&position, row) };
        self.fraction += if free == 0 { share } else { 0.0 };
        let mut children = Vec::from_iter(members(free).map(|column| {
            columns[row as usize] = column as u8;
            Branch { position: position.with_queen(row, column), columns, share: share / f64::from(free.count_ones()) }
        }));
        self.rng.shuffle(&mut children);
        children
    }

    /// Returns the completions, and enters their queens in the rows that are open.
    fn count_open_rows(&mut self, position: Position) -> u64 {
        let Some(row) = members(position.open_rows).next() else { return 1 };
        let mut all = 0;
        for column in members(self.blocked.free_squares(&position, row)) {
            let found = self.count_open_rows(position.with_queen(row, column));
            self.counts[row as usize][column as usize] += found;
            all += found;
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Solutions;

    fn squares(n: u32) -> impl Iterator<Item = Square> {
        (0..n).flat_map(move |row| (0..n).map(move |column| Square { row, column }))
    }

    #[test]
    fn each_square_counts_the_listed_solutions_that_use_it() {
        let square = |name: &str| name.parse::<Square>().unwrap();
        let marked = Puzzle::new(13).unwrap().place([square("c6")]).unwrap().block(["a1", "g9"].map(square)).unwrap();
        let full = Puzzle::new(4).unwrap().place(["b1", "d2", "a3", "c4"].map(square)).unwrap();
        for puzzle in [1, 3, 8, 12].map(|n| Puzzle::new(n).unwrap()).into_iter().chain([marked, full]) {
            let (mut map, solutions) = (HeatMap::new(&puzzle), Vec::from_iter(Solutions::of(&puzzle)));
            while map.advance() {}
            assert_eq!((map.solutions(), map.fraction()), (solutions.len() as u64, 1.0), "{puzzle}");
            for square @ Square { row, column } in squares(puzzle.n()) {
                let users = solutions.iter().filter(|solution| solution.columns()[row as usize] == column);
                assert_eq!(map.at(square), users.count() as u64, "{square} of {puzzle}");
            }
        }
    }

    #[test]
    fn a_wholly_blocked_row_or_column_ends_the_search_at_once() {
        for is_blocked in [|square: &Square| square.row == 20, |square: &Square| square.column == 20] {
            let mut map = HeatMap::new(&Puzzle::new(32).unwrap().block(squares(32).filter(is_blocked)).unwrap());
            assert!(!map.advance());
            assert_eq!(map.solutions(), 0);
        }
    }

    #[test]
    fn an_unfinished_map_has_whole_solutions_from_all_over_the_board() {
        let mut map = HeatMap::new(&Puzzle::new(20).unwrap());
        assert!((0..400_000).all(|_| map.advance()));
        for row in 0..20 {
            assert_eq!((0..20).map(|column| map.at(Square { row, column })).sum::<u64>(), map.solutions());
        }
        let in_columns =
            |columns: std::ops::Range<u32>, row| columns.map(|column| map.at(Square { row, column })).sum::<u64>();
        for row in 0..20 {
            let left_to_right = in_columns(0..10, row) as f64 / in_columns(10..20, row) as f64;
            assert!((0.7..1.4).contains(&left_to_right), "row {row}: {left_to_right}");
        }
    }
}
