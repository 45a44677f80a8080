//! One level of the search: the nodes that have the same number of open rows, and the step that
//! places a queen in many of them at once. Equal row counts make that step free of branches.

use crate::simd::{Simd, U32s};

/// Nodes advanced together. More spreads the cost of a call; fewer keeps the busy levels in cache.
pub const BATCH: usize = 128;
/// A level is swept once it has a batch, and a sweep adds at most a batch; then one vector of slack.
const CAPACITY: usize = 2 * BATCH + 16;

/// The fields of a node. The first two diagonals and row words serve the one-word layout.
pub const CANDIDATES: usize = 0;
pub const CLOSED_COLUMNS: usize = 1;
pub const DIAGONALS: usize = 2;
/// The row being filled, then the other open rows, packed as [`row_offset`] says.
pub const ROWS: usize = 6;
pub const FIELDS: usize = 9;

/// The width of a row's field: one word holds 16 rows, and two words (`wide`) hold 32.
pub const fn row_bits(wide: bool) -> u32 {
    if wide { 5 } else { 4 }
}

/// The bit at which the `index`-th row starts, counting through words that it never straddles.
#[inline(always)]
pub const fn row_offset(row_bits: u32, index: u32) -> u32 {
    let per_word = 32 / row_bits;
    index / per_word * 32 + index % per_word * row_bits
}

#[repr(align(64))]
pub struct Level {
    fields: [[u32; CAPACITY]; FIELDS],
    pub len: usize,
}

impl Level {
    pub fn new() -> Self {
        Self { fields: [[0; CAPACITY]; FIELDS], len: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, node: [u32; FIELDS]) {
        for (field, value) in self.fields.iter_mut().zip(node) {
            field[self.len] = value;
        }
        self.len += 1;
    }
}

/// The constants of one layout (`WIDE` is two words) at one level (`LEFT` open rows).
#[derive(Clone, Copy)]
pub struct Sweep<S, const WIDE: bool, const LEFT: u32>(pub S);

type Node<S> = [<S as Simd>::U32s; FIELDS];

impl<S: Simd, const WIDE: bool, const LEFT: u32> Sweep<S, WIDE, LEFT> {
    const ROW_BITS: u32 = row_bits(WIDE);
    const ROW_MASK: u32 = (1 << Self::ROW_BITS) - 1;
    const DIAGONAL_WORDS: usize = if WIDE { 4 } else { 2 };

    const fn row_words(rows: u32) -> usize {
        rows.div_ceil(32 / Self::ROW_BITS) as usize
    }

    const fn is_used(field: usize, rows: u32) -> bool {
        field < DIAGONALS + Self::DIAGONAL_WORDS || field >= ROWS && field < ROWS + Self::row_words(rows)
    }

    /// Tries one candidate in each of the last `count` nodes of `level`. Those with more candidates
    /// stay, and live children go to `below`. Returns the boards completed, if two rows were open.
    #[inline(always)]
    pub fn run(self, level: &mut Level, below: &mut Level, count: usize) -> u64 {
        let end = level.len;
        // A last, partial vector is filled with nodes that have nothing to try.
        level.fields[CANDIDATES][end..][..S::U32s::LANES].fill(0);
        let (mut kept, mut born, mut solutions) = (end - count, below.len, 0);
        let mut start = kept;
        while start < end {
            let mut node = [self.0.splat(0); FIELDS];
            for (field, words) in node.iter_mut().enumerate() {
                if Self::is_used(field, LEFT) {
                    *words = self.0.load(&level.fields[field][start..]);
                }
            }
            let queen = node[CANDIDATES] & (self.0.splat(0) - node[CANDIDATES]);
            node[CANDIDATES] = node[CANDIDATES] ^ queen;
            Self::store(&node, node[CANDIDATES].nonzero(), LEFT, level, &mut kept);

            self.place(&mut node, queen);
            self.choose_row(&mut node);
            let alive = node[CANDIDATES].nonzero() & queen.nonzero();
            if LEFT == 2 {
                solutions += u64::from(alive.count_ones());
            } else {
                Self::store(&node, alive, LEFT - 1, below, &mut born);
            }
            start += S::U32s::LANES;
        }
        (level.len, below.len) = (kept, born);
        solutions
    }

    #[inline(always)]
    fn store(node: &Node<S>, keep: u32, rows: u32, level: &mut Level, len: &mut usize) {
        for (field, words) in node.iter().enumerate() {
            if Self::is_used(field, rows) {
                words.store_kept(keep, &mut level.fields[field][*len..]);
            }
        }
        *len += keep.count_ones() as usize;
    }

    /// Twin of `with_queen` in the shaders.
    #[inline(always)]
    fn place(self, node: &mut Node<S>, queen: S::U32s) {
        let near = node[ROWS] & self.0.splat(Self::ROW_MASK);
        let far = near ^ self.0.splat(Self::ROW_MASK);
        let marks = if WIDE {
            [queen.shift_left(far), queen.shift_right(near), queen.shift_left(near), queen.shift_right(far)]
        } else {
            [queen.shift_right(near), queen.shift_right(far), queen, queen]
        };
        node[CLOSED_COLUMNS] = node[CLOSED_COLUMNS] | queen;
        for word in 0..Self::DIAGONAL_WORDS {
            node[DIAGONALS + word] = node[DIAGONALS + word] | marks[word];
        }
    }

    /// Twin of `blocked_squares` in the shader.
    #[inline(always)]
    fn blocked_squares(self, node: &Node<S>, near: S::U32s) -> S::U32s {
        let far = near ^ self.0.splat(Self::ROW_MASK);
        let used = &node[DIAGONALS..ROWS];
        let attacked = if WIDE {
            used[0].shift_right(far) | used[1].shift_left(near) | used[2].shift_right(near) | used[3].shift_left(far)
        } else {
            used[0].shift_left(near) | used[1].shift_left(far)
        };
        node[CLOSED_COLUMNS] | attacked
    }

    /// The blocked squares of the row at an offset in the row words.
    #[inline(always)]
    fn blocked_at(self, node: &Node<S>, offset: u32) -> S::U32s {
        let rows = node[ROWS + offset as usize / 32].shift_right(self.0.splat(offset % 32));
        self.blocked_squares(node, rows & self.0.splat(Self::ROW_MASK))
    }

    /// Moves the open row with the fewest free squares to the front, over the one just filled.
    #[inline(always)]
    fn choose_row(self, node: &mut Node<S>) {
        let simd = self.0;
        let (row_mask, ones) = (simd.splat(Self::ROW_MASK), simd.splat(u32::MAX));
        let mut best = simd.splat(0);
        // A rank is 256 for each blocked square, of which there is always one, less the row's offset.
        macro_rules! rank_rows {
            ($($index:literal)+) => {$(
                let [offset, next] = const { [row_offset(Self::ROW_BITS, $index), row_offset(Self::ROW_BITS, $index + 1)] };
                if $index + 1 < LEFT {
                    let (one, other) = (self.blocked_at(node, offset), self.blocked_at(node, next));
                    let [one, other] =
                        if WIDE { [one.ones_times_256(), other.ones_times_256()] } else { one.half_full_ones(other) };
                    best = best.max(one - simd.splat(offset)).max(other - simd.splat(next));
                } else if $index < LEFT {
                    best = best.max(self.blocked_at(node, offset).ones_times_256() - simd.splat(offset));
                }
            )+};
        }
        // Two rows at a time, and written out, because the compiler gives up unrolling a loop this long.
        rank_rows!(1 3 5 7 9 11 13);
        let offset = if LEFT == 2 { simd.splat(Self::ROW_BITS) } else { (simd.splat(0) - best) & simd.splat(255) };

        let words = Self::row_words(LEFT);
        let mut row = simd.splat(0);
        for word in 0..words {
            let first_bit = simd.splat(32 * word as u32);
            let rows = node[ROWS + word];
            row = row | rows.shift_right(offset - first_bit);
            let mut moved = rows.shift_right(simd.splat(Self::ROW_BITS));
            if word + 1 < words {
                let last_field = row_offset(Self::ROW_BITS, 32 / Self::ROW_BITS - 1);
                moved = moved | (node[ROWS + word + 1] & row_mask).shift_left(simd.splat(last_field));
            }
            let from_chosen_on = ones.shift_left(offset.max(first_bit) - first_bit);
            node[ROWS + word] = rows ^ ((rows ^ moved) & from_chosen_on);
        }
        row = row & row_mask;
        node[ROWS] = (node[ROWS] & (row_mask ^ ones)) | row;
        node[CANDIDATES] = self.blocked_squares(node, row) ^ ones;
    }
}
