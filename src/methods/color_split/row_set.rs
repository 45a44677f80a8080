//! Row sets, their chunks, and the weights that the board's eight symmetries give to their terms.
//!
//! The rules are those of SergeyChere/colorsplit-nqueens, so that chunk sums compare with its own.

use crate::board::Size;
use crate::methods::bulk::lines::{Parity, complement, mirror, pack};
use crate::methods::bulk::quarter::{Color, Quarter};
use crate::methods::bulk::spread;

/// A chunk is named by this many of the last rows.
pub const CHUNK_ROWS: u32 = 12;

/// The rows R whose queens stand on white squares: the smallest set of its orbit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowSet {
    size: Size,
    rows: u32,
    orbit_len: u32,
    invariant: u64,
}

impl RowSet {
    /// `None` if another set stands for this one.
    pub fn new(size: Size, rows: u32) -> Option<Self> {
        let orbit = orbit(size, rows);
        orbit.iter().all(|&image| rows <= image).then(|| {
            let repeats = orbit.iter().filter(|&&image| image == rows).count() as u32;
            Self { size, rows, orbit_len: orbit.len() as u32 / repeats, invariant: invariant(size, rows) }
        })
    }

    /// The row set of the orbit that holds `rows`.
    pub fn standing_for(size: Size, rows: u32) -> Self {
        orbit(size, rows).into_iter().find_map(|image| Self::new(size, image)).expect("an orbit has a smallest set")
    }

    pub fn orbit_len(self) -> u32 {
        self.orbit_len
    }

    pub fn size(self) -> Size {
        self.size
    }

    pub fn rows(self) -> u32 {
        self.rows
    }

    /// The class k: how many odd rows, and so how many odd columns, are white.
    pub fn odd_count(self) -> u32 {
        (self.rows & Parity::Odd.lines(self.size)).count_ones()
    }

    pub fn quarter(self, color: Color, columns: Parity) -> Quarter {
        Quarter::new(self.size, self.rows, color, columns)
    }

    /// False only if every term is 0.
    pub fn may_have_solutions(self) -> bool {
        spread::may_have_solutions(self.size, self.rows)
    }

    /// How often a solution with these white columns counts: 0 to 8.
    pub fn weight(self, columns: u32) -> u32 {
        let other = invariant(self.size, columns);
        let transposes = u32::from(other >= self.invariant) + u32::from(other > self.invariant);
        transposes * self.inner_weight(columns) / 2
    }

    /// The weight where the [`key`]s of both parts of `columns` exceed the threshold.
    /// It depends only on the odd columns.
    pub fn inner_weight(self, columns: u32) -> u32 {
        2 * self.orbit_len * mirror_weight(self.size, columns)
    }

    /// A column set has weight 0 if the [`key`] of either part is below this.
    pub fn threshold(self) -> u32 {
        (self.invariant >> self.size.get()) as u32
    }

    /// Roughly what share of the column sets reach the threshold.
    pub fn rectangle_share(self) -> f64 {
        let keys = 1u32 << ((self.size.get() - 1) / 2);
        (1.0 - f64::from(pack(self.threshold(), Parity::Odd)) / f64::from(keys)).powi(2)
    }
}

/// The images of a row set under the mirrors. On odd boards each appears twice.
pub fn orbit(size: Size, rows: u32) -> [u32; 4] {
    // A mirror of an even board swaps the colors.
    let swapped = if size.get().is_multiple_of(2) { complement(size, rows) } else { rows };
    [rows, mirror(size, rows), swapped, mirror(size, swapped)]
}

pub fn chunk(size: Size, rows: u32) -> u32 {
    rows >> size.get().saturating_sub(CHUNK_ROWS)
}

/// On odd boards the left-right mirror keeps the row set, so only one of each pair of images counts.
pub fn mirror_weight(size: Size, columns: u32) -> u32 {
    if size.get().is_multiple_of(2) {
        return 1;
    }
    let odd = columns & Parity::Odd.lines(size);
    u32::from(odd <= mirror(size, odd)) + u32::from(odd < mirror(size, odd))
}

/// What one parity of a set contributes to its rank among the transposes.
pub fn key(size: Size, set: u32, parity: Parity) -> u32 {
    let part = set & parity.lines(size);
    let fold = |odd: u32| odd.min(odd ^ Parity::Odd.lines(size));
    match (size.get().is_multiple_of(2), parity) {
        (true, Parity::Even) => fold(mirror(size, part)),
        (true, Parity::Odd) => fold(part),
        (false, Parity::Even) => u32::MAX,
        (false, Parity::Odd) => part.min(mirror(size, part)),
    }
}

/// A rank that is the same for all sets of an orbit.
fn invariant(size: Size, set: u32) -> u64 {
    let join = |high: u32, low: u32| u64::from(high) << size.get() | u64::from(low);
    if size.get().is_multiple_of(2) {
        let (even, odd) = (key(size, set, Parity::Even), key(size, set, Parity::Odd));
        join(even.min(odd), even.max(odd))
    } else {
        let rank = |set: u32| join(set & Parity::Odd.lines(size), set & Parity::Even.lines(size));
        rank(set).min(rank(mirror(size, set)))
    }
}
