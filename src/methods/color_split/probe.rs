//! Probes: parts of units that the reference solves quickly, and ways to cut them smaller.

use std::cell::Cell;

use fastrand::Rng;

use super::lines::{Parity, center_first, members};
use super::piece::{Piece, Pins};
use super::row_set::RowSet;
use super::tally;

/// What the reference may spend on a probe: tens of milliseconds.
const MOST_STEPS: u64 = 4_000_000;
/// A probe this large is not grown further, since one more free row would likely be too many.
const ENOUGH_STEPS: u64 = 600_000;
/// The search for a solution restarts often, since a bad first choice can trap it for long.
const RESTARTS: u32 = 80;
const STEPS_PER_RESTART: u32 = 2_000;
/// The reference solves a row set with this many unpinned rows at once.
const FEWEST_FREE_ROWS: usize = 14;

/// Finds a solution that counts in one of the unit's row sets, and then frees as many of its queens
/// as the reference can afford. So a probe's subtotal is never 0.
pub fn draw(unit: &Piece, rng: &mut Rng) -> Option<Piece> {
    let row_sets: Vec<RowSet> = unit.row_sets().collect();
    let row_set = *rng.choice(&row_sets)?;
    let mut queens = (0..RESTARTS).find_map(|_| random_solution(row_set, rng))?;
    rng.shuffle(&mut queens);
    let with_free_rows = |free: usize| {
        let mut probe = unit.only(row_set);
        probe.restriction.pins =
            queens.iter().skip(free).fold(Pins::default(), |pins, &(row, column)| pins.with(row, column));
        probe
    };
    let mut probe = with_free_rows(FEWEST_FREE_ROWS);
    for larger in (FEWEST_FREE_ROWS + 1..=queens.len()).map(with_free_rows) {
        let Some(steps) = reference_steps(&larger) else { break };
        probe = larger;
        if steps >= ENOUGH_STEPS {
            break;
        }
    }
    Some(probe)
}

/// `None` if there are too many.
fn reference_steps(probe: &Piece) -> Option<u64> {
    let steps = Cell::new(0);
    tally::subtotal(probe, &|| steps.replace(steps.get() + tally::STEPS_PER_POLL) > MOST_STEPS).map(|_| steps.get())
}

/// Cuts a piece into its row sets, and a row set by the square of one more queen.
pub fn narrow(piece: &Piece) -> Vec<Piece> {
    if piece.rows.open != 0 {
        return piece.row_sets().map(|row_set| piece.only(row_set)).collect();
    }
    let pins = piece.restriction.pins;
    let rows = center_first(piece.size, piece.size.all_lines());
    let Some(row) = rows.into_iter().find(|&row| pins.column(row).is_none()) else { return Vec::new() };
    let pinned = |column| {
        let mut part = piece.clone();
        part.restriction.pins = pins.with(row, column);
        part
    };
    members(pins.allowed(piece.size, row) & parity_in_row(piece.rows.white, row).lines(piece.size))
        .map(pinned)
        .collect()
}

/// The columns that give the queen of a row its color.
fn parity_in_row(white_rows: u32, row: u32) -> Parity {
    if (white_rows >> row ^ row) & 1 == 1 { Parity::Even } else { Parity::Odd }
}

/// One short try at a solution of non-zero weight, as (row, column).
fn random_solution(row_set: RowSet, rng: &mut Rng) -> Option<Vec<(u32, u32)>> {
    let size = row_set.size();
    let mut choices = [0; 32];
    for row in 0..size.get() {
        choices[row as usize] = parity_in_row(row_set.rows(), row).lines(size);
    }
    let mut search = Search { row_set, rng, steps_left: STEPS_PER_RESTART, queens: Vec::new() };
    search.complete(size.all_lines(), &choices).then_some(search.queens)
}

struct Search<'r> {
    row_set: RowSet,
    rng: &'r mut Rng,
    steps_left: u32,
    queens: Vec<(u32, u32)>,
}

impl Search<'_> {
    /// Fills the row with the fewest choices first, trying its columns in random order.
    fn complete(&mut self, rows: u32, choices: &[u32; 32]) -> bool {
        let Some(row) = members(rows).min_by_key(|&row| choices[row as usize].count_ones()) else {
            let white = self.queens.iter().filter(|&(row, column)| (row + column).is_multiple_of(2));
            return self.row_set.weight(white.map(|&(_, column)| 1 << column).sum()) > 0;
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
