//! Parts of units, for estimates on a device that would take too long over a whole one.

use fastrand::Rng;

use super::bracelets::nth_part;
use super::piece::Piece;
use crate::methods::bulk::{Parity, unpack};
use crate::seam::{MOST_CUTS, Sample};

/// Each cut leaves a random quarter of both bands. Whole bracelets and all necklaces stay until the last cut, since
/// they share their tables and families.
pub fn draw(unit: Piece, cuts: u32, rng: &mut Rng) -> Sample<Piece> {
    let (mut piece, mut share) = (unit, 1.0);
    for band in &mut piece.bands {
        let parts = band.len().min(4usize.pow(cuts));
        *band = nth_part(band, rng.usize(..parts), parts);
        share /= parts as f64;
    }
    if cuts == MOST_CUTS {
        let necklaces = piece.necklaces();
        piece = piece.only(necklaces[rng.usize(..necklaces.len())]);
        share /= necklaces.len() as f64;
        for parity in Parity::BOTH {
            let strands = piece.strands(parity);
            let white = unpack(strands[rng.usize(..strands.len())], parity);
            piece.restriction.columns = piece.restriction.columns.decide(parity.lines(piece.size), white);
            share /= strands.len() as f64;
        }
    }
    Sample { piece, share }
}
