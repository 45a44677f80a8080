//! Random samples of a board's work, for estimates.
//!
//! A large sample is whole units, which run as they do in a real count. A small one is a part of one unit, run in a way
//! that leaves out what only a part has to pay for.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::bracelets::nth_part;
use super::piece::Piece;
use super::units::Numbering;
use crate::methods::bulk::ERROR_OF_PARTS;
use crate::methods::bulk::lines::{Parity, unpack};
use crate::seam::{Stratum, WorkSample};

/// A part is run more than twice, so from this share of a usual unit on, whole ones are no slower.
const LARGEST_PART: f64 = 0.4;
/// A part grows by turns up to this many, and then by necklaces, which threads can share out.
const TURNS_BEFORE_NECKLACES: u32 = 4;

pub fn draw(units: &Numbering, fraction: f64, rng: &mut Rng) -> WorkSample<Piece> {
    let costs = units.costs();
    if fraction >= LARGEST_PART * costs.usual_share() {
        return WorkSample { strata: vec![costs.draw(fraction, |unit| units.piece(unit), rng)], model_error: 0.0 };
    }
    let unit = costs.draw_one(rng);
    let unit_scale = costs.total() / costs.of(unit);
    let mut strata = part(&units.piece(unit), fraction * unit_scale, rng);
    strata.iter_mut().for_each(|stratum| stratum.scale *= unit_scale);
    WorkSample { strata, model_error: ERROR_OF_PARTS }
}

/// Strata that stand for a whole unit, and hold about `share` of it.
///
/// They are some turns of some necklaces, in three runs:
///
/// 1. Cold, when the engine builds their families. It stands for the few turns that build any in a real count.
/// 2. Warm, for all the other turns.
/// 3. Only the first turn of each, with a negative scale. That turn fills the tables of both colors, where any
///    turn of a real count fills one, so it is taken out of the time and of the total again.
fn part(unit: &Piece, share: f64, rng: &mut Rng) -> Vec<Stratum<Piece>> {
    let n = unit.size.get();
    let mut necklaces = unit.necklaces();
    let all_necklaces = necklaces.len();
    let wanted_turns = share * f64::from(n) * all_necklaces as f64;
    rng.shuffle(&mut necklaces);
    necklaces.truncate((wanted_turns as usize / TURNS_BEFORE_NECKLACES as usize).max(1));
    let turns = (wanted_turns as u32 / necklaces.len() as u32).clamp(1, n - 1);
    let (columns, column_share) = random_columns(unit, wanted_turns, rng);

    // The same turns of a tile's necklaces share the families of its even strand. An odd first turn puts the band on
    // the other side of the square, which the bands of all units cover just as well, and keeps the sliced side whole.
    let first = rng.u32(..n);
    let pieces =
        |turns| necklaces.iter().map(|&necklace| columns.only(necklace.part(first, turns))).collect::<Vec<_>>();
    let (with_first, only_first) = (pieces(turns + 1), pieces(1));
    let counted = necklaces.len() as f64 * f64::from(turns);
    let scale = f64::from(n) * all_necklaces as f64 / counted / column_share;
    let unit_families = f64::from(n + n / 2);
    let built = (f64::from(turns + 4) * (necklaces.len() + 1) as f64 / 2.0).min(unit_families);
    let cold_scale = (unit_families / built / column_share).min(scale);

    let mut strata = Vec::new();
    for (pieces, scale) in [(&with_first, cold_scale), (&with_first, scale - cold_scale), (&only_first, -scale)] {
        // A necklace with a short period has that many turns, not N.
        let mut by_period: BTreeMap<u32, Vec<Piece>> = BTreeMap::new();
        for (necklace, piece) in necklaces.iter().zip(pieces) {
            by_period.entry(necklace.turns).or_default().push(piece.clone());
        }
        let stratum = |(period, pieces)| Stratum { pieces, scale: scale * f64::from(period) / f64::from(n) };
        strata.extend(by_period.into_iter().map(stratum));
    }
    strata
}

/// The unit with about `wanted` of its cells, down to a single one, and the chance that it holds any given cell.
/// Odd columns are cut first, since the engines lose more speed when the even ones are.
fn random_columns(unit: &Piece, wanted: f64, rng: &mut Rng) -> (Piece, f64) {
    let (mut piece, mut chance) = (unit.clone(), 1.0);
    for band in piece.bands.iter_mut().rev() {
        let parts = ((chance / wanted) as usize).clamp(1, band.len());
        *band = nth_part(band, rng.usize(..parts), parts);
        chance /= parts as f64;
    }
    for parity in [Parity::Odd, Parity::Even] {
        let strands = piece.strands(parity);
        if chance / strands.len() as f64 >= wanted {
            let strand = unpack(strands[rng.usize(..strands.len())], parity);
            let columns = &mut piece.restriction.columns;
            *columns = columns.decide(parity.lines(unit.size), strand);
            chance /= strands.len() as f64;
        }
    }
    (piece, chance)
}
