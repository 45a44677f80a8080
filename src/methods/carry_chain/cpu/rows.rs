//! Packs a node's open rows into its row words, from the center outwards, which is how ties are broken.

use super::level::{row_bits, row_offset};
use crate::board::Size;
use crate::methods::carry_chain::layout::Layout;

/// Packing costs as much as several search steps, and a small board has few sets of rows.
const REMEMBERED_BITS: u32 = 12;

pub struct RowPacker {
    layout: Layout,
    center_outwards: Vec<u32>,
    /// Sets of rows with their words, by a hash. The empty set packs to zeros.
    remembered: Box<[(u32, [u32; 3]); 1 << REMEMBERED_BITS]>,
}

impl RowPacker {
    pub fn new(size: Size, layout: Layout) -> Self {
        let mut center_outwards: Vec<u32> = (0..size.get()).collect();
        center_outwards.sort_by_key(|&row| size.off_center(row));
        Self { layout, center_outwards, remembered: Box::new([(0, [0; 3]); _]) }
    }

    /// Leaves the first field, that of the row being filled, at zero.
    #[inline(always)]
    pub fn pack(&mut self, rows: u32) -> [u32; 3] {
        let place = (rows.wrapping_mul(0x9e37_79b9) >> (32 - REMEMBERED_BITS)) as usize;
        if self.remembered[place].0 != rows {
            self.remembered[place] = (rows, self.pack_anew(rows));
        }
        self.remembered[place].1
    }

    #[cold]
    fn pack_anew(&self, rows: u32) -> [u32; 3] {
        let row_bits = row_bits(self.layout == Layout::TwoWords);
        let mut words = [0; 3];
        for (&row, index) in self.center_outwards.iter().filter(|&row| rows >> row & 1 == 1).zip(1..) {
            let offset = row_offset(row_bits, index);
            words[offset as usize / 32] |= self.layout.row(row) << (offset % 32);
        }
        words
    }
}
