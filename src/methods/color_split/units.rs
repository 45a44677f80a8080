//! The numbering of units. It is part of the checkpoint format, and can never change.
//!
//! A unit is the row sets of one class that agree outside a window of rows just below the chunk's.
//! They are a tile of (even rows, odd rows), so they share their families. Units are numbered by
//! class, then by their fixed rows as a number. Even and odd rows alternate in that number, so the
//! tiles follow a Z-order curve, which suits a cache of any size.

use super::piece::Piece;
use super::row_set::{CHUNK_ROWS, RowSet, orbit};
use crate::board::Size;
use crate::methods::bulk::{Pattern, subsets};

#[derive(Debug)]
pub struct Numbering {
    size: Size,
    window: u32,
    /// The class, and the white rows outside the window.
    tiles: Vec<(u32, u32)>,
}

impl Numbering {
    pub fn new(size: Size) -> Self {
        let window = window(size);
        let may_be_smallest = |&white: &u32| {
            // No image exceeds the union of the images of the emptiest and the fullest set.
            orbit(size, white).into_iter().zip(orbit(size, white | window)).all(|(one, other)| white <= one | other)
        };
        let patterns: Vec<u32> = subsets(size.all_lines() & !window).filter(may_be_smallest).collect();
        let has_row_sets = |&(odd_count, white): &(u32, u32)| {
            let piece = Piece::new(size, Pattern { white, open: window }, odd_count);
            piece.row_choices() > 0 && piece.row_sets().next().is_some()
        };
        let tiles = (0..=size.get() / 2).flat_map(|odd_count| patterns.iter().map(move |&white| (odd_count, white)));
        Self { size, window, tiles: tiles.filter(has_row_sets).collect() }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The number of the unit that has this row set.
    pub fn holding(&self, row_set: RowSet) -> u32 {
        let tile = (row_set.odd_count(), row_set.rows() & !self.window);
        self.tiles.binary_search(&tile).expect("every row set is in a unit") as u32
    }

    pub fn count(&self) -> u32 {
        self.tiles.len() as u32
    }

    pub fn piece(&self, unit: u32) -> Piece {
        let (odd_count, white) = self.tiles[unit as usize];
        Piece::new(self.size, Pattern { white, open: self.window }, odd_count)
    }
}

/// A wider window shares families better, and a narrower one gives more and shorter units.
fn window(size: Size) -> u32 {
    let below_chunk = size.get().saturating_sub(CHUNK_ROWS);
    let width = match size.get() {
        ..=20 => below_chunk.min(6),
        21..=24 => 8,
        25..=28 => 10,
        n => n - 18,
    };
    ((1 << width) - 1) << (below_chunk - width)
}
