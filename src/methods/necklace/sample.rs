//! Random samples of a board's work, for estimates.
//!
//! Units are drawn in proportion to their cost. A large sample is whole units, which run as they do in a real
//! count. A small one is a part of one unit, run in a way that leaves out what only a part has to pay for.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::bracelets::nth_part;
use super::piece::Piece;
use super::units::Numbering;
use crate::methods::bulk::lines::{Parity, unpack};
use crate::seam::Stratum;

/// A part is run more than twice, so from this share of an average unit on, whole ones are no slower.
const LARGEST_PART: f64 = 0.4;
/// A part grows by turns up to this many, and then by necklaces, which threads can share out.
const TURNS_BEFORE_NECKLACES: u32 = 4;

pub fn draw(units: &Numbering, fraction: f64, rng: &mut Rng) -> Vec<Stratum<Piece>> {
    let costs = units.costs();
    let total: f64 = costs.iter().sum();
    // That of the unit in which a random moment of the count falls.
    let usual_cost = costs.iter().map(|cost| cost * cost).sum::<f64>() / total;
    if fraction >= 1.0 || fraction * total >= LARGEST_PART * usual_cost {
        let drawn = (fraction * total / usual_cost).max(1.0);
        let chance = |cost: f64| if fraction >= 1.0 { 1.0 } else { drawn * cost / total };
        return whole_units(units, costs.iter().copied().map(chance), rng);
    }
    let mut moment = rng.f64() * total;
    let unit = costs.iter().position(|cost| {
        moment -= cost;
        moment < 0.0
    });
    let unit = unit.unwrap_or(costs.len() - 1);
    let strata = part(&units.piece(unit as u32), fraction * total / costs[unit], rng);
    strata.into_iter().map(|stratum| Stratum { scale: stratum.scale * total / costs[unit], ..stratum }).collect()
}

/// Lays the chances end to end, and takes the units that a comb with a tooth at every whole number hits.
fn whole_units(units: &Numbering, chances: impl Iterator<Item = f64>, rng: &mut Rng) -> Vec<Stratum<Piece>> {
    let mut by_halvings: BTreeMap<i32, Vec<Piece>> = BTreeMap::new();
    let mut to_next_tooth = rng.f64();
    for (unit, chance) in (0..).zip(chances) {
        // Chances are rounded up to powers of two, so that many units share a scale and run together.
        let halvings = (-chance.log2()).max(0.0) as i32;
        to_next_tooth -= 0.5f64.powi(halvings);
        if to_next_tooth < 0.0 {
            to_next_tooth += 1.0;
            by_halvings.entry(halvings).or_default().push(units.piece(unit));
        }
    }
    by_halvings.into_iter().map(|(halvings, pieces)| Stratum { pieces, scale: 2f64.powi(halvings) }).collect()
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
