//! Parts of units, for estimates on a device that would take too long over a whole one.

use fastrand::Rng;

use super::piece::Piece;
use crate::board::members;
use crate::methods::bulk::Parity;
use crate::seam::{MOST_CUTS, Sample};

/// Each cut gives two more columns of each parity the colors that they have in a random cell. All row sets stay
/// until the last cut, since they share their families.
pub fn draw(unit: Piece, cuts: u32, rng: &mut Rng) -> Sample<Piece> {
    let (mut piece, mut share) = (unit, 1.0);
    for parity in Parity::BOTH.into_iter().filter(|_| cuts > 0) {
        let whole = piece.axis(parity);
        let Some(&white) = rng.choice(whole.sets()) else { continue };
        let decided = members(parity.lines(piece.size)).take(2 * cuts as usize).map(|column| 1 << column).sum();
        piece.restriction.columns = piece.restriction.columns.decide(decided, white);
        share *= piece.axis(parity).sets().len() as f64 / whole.sets().len() as f64;
    }
    if cuts == MOST_CUTS {
        let row_sets = Vec::from_iter(piece.row_sets());
        piece = piece.only(row_sets[rng.usize(..row_sets.len())]);
        share /= row_sets.len() as f64;
    }
    Sample { piece, share }
}
