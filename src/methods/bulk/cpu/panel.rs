//! The innermost work: a panel, which is a few vectors of one cluster, against the streamed placements that survive it.
//!
//! A table for each two streamed rows holds, for every choice of their two files, the sliced
//! placements that neither queen attacks. The AND of one entry from each table is then the set of
//! sliced placements that fit a streamed one.

use bytemuck::Zeroable;

use super::tree::{Packing, Planes};
use crate::board::members;
use crate::methods::bulk::Quarter;
use crate::simd::Simd;

/// The width of a panel. Twice as much is no faster, since it pushes the pair tables out of the first-level cache.
pub const PANEL_BYTES: usize = 128;
/// An entry for each value of a code's byte. The spare ones shift each table to other cache sets.
pub const PAIRS: usize = 256 + 5;

pub type PairTable<S, const WIDTH: usize> = [[<S as Simd>::Vector; WIDTH]; PAIRS];

/// The streamed quarter's rows, in the order of its codes.
pub struct StreamedRows {
    rows: Vec<Row>,
    /// The set of all files.
    files: u32,
}

struct Row {
    /// The bits of the two diagonals through its file 0.
    diagonal_bits: [u32; 2],
    /// For each file, the planes of its two diagonals, or [`NO_PLANE`].
    planes: [[u8; 2]; 16],
}

/// For a diagonal that misses the sliced family's board.
const NO_PLANE: u8 = u8::MAX;

impl StreamedRows {
    pub fn new(quarter: Quarter, planes: Planes, slides: [i32; 2]) -> Self {
        let row = |row| {
            let diagonal_bits = quarter.diagonal_bits(row);
            let plane = |file: usize, direction: usize| {
                let diagonal =
                    (diagonal_bits[direction] as usize % 32 + file).wrapping_add_signed(slides[direction] as isize);
                if diagonal < planes.side { (direction * planes.side + diagonal) as u8 } else { NO_PLANE }
            };
            Row { diagonal_bits, planes: std::array::from_fn(|file| [plane(file, 0), plane(file, 1)]) }
        };
        Self { rows: quarter.row_order().into_iter().map(row).collect(), files: (1 << quarter.files()) - 1 }
    }

    pub fn pair_tables(&self) -> usize {
        self.rows.len().div_ceil(2).max(1)
    }
}

pub struct Panel<'a, S: Simd> {
    pub simd: S,
    pub packing: Packing,
    pub planes: Planes,
    /// The planes of the panel's vectors.
    pub bits: &'a [S::Vector],
    /// The list of each lane that counts.
    pub lists: &'a [u16],
    /// The diagonals of the whole cluster. No survivor uses one.
    pub shared: u64,
    pub rows: &'a StreamedRows,
    /// Their codes.
    pub survivors: &'a [u64],
    /// Their lists are below this.
    pub width: usize,
}

/// The sliced placements that fit a streamed one.
#[inline(always)]
pub fn fitting<S: Simd, const WIDTH: usize>(simd: S, pairs: &[PairTable<S, WIDTH>], code: u64) -> [S::Vector; WIDTH] {
    let two_files = |index: usize| usize::from((code >> (8 * index)) as u8);
    let mut bits = pairs[0][two_files(0)];
    for (index, table) in pairs.iter().enumerate().skip(1) {
        for (bits, &more) in bits.iter_mut().zip(&table[two_files(index)]) {
            *bits = simd.and(*bits, more);
        }
    }
    bits
}

/// Fills the pair tables, but only for squares that the cluster's shared diagonals leave free.
#[inline(always)]
pub fn tabulate<S: Simd, const WIDTH: usize>(
    panel: &Panel<S>,
    singles: &mut [[[S::Vector; WIDTH]; 16]],
    pairs: &mut [PairTable<S, WIDTH>],
) {
    let [firsts, seconds] = singles.first_chunk_mut().expect("room for two rows");
    for (index, table) in pairs.iter_mut().enumerate() {
        let first_files = tabulate_row(panel, 2 * index, firsts);
        for second in members(tabulate_row(panel, 2 * index + 1, seconds)).map(|file| file as usize % 16) {
            let alive = seconds[second];
            for first in members(first_files).map(|file| file as usize % 16) {
                for vector in 0..WIDTH {
                    table[16 * second + first][vector] = panel.simd.and(firsts[first][vector], alive[vector]);
                }
            }
        }
    }
}

/// Notes the sliced placements that each square of a row leaves alive, and returns the free files.
#[inline(always)]
fn tabulate_row<S: Simd, const WIDTH: usize>(
    panel: &Panel<S>,
    row: usize,
    alive: &mut [[S::Vector; WIDTH]; 16],
) -> u32 {
    let Panel { simd, planes, bits, shared, rows, .. } = *panel;
    let bits: [&[S::Vector]; WIDTH] = std::array::from_fn(|vector| &bits[vector * planes.count()..][..planes.count()]);
    let present = bits.map(|bits| bits[planes.present()]);
    let Some(Row { diagonal_bits: [rising, falling], planes }) = rows.rows.get(row) else {
        // A missing row has file 0 in every code, and attacks nothing.
        alive[0] = present;
        return 1;
    };
    let free = rows.files & !(shared >> rising | shared >> falling) as u32;
    let unused = S::Vector::zeroed();
    for file in members(free).map(|file| file as usize % 16) {
        for vector in 0..WIDTH {
            let [rising, falling] = planes[file].map(|plane| bits[vector].get(usize::from(plane)).unwrap_or(&unused));
            alive[file][vector] = simd.and_not(simd.and_not(present[vector], *rising), *falling);
        }
    }
    free
}
