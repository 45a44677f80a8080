//! A model of how long a unit takes, fitted to whole counts on a CPU.

use super::piece::Piece;
use super::row_set::RowSet;

/// Up to here, how many of a pattern's sets are the smallest of their orbits varies much from unit to unit,
/// and they are few enough to count. On larger boards it is nearly always all of them.
const LARGEST_COUNTED: u32 = 24;

pub fn of_unit(unit: &Piece) -> f64 {
    if unit.size.get() <= LARGEST_COUNTED {
        unit.row_sets().map(of_row_set).sum()
    } else {
        unit.row_choices() as f64 * unit.row_sets().next().map_or(0.0, of_row_set)
    }
}

/// A row set costs as much as its rectangle. On an even board the class hardly matters, since fewer cells come with more
/// queens on one color. On an odd one the lopsided classes are slower.
fn of_row_set(row_set: RowSet) -> f64 {
    /// The share of white among the odd rows at which an odd board is quickest, and how steeply it slows from there.
    const QUICKEST: f64 = 0.44;
    const STEEPNESS: f64 = 15.0;
    if !row_set.may_have_solutions() {
        return 0.01;
    }
    let n = row_set.size().get();
    let excess = if n % 2 == 1 { f64::from(row_set.odd_count()) / f64::from((n / 2).max(1)) - QUICKEST } else { 0.0 };
    (0.1 + row_set.rectangle_share()) * (1.0 + STEEPNESS * excess * excess)
}
