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

/// Row sets cost about the same in every class that is not ruled out: fewer cells come with more queens on
/// one color. On an odd board the small rectangles belong to the slower classes, which evens those out too.
fn of_row_set(row_set: RowSet) -> f64 {
    match row_set.may_have_solutions() {
        false => 0.01,
        true if row_set.size().get() % 2 == 1 => 1.0,
        true => 0.1 + row_set.rectangle_share(),
    }
}
