//! Probes: parts of units that the reference solves quickly, and ways to cut them smaller.

use fastrand::Rng;

use super::piece::Piece;
use super::row_set::RowSet;
use crate::methods::bulk::probe::{largest_affordable, loosening};
use crate::methods::bulk::restriction::Restriction;
use crate::methods::bulk::solution::random_solution;

/// Finds a solution that counts in one of the unit's row sets, and then frees as many of its queens
/// as the reference can afford. So a probe's subtotal is never 0.
pub fn draw(unit: &Piece, rng: &mut Rng) -> Option<Piece> {
    let row_sets: Vec<RowSet> = unit.row_sets().collect();
    let row_set = *rng.choice(&row_sets)?;
    let mut queens = random_solution(unit.size, row_set.rows(), &|columns| row_set.weight(columns) > 0, rng)?;
    rng.shuffle(&mut queens);
    let pinned = |pins| Piece { restriction: Restriction { pins, ..unit.restriction }, ..unit.only(row_set) };
    largest_affordable(loosening(&queens).map(pinned), Piece::reference)
}

/// Cuts a piece into its row sets, and a row set by the square of one more queen.
pub fn narrow(piece: &Piece) -> Vec<Piece> {
    if piece.rows.open != 0 {
        return piece.row_sets().map(|row_set| piece.only(row_set)).collect();
    }
    let parts = piece.restriction.with_one_more_pin(piece.size, piece.rows.white);
    parts.into_iter().map(|restriction| Piece { restriction, ..piece.clone() }).collect()
}
