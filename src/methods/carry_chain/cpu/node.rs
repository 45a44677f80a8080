//! A vector of search nodes, one in each lane, and the step that takes each to a child.
//!
//! A *node* is a position, with one row chosen to be filled next. It is a few words of W bits. W is 16 when all
//! open rows and columns lie in a square of 16, and are numbered from its corner, and 32 otherwise.
//!
//! | Field | Words | Bits |
//! |---|---|---|
//! | [`UNTRIED`] | 1 | Bit `column` of each square of the chosen row that is still to be tried |
//! | [`OPEN_COLUMNS`] | 1 | Bit `column` of each column without a queen |
//! | [`DIFFERENCES`] | 2, low first | Bit `W + column - row` of each queen. Shifted left by a row, the high word is the attacked squares of that row |
//! | [`SUMS`] | 2, low first | Bit `column + row` of each queen. Shifted right by a row, the low word is the attacked squares |
//! | [`ROWS`] | up to 4 | The open rows, the chosen one first, as a [list](super::rows) |
//!
//! A position that has just arrived has no row chosen yet. It is a node with no untried squares and a dummy first row,
//! so its step places nothing, and only chooses.

use super::blocking::Blocking;
use super::rows::{self, ROW_LIST_WORDS};
use crate::simd::{Lane, Lanes, Simd};

pub const UNTRIED: usize = 0;
pub const OPEN_COLUMNS: usize = 1;
pub const DIFFERENCES: usize = 2;
pub const SUMS: usize = 4;
pub const ROWS: usize = 6;
pub const FIELDS: usize = ROWS + ROW_LIST_WORDS;

/// How many of its words a node needs when it lists `rows` rows.
pub const fn used_fields<L: Lane>(rows: u32) -> usize {
    ROWS + rows::words::<L>(rows)
}

/// A `for` loop over the entries `1..$end` of a row list, written out, because the compiler gives up unrolling it.
macro_rules! for_other_rows {
    ($entry:ident, $end:expr, $body:block) => {
        for_other_rows!($entry, $end, $body, 1 2 3 4 5 6 7 8 9 10 11 12 13 14)
    };
    ($entry:ident, $end:expr, $body:block, $($value:literal)+) => {$(
        if const { $value < $end } {
            let $entry: u32 = $value;
            $body
        }
    )+};
}

/// Nodes that all list `LISTED` rows, which is what keeps their step free of branches.
pub struct Nodes<S: Simd, L: Lane, O, const LISTED: u32> {
    pub simd: S,
    pub blocking: O,
    pub fields: [S::Lanes<L>; FIELDS],
}

impl<S: Simd, L: Lane, O: Blocking<L>, const LISTED: u32> Nodes<S, L, O, LISTED> {
    /// Takes the lowest untried square out of each node.
    #[inline(always)]
    pub fn take_square(&mut self) -> S::Lanes<L> {
        let queen = self.lowest_bit(self.fields[UNTRIED]);
        self.fields[UNTRIED] = self.fields[UNTRIED] ^ queen;
        queen
    }

    /// Puts a queen in the chosen row, on the column whose bit is set in `queen`.
    #[inline(always)]
    pub fn place(&mut self, queen: S::Lanes<L>) {
        let (row, zero, node) = (self.fields[ROWS], self.simd.splat(0), &mut self.fields);
        node[OPEN_COLUMNS] = node[OPEN_COLUMNS] ^ queen;
        // Both words of `(queen << W) >> row`, and both of `queen << row`.
        node[DIFFERENCES] = node[DIFFERENCES] | Lanes::funnel_right([zero, queen], row);
        node[DIFFERENCES + 1] = node[DIFFERENCES + 1] | Lanes::funnel_right([queen, zero], row);
        node[SUMS] = node[SUMS] | Lanes::funnel_left([zero, queen], row);
        node[SUMS + 1] = node[SUMS + 1] | Lanes::funnel_left([queen, zero], row);
    }

    /// The free squares of the row at an entry of the list.
    #[inline(always)]
    pub fn free_squares_at(&self, entry: u32) -> S::Lanes<L> {
        self.free_squares(rows::get::<L, _>(&self.fields[ROWS..], entry))
    }

    /// Only the low bits of `row` count, so it may come with the rest of its list above it.
    #[inline(always)]
    fn free_squares(&self, row: S::Lanes<L>) -> S::Lanes<L> {
        let node = &self.fields;
        let attacked = Lanes::funnel_left([node[DIFFERENCES], node[DIFFERENCES + 1]], row)
            | Lanes::funnel_right([node[SUMS], node[SUMS + 1]], row);
        self.blocking.remove(self.simd, node[OPEN_COLUMNS] & (attacked ^ self.simd.splat(u32::MAX)), row)
    }

    /// Once the chosen row has its queen, chooses the next and its untried squares. Returns a bit for each node that is
    /// *alive*: every open row and every open column still has a free square. A live node always has a square to try.
    ///
    /// Each open column must get a queen, so a column with a single free square *forces* it, and that square is
    /// the only one to try. If no column does, the row with the fewest free squares is chosen, with all of them.
    ///
    /// One minimum finds the row in either case. The *wanted* squares are those of the forced column, or else all.
    /// A row's *rank* is 128 × (its wanted free squares − 1), plus its offset in the list. So a row with none wraps
    /// round to a huge rank, ties go to the earlier row, and the low 7 bits of the least rank say where the row is.
    ///
    /// For example, with W = 16 and columns 1, 3 and 6 open, only row 4 can fill column 6:
    ///
    /// | Row | Offset | Free squares | Wanted | Rank |
    /// |---|---|---|---|---|
    /// | 7 | 4 | 1, 3 | none | `0xff84` |
    /// | 9 | 8 | 1, 3 | none | `0xff88` |
    /// | 4 | 12 | 1, 3, 6 | 6 | `0x000c` |
    ///
    /// Row 4 is chosen, with only 6 to try, although it has the most free squares.
    #[inline(always)]
    pub fn choose_row(&mut self) -> u32 {
        let simd = self.simd;
        let (zero, ones) = (simd.splat(0), simd.splat(u32::MAX));

        // The columns that have at least one free square, and at least two. `least` is zero if any row has none.
        let (mut once, mut twice, mut least) = (zero, zero, ones);
        let mut free_by_entry = [zero; rows::MAX_LISTED as usize];
        for_other_rows!(entry, LISTED, {
            let free = self.free_squares_at(entry);
            (once, twice, least) = (once | free, twice | (once & free), least.min(free));
            free_by_entry[entry as usize] = free;
        });
        let forced_column = self.lowest_bit(once ^ twice);
        let wanted = forced_column | forced_column.equals(zero);

        let mut least_rank = ones;
        for_other_rows!(entry, LISTED, {
            let squares = (free_by_entry[entry as usize] & wanted).ones_times_128();
            least_rank = least_rank.min(squares - simd.splat(128 - rows::offset::<L>(entry)));
        });
        let row = rows::move_to_front(simd, &mut self.fields[ROWS..used_fields::<L>(LISTED)], least_rank);
        self.fields[UNTRIED] = self.free_squares(row) & wanted;
        (least & once.equals(self.fields[OPEN_COLUMNS])).nonzero()
    }

    #[inline(always)]
    fn lowest_bit(&self, bits: S::Lanes<L>) -> S::Lanes<L> {
        bits & (self.simd.splat(0) - bits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::with_each_simd;

    /// Chooses among the example's rows and columns, less the squares whose `column + row` is in `sums`.
    /// Returns the row list and the untried squares, if the node is alive.
    fn choose<S: Simd>(simd: S, sums: &[u32]) -> Option<[u16; 2]> {
        let sums: u32 = sums.iter().map(|sum| 1 << sum).sum();
        let node = [0, 1 << 1 | 1 << 3 | 1 << 6, 0, 0, sums, sums >> 16, 0x4975, 0, 0, 0];
        let mut nodes = Nodes::<S, u16, _, 4> {
            simd,
            blocking: super::super::blocking::NoneBlocked,
            fields: node.map(|word| simd.splat(word)),
        };
        (nodes.choose_row() != 0).then(|| {
            [ROWS, UNTRIED].map(|field| {
                let mut lanes = [0; 32];
                nodes.fields[field].store_kept(1, &mut lanes);
                lanes[0]
            })
        })
    }

    #[test]
    fn a_forced_column_comes_first_then_the_tightest_row_and_an_empty_line_ends_the_node() {
        fn check<S: Simd>(simd: S) {
            assert_eq!(choose(simd, &[13, 15]), Some([0x974, 1 << 6]), "only row 4 can fill column 6");
            assert_eq!(choose(simd, &[15]), Some([0x479, 1 << 1 | 1 << 3]), "row 9 has the fewest squares");
            assert_eq!(choose(simd, &[]), Some([0x497, 1 << 1 | 1 << 3 | 1 << 6]), "a tie goes to the first");
            assert_eq!(choose(simd, &[10, 13, 15]), None, "column 6 has no square, though every row has");
            assert_eq!(choose(simd, &[5, 7, 10]), None, "row 4 has no square, though every column has");
        }
        with_each_simd!(check);
    }
}
