//! The rows that a search on the GPU fills, and the order in which it does.

use bytemuck::{Pod, Zeroable};

use crate::methods::bulk::quarter::Color;
use crate::methods::bulk::restriction::Pins;

/// Twin of `Route` in `shaders/bulk.wgsl`, which spells out its bits.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Route {
    pub gaps: [u32; 2],
    pub start: u32,
    pub rows: u32,
}

impl Route {
    /// The spread bound leaves no quarter more rows.
    pub const MOST_ROWS: usize = 12;

    /// Through these rows of the board, which have one parity. `diagonal_bits` gives the rising and the falling
    /// diagonal through file 0 of a row.
    ///
    /// Rows 6, 10 and 2 are two rows of their parity down, and then four up. So the gaps are 2 and -4 = 28, and
    /// `gaps[0]` is `28 << 5 | 2`.
    pub fn new(rows: &[u32], diagonal_bits: impl Fn(u32) -> [u32; 2], pinned_files: u32) -> Self {
        assert!(rows.len() <= Self::MOST_ROWS, "a search of {} rows", rows.len());
        let mut gaps = [0; 2];
        // The pipeline shifts each gap out as it uses it, so a word's first gap is its lowest.
        for (from_last, pair) in rows.windows(2).rev().enumerate() {
            let word = &mut gaps[from_last / 6];
            *word = *word << 5 | (pair[1] / 2).wrapping_sub(pair[0] / 2) & 31;
        }
        let [rising, falling] = rows.first().map_or([0, 0], |&row| diagonal_bits(row).map(|bit| bit % 32));
        let topmost = rows.iter().min().map_or(0, |row| row / 2);
        let set = rows.iter().fold(0, |set, row| set | 1 << (row / 2 - topmost));
        Self { gaps, start: rising | falling << 8 | pinned_files << 16, rows: set | (rows.len() as u32) << 16 }
    }
}

/// One color's pinned queens on the even columns, as (row, file). A route leaves their rows out.
pub fn even_pins(pins: &Pins, color: Color) -> impl Iterator<Item = (u32, u32)> {
    let is_its_own = move |&(row, column): &(u32, u32)| column.is_multiple_of(2) && row % 2 == color as u32;
    pins.squares().filter(is_its_own).map(|(row, column)| (row, column / 2))
}

pub fn has_even_pins(pins: &Pins) -> bool {
    pins.squares().any(|(_, column)| column.is_multiple_of(2))
}
