//! Finds a random solution with given white rows, for a probe to be built around.

use fastrand::Rng;

use super::lines::parity_in_row;
use crate::board::{Size, members};

/// The search for a solution restarts often, since a bad first choice can trap it for long.
const RESTARTS: u32 = 80;
const STEPS_PER_RESTART: u32 = 2_000;

/// A solution whose white columns are `wanted`, as (row, column). `None` if a short search finds none.
pub fn random_solution(
    size: Size,
    white_rows: u32,
    wanted: &dyn Fn(u32) -> bool,
    rng: &mut Rng,
) -> Option<Vec<(u32, u32)>> {
    let mut choices = [0; 32];
    for row in 0..size.get() {
        choices[row as usize] = parity_in_row(white_rows, row).lines(size);
    }
    (0..RESTARTS).find_map(|_| {
        let mut attempt = Attempt { wanted, rng, steps_left: STEPS_PER_RESTART, queens: Vec::new() };
        attempt.complete(size.all_lines(), &choices).then_some(attempt.queens)
    })
}

/// The columns of those queens that stand on white squares.
pub fn white_columns(queens: &[(u32, u32)]) -> u32 {
    queens.iter().filter(|&(row, column)| (row + column).is_multiple_of(2)).map(|&(_, column)| 1 << column).sum()
}

struct Attempt<'r> {
    wanted: &'r dyn Fn(u32) -> bool,
    rng: &'r mut Rng,
    steps_left: u32,
    queens: Vec<(u32, u32)>,
}

impl Attempt<'_> {
    /// Fills the row with the fewest choices first, trying its columns in random order.
    fn complete(&mut self, rows: u32, choices: &[u32; 32]) -> bool {
        let Some(row) = members(rows).min_by_key(|&row| choices[row as usize].count_ones()) else {
            return (self.wanted)(white_columns(&self.queens));
        };
        let mut untried = choices[row as usize];
        while untried != 0 && self.steps_left > 0 {
            self.steps_left -= 1;
            let skipped = self.rng.u32(..untried.count_ones());
            let column = (0..skipped).fold(untried, |set, _| set & (set - 1)).trailing_zeros();
            let bit = 1u32 << column;
            untried &= !bit;
            let mut left = *choices;
            for other in members(rows) {
                let distance = other.abs_diff(row);
                left[other as usize] &= !(bit | bit << distance | bit >> distance);
            }
            self.queens.push((row, column));
            if self.complete(rows & !(1 << row), &left) {
                return true;
            }
            self.queens.pop();
        }
        false
    }
}
