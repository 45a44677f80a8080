//! A model of how long a unit takes, fitted to whole counts on a CPU.

use super::piece::Piece;
use super::row_set::RowSet;
use crate::board::members;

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

/// A row set costs as much as its rectangle. On an even board little else matters, since fewer cells come with more
/// queens on one color.
fn of_row_set(row_set: RowSet) -> f64 {
    if !row_set.may_have_solutions() {
        return 0.01;
    }
    let is_odd = row_set.size().get() % 2 == 1;
    (0.1 + row_set.rectangle_share()) * if is_odd { slowdown_on_an_odd_board(row_set) } else { 1.0 }
}

/// The color with more queens takes most of the time. It takes longer the more it has, and the further out its rows
/// lie, because queens that are far apart attack each other less and so have more placements.
fn slowdown_on_an_odd_board(row_set: RowSet) -> f64 {
    let size = row_set.size();
    let moment = |rows| f64::from(members(rows).map(|row| size.off_center(row).pow(2)).sum::<u32>());
    let white_share = f64::from(row_set.rows().count_ones()) / f64::from(size.get());
    let excess = white_share - 0.5;
    let outwardness = moment(row_set.rows()) / moment(size.all_lines()).max(1.0) - white_share;
    (excess * (1.3 + 5.5 * excess + 22.0 * outwardness)).exp()
}
