//! A node's open rows, as a list of their numbers packed into a few words.
//!
//! Entry 0 is the chosen row. The others run from the center of the board outwards, which is how ties are broken.
//! Entries start at the low end of word 0. A 16-bit word holds four of 4 bits, and a 32-bit word six of 5 bits, with
//! its top 2 bits zero. An entry's *offset* is its first bit, counting through the words. So in 16-bit words the list
//! 5, 7, 9, 4, 12 is `[0x4975, 0x000c]`, where row 9 has offset 8 and row 12 has offset 16.

use crate::board::Size;
use crate::methods::carry_chain::item::MAX_KERNEL_ROWS;
use crate::simd::{Lane, Lanes, Simd};

/// The open rows of the largest item, and the dummy that it arrives with.
pub const MAX_LISTED: u32 = MAX_KERNEL_ROWS + 1;
pub const ROW_LIST_WORDS: usize = words::<u16>(MAX_LISTED);

const fn entry_bits<L: Lane>() -> u32 {
    L::BITS.ilog2()
}

const fn entries_per_word<L: Lane>() -> u32 {
    L::BITS / entry_bits::<L>()
}

#[inline(always)]
pub const fn words<L: Lane>(entries: u32) -> usize {
    entries.div_ceil(entries_per_word::<L>()) as usize
}

/// Always below 128.
#[inline(always)]
pub const fn offset<L: Lane>(entry: u32) -> u32 {
    entry / entries_per_word::<L>() * L::BITS + entry % entries_per_word::<L>() * entry_bits::<L>()
}

/// A row in the low bits, with the later entries of its word left above it.
#[inline(always)]
pub fn get<L: Lane, V: Lanes<L>>(list: &[V], entry: u32) -> V {
    let offset = offset::<L>(entry);
    list[(offset / L::BITS) as usize].shift_right(offset % L::BITS)
}

/// Moves the row whose offset is in the low 7 bits of `chosen` over entry 0, and closes the gap that it leaves.
/// With offset 8, the list 5, 7, 9, 4, 12 becomes 9, 7, 4, 12. Returns the row as [`get`] does.
#[inline(always)]
pub fn move_to_front<S: Simd, L: Lane>(simd: S, list: &mut [S::Lanes<L>], chosen: S::Lanes<L>) -> S::Lanes<L> {
    let (zero, ones, first_entry) = (simd.splat(0), simd.splat(u32::MAX), simd.splat(L::BITS - 1));
    let start_of_its_word = chosen & simd.splat(128 - L::BITS);
    let from_it_on = Lanes::funnel_left([zero, ones], chosen);
    // `here` is all ones in the lanes whose row is in this word, and `passed` in those where it was in an earlier one.
    let (mut its_word, mut passed) = (zero, zero);
    for index in 0..list.len() {
        let word = list[index];
        let mut one_entry_down = word.shift_right(entry_bits::<L>());
        let mut here = passed ^ ones;
        if let Some(&next) = list.get(index + 1) {
            one_entry_down = one_entry_down | (next & first_entry).shift_left(offset::<L>(entries_per_word::<L>() - 1));
            here = start_of_its_word.equals(simd.splat(L::BITS * index as u32));
        }
        list[index] = with_bits(word, passed | (here & from_it_on), one_entry_down);
        (its_word, passed) = (its_word | (word & here), passed | here);
    }
    let row = Lanes::funnel_right([its_word, zero], chosen);
    list[0] = with_bits(list[0], first_entry, row);
    row
}

/// `word`, with the bits under `mask` taken from `other`.
#[inline(always)]
fn with_bits<L: Lane, V: Lanes<L>>(word: V, mask: V, other: V) -> V {
    word ^ ((word ^ other) & mask)
}

/// Packing costs as much as many search steps, and a small board has few sets of rows.
const REMEMBERED_BITS: u32 = 12;

type RowList<L> = [L; ROW_LIST_WORDS];

/// Turns sets of rows into lists.
pub struct RowPacker<L> {
    /// The board's row that nodes call row 0.
    margin: u32,
    center_outwards: Vec<u32>,
    /// Sets of rows with their lists, by a hash. The empty set packs to zeros.
    remembered: Box<[(u32, RowList<L>); 1 << REMEMBERED_BITS]>,
}

impl<L: Lane> RowPacker<L> {
    pub fn new(size: Size, margin: u32) -> Self {
        let center_outwards = size.center_first(size.all_lines());
        Self { margin, center_outwards, remembered: Box::new([(0, [L::zeroed(); _]); _]) }
    }

    /// Entry 0 is the dummy of a node that has no row chosen yet.
    #[inline(always)]
    pub fn pack(&mut self, rows: u32) -> RowList<L> {
        let place = (rows.wrapping_mul(0x9e37_79b9) >> (32 - REMEMBERED_BITS)) as usize;
        if self.remembered[place].0 != rows {
            self.remembered[place] = (rows, self.pack_anew(rows));
        }
        self.remembered[place].1
    }

    #[cold]
    fn pack_anew(&self, rows: u32) -> RowList<L> {
        let mut words = [0; _];
        for (&row, entry) in self.center_outwards.iter().filter(|&row| rows >> row & 1 == 1).zip(1..) {
            let offset = offset::<L>(entry);
            words[(offset / L::BITS) as usize] |= (row - self.margin) << (offset % L::BITS);
        }
        words.map(L::truncate)
    }
}
