//! Row sets, their chunks, and the weights that the board's eight symmetries give to their terms.
//!
//! A solution has white rows R and white columns C. Of its up to eight images only one or a few are searched, and
//! each of those is counted for the ones that were left out. Three rules choose them, and their factors multiply:
//!
//! 1. **Mirrors that change the rows.** They make up to four sets of R, its [`orbit`]. Only the least is searched, and
//!    it counts once for each distinct set. On an even board a mirror also swaps the colors, which complements R.
//! 2. **Transposition** swaps R and C. Give every set a [`rank`] that mirrors do not change. Then of a solution and
//!    its transpose, the one whose columns outrank its rows counts twice, and the other not at all. On a tie both
//!    count once.
//! 3. **The left-right mirror of an odd board** keeps R, so rule 1 misses it. Of C and its mirror image, the one with
//!    the lesser odd columns counts twice, and the other not at all. On a tie both count once: [`mirror_weight`].
//!
//! Any rank would be right. This one is quick too. It starts with the lower [`key`] of a set's even and its odd
//! lines, so C can only reach the rank of R if both of its keys reach that of R, the *threshold*. With each axis of
//! a table sorted by key, the cells that count are then a rectangle, and only those on its edge, where a key equals the
//! threshold, need the full rank. On an even board, the key of the odd lines is the lesser of their mask and its
//! complement among the odd lines, and the even lines are mirrored first.
//!
//! For example, take N = 8 and R = {0, 2, 3, 5}, which is 45 as a mask. Its orbit is 45, 75, 180 and 210, so it is
//! searched and rule 1 gives 4. Its odd rows {3, 5} are 40, and their complement {1, 7} is 130: key 40. Its even rows
//! are {7, 5} in the mirror, or 160, and their complement {1, 3} is 10: key 10. So its rank is (10, 40).
//!
//! | C | Rank | Rule 2 | Weight |
//! |---|---|---|---|
//! | {0, 1, 4, 5} | (34, 34) | 2 | 8 |
//! | {0, 2, 3, 5} | (10, 40) | 1 | 4 |
//! | {0, 1, 2, 3} | (10, 10) | 0 | 0 |
//!
//! The rules are those of SergeyChere/colorsplit-nqueens, so that chunk sums compare with its own.

use std::cmp::Ordering;

use crate::board::Size;
use crate::methods::bulk::{Color, Parity, Quarter, complement, mirror, pack, spread};

/// A chunk is named by this many of the last rows.
pub const CHUNK_ROWS: u32 = 12;

/// The rows R whose queens stand on white squares: the smallest set of its orbit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowSet {
    size: Size,
    rows: u32,
    orbit_len: u32,
    rank: u64,
}

impl RowSet {
    /// `None` if another set stands for this one.
    pub fn new(size: Size, rows: u32) -> Option<Self> {
        let orbit = orbit(size, rows);
        orbit.iter().all(|&image| rows <= image).then(|| {
            let repeats = orbit.iter().filter(|&&image| image == rows).count() as u32;
            Self { size, rows, orbit_len: orbit.len() as u32 / repeats, rank: rank(size, rows) }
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
        let transposition = match rank(self.size, columns).cmp(&self.rank) {
            Ordering::Greater => 2,
            Ordering::Equal => 1,
            Ordering::Less => 0,
        };
        self.orbit_len * transposition * mirror_weight(self.size, columns)
    }

    /// The weight inside the rectangle, where both keys of `columns` exceed the threshold and so rule 2 gives 2.
    /// It depends only on the odd columns.
    pub fn inner_weight(self, columns: u32) -> u32 {
        2 * self.orbit_len * mirror_weight(self.size, columns)
    }

    /// The lower of its own two keys. A column set with a key below this has weight 0.
    pub fn threshold(self) -> u32 {
        (self.rank >> self.size.get()) as u32
    }

    /// The rest of its rank, which decides for a column set that has the threshold as its lower key.
    pub fn tie_breaker(self) -> u32 {
        self.rank as u32 & self.size.all_lines()
    }

    /// Roughly what share of the column sets reach the threshold.
    pub fn rectangle_share(self) -> f64 {
        let keys = 1u32 << ((self.size.get() - 1) / 2);
        let limited_axes = if self.size.get().is_multiple_of(2) { 2 } else { 1 };
        (1.0 - f64::from(pack(self.threshold(), Parity::Odd)) / f64::from(keys)).powi(limited_axes)
    }
}

/// Rule 1: the images of a row set under the mirrors. On odd boards each appears twice.
pub fn orbit(size: Size, rows: u32) -> [u32; 4] {
    // A mirror of an even board swaps the colors.
    let swapped = if size.get().is_multiple_of(2) { complement(size, rows) } else { rows };
    [rows, mirror(size, rows), swapped, mirror(size, swapped)]
}

pub fn chunk(size: Size, rows: u32) -> u32 {
    rows >> size.get().saturating_sub(CHUNK_ROWS)
}

/// Rule 3: 0, 1 or 2 on an odd board, and always 1 on an even one.
pub fn mirror_weight(size: Size, columns: u32) -> u32 {
    if size.get().is_multiple_of(2) {
        return 1;
    }
    let odd = columns & Parity::Odd.lines(size);
    u32::from(odd <= mirror(size, odd)) + u32::from(odd < mirror(size, odd))
}

/// A number for the lines of one parity of a set. Mirrors keep a set's two keys, though they may swap them.
///
/// On an even board, a mirror turns even lines into odd ones, or complements them. So even lines are mirrored to odd
/// ones, and then the lesser of those and their complement is the key. On an odd board, mirrors keep the parity and
/// the color. The key of the odd lines is the lesser of their two directions, and the even lines never limit a rectangle.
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

/// Rule 2: two numbers of N bits, the lower key in the high half, and a tie-breaker in the low half.
///
/// That is the other key on an even board. On an odd one it is the even lines, in the direction that the key chose.
fn rank(size: Size, set: u32) -> u64 {
    let join = |high: u32, low: u32| u64::from(high) << size.get() | u64::from(low);
    if size.get().is_multiple_of(2) {
        let (even, odd) = (key(size, set, Parity::Even), key(size, set, Parity::Odd));
        join(even.min(odd), even.max(odd))
    } else {
        let one_way = |set: u32| join(set & Parity::Odd.lines(size), set & Parity::Even.lines(size));
        one_way(set).min(one_way(mirror(size, set)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_example_above_is_right() {
        let size = Size::new(8).unwrap();
        let row_set = RowSet::new(size, 0b0010_1101).unwrap();
        assert_eq!((orbit(size, 45), row_set.rank, row_set.threshold()), ([45, 180, 210, 75], 10 << 8 | 40, 10));
        let cells =
            [0b0011_0011, 0b0010_1101, 0b0000_1111].map(|columns| (rank(size, columns), row_set.weight(columns)));
        assert_eq!(cells, [(34 << 8 | 34, 8), (10 << 8 | 40, 4), (10 << 8 | 10, 0)]);
    }
}
