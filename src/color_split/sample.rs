//! Random samples of a board's work, for estimates.

use fastrand::Rng;

use super::piece::Piece;
use super::units::Units;
use crate::seam::Stratum;

/// Takes one unit at random from each run of consecutive ones.
pub fn draw(units: &Units, fraction: f64, rng: &mut Rng) -> Vec<Stratum<Piece>> {
    let run = (fraction.recip().round() as u32).clamp(1, units.count());
    let drawn = (0..units.count()).step_by(run as usize).map(|first| first + rng.u32(..run));
    let pieces = drawn.filter(|&unit| unit < units.count()).map(|unit| units.piece(unit)).collect();
    vec![Stratum { pieces, scale: run.into() }]
}
