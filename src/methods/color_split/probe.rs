//! Probes: parts of units that the reference solves quickly, and ways to cut them smaller.

use std::cell::Cell;

use fastrand::Rng;

use super::piece::Piece;
use super::row_set::RowSet;
use crate::methods::bulk::reference::STEPS_PER_POLL;
use crate::methods::bulk::restriction::Pins;
use crate::methods::bulk::solution::random_solution;

/// What the reference may spend on a probe: tens of milliseconds.
const MOST_STEPS: u64 = 4_000_000;
/// A probe this large is not grown further, since one more free row would likely be too many.
const ENOUGH_STEPS: u64 = 600_000;
/// The reference solves a row set with this many unpinned rows at once.
const FEWEST_FREE_ROWS: usize = 14;

/// Finds a solution that counts in one of the unit's row sets, and then frees as many of its queens
/// as the reference can afford. So a probe's subtotal is never 0.
pub fn draw(unit: &Piece, rng: &mut Rng) -> Option<Piece> {
    let row_sets: Vec<RowSet> = unit.row_sets().collect();
    let row_set = *rng.choice(&row_sets)?;
    let mut queens = random_solution(unit.size, row_set.rows(), &|columns| row_set.weight(columns) > 0, rng)?;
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
    probe.reference(&|| steps.replace(steps.get() + STEPS_PER_POLL) > MOST_STEPS).map(|_| steps.get())
}

/// Cuts a piece into its row sets, and a row set by the square of one more queen.
pub fn narrow(piece: &Piece) -> Vec<Piece> {
    if piece.rows.open != 0 {
        return piece.row_sets().map(|row_set| piece.only(row_set)).collect();
    }
    let parts = piece.restriction.with_one_more_pin(piece.size, piece.rows.white);
    parts.into_iter().map(|restriction| Piece { restriction, ..piece.clone() }).collect()
}
