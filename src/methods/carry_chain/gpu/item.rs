//! Packs a position for the shader, with its rows in the order that the search should prefer.

use crate::board::{Position, Size, members};
use crate::methods::carry_chain::layout::Layout;

/// The rows that a node holds: the one being filled, and the five that the shader scans.
const WINDOW_ROWS: usize = 6;
const ROW_BITS: usize = 5;
/// Where the item's last row waits. `shaders/carry_chain_window.wgsl` has a table of all the places.
const FIRST_LATER_BIT: usize = 2;

/// Twin of `PackedItem` in `shaders/carry_chain.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct PackedItem {
    pub diagonals: [u32; 4],
    pub closed_columns: u32,
    /// The first six rows, five bits each, the first in the lowest.
    pub window: u32,
    /// The other rows, five bits each, from the last at bit 2 upwards.
    pub later_rows: u32,
    /// Bits 0 to 9 continue `later_rows`, 12 to 15 are the weight, and 16 to 31 the report slot.
    pub tag: u32,
}

impl PackedItem {
    /// Takes 1 to 14 open rows. `None` if one of them has no free square, and so no completion.
    pub fn new(size: Size, layout: Layout, position: &Position, weight: u32) -> Option<Self> {
        // A key is a row's looseness, and then the row in the low five bits.
        let mut keys = [i16::MAX; 16];
        let count = position.rows_left() as usize;
        for (key, row) in keys.iter_mut().zip(members(position.open_rows)) {
            let free = std::num::NonZeroU32::new(position.free_squares(row))?.count_ones().get();
            // Of the mixes of free squares and distance from the center, this took the fewest steps.
            *key = ((4 * free + size.off_center(row)) << 5 | layout.row(row)) as i16;
        }

        // Counting the smaller keys vectorizes, where a sort would mispredict its branches. With no known length, the
        // loop itself stays scalar, and each pass is one vector of all the keys.
        let mut places = [0u16; 16];
        for &other in keys.iter().take_while(|&&key| key < i16::MAX) {
            places = std::array::from_fn(|index| places[index] + u16::from(other < keys[index]));
        }
        let mut rows = [0; 16];
        for (&key, &place) in keys[..count].iter().zip(&places) {
            rows[usize::from(place) % 16] = key as u8 & 31;
        }
        let append = |list: u64, &row: &u8| list << ROW_BITS | u64::from(row);
        let window = rows[..WINDOW_ROWS].iter().rev().fold(0, append) as u32;
        let later_rows = rows[WINDOW_ROWS..count.max(WINDOW_ROWS)].iter().fold(0, append) << FIRST_LATER_BIT;
        Some(Self {
            diagonals: layout.diagonals(position),
            closed_columns: !layout.columns(position.open_columns),
            window,
            later_rows: later_rows as u32,
            tag: (later_rows >> 32) as u32 | weight << 12,
        })
    }

    pub fn assign_slot(&mut self, slot: u16) {
        self.tag |= u32::from(slot) << 16;
    }
}
