//! The innermost work: a few vectors of one cluster against the streamed placements that survive it.
//!
//! A table for each two streamed rows holds, for every choice of their two files, the sliced
//! placements that neither queen attacks. The AND of one entry from each table is then the set of
//! sliced placements that fit a streamed one.

use bytemuck::Zeroable;

use super::dense::{Count, Flush};
use super::family::MAX_ROWS;
use super::sliced::{Packing, Planes};
use super::sparse::Scatter;
use super::table::{BATCH, Table};
use crate::methods::bulk::lines::members;
use crate::simd::{Kernel, Simd};

/// The width of a tile. More would push the pair tables out of the first-level cache.
pub const TILE_BYTES: usize = 128;
/// An entry for each value of a code's byte. The spare ones shift each table to other cache sets.
const PAIRS: usize = 256 + 5;

pub type PairTable<S, const WIDTH: usize> = [[<S as Simd>::Vector; WIDTH]; PAIRS];

/// The streamed quarter's rows, in the order of its codes.
pub struct Rows {
    /// The bits of the two diagonals through each row's file 0.
    pub diagonal_bits: Vec<[u32; 2]>,
    /// The set of all files.
    pub files: u32,
}

/// Memory that tiles reuse.
pub struct Workspace<S: Simd> {
    /// For the two rows of a table and each file, the sliced placements that its queen leaves alive.
    singles: Vec<S::Vector>,
    pairs: Vec<S::Vector>,
    /// For each streamed list, a byte of hits per lane. Zero between tiles.
    counts: Vec<S::Vector>,
}

impl<S: Simd> Workspace<S> {
    pub fn new() -> Self {
        let vectors = |entries| vec![S::Vector::zeroed(); entries * TILE_BYTES / S::BYTES];
        Self { singles: vectors(2 * 16), pairs: vectors(MAX_ROWS / 2 * PAIRS), counts: vectors(BATCH) }
    }
}

pub struct Tile<'a, S: Simd> {
    pub simd: S,
    pub packing: Packing,
    pub planes: Planes,
    /// The planes of the tile's vectors.
    pub bits: &'a [S::Vector],
    /// The list of each lane that counts.
    pub lists: &'a [u16],
    /// The diagonals of the whole cluster. No survivor uses one.
    pub shared: u64,
    pub rows: &'a Rows,
    /// Their codes.
    pub survivors: &'a [u64],
}

impl<S: Simd> Tile<'_, S> {
    /// Adds the number of disjoint pairs to each cell.
    pub fn add_to(&self, table: &mut Table, workspace: &mut Workspace<S>) {
        // The constant conditions keep widths beyond a tile from being compiled.
        match self.bits.len() / self.planes.count() {
            1 => self.add_vectors::<1>(table, workspace),
            2 => self.add_vectors::<2>(table, workspace),
            3 if const { 3 * S::BYTES <= TILE_BYTES } => self.add_vectors::<3>(table, workspace),
            4 if const { 4 * S::BYTES <= TILE_BYTES } => self.add_vectors::<4>(table, workspace),
            width => unreachable!("a tile of {width} vectors"),
        }
    }

    fn add_vectors<const WIDTH: usize>(&self, table: &mut Table, workspace: &mut Workspace<S>) {
        let singles = workspace.singles.as_chunks_mut::<WIDTH>().0.as_chunks_mut().0;
        let pairs = workspace.pairs.as_chunks_mut::<WIDTH>().0.as_chunks_mut().0;
        let pairs = &mut pairs[..self.rows.diagonal_bits.len().div_ceil(2).max(1)];
        self.simd.run(Tabulate { tile: self, singles, pairs });
        let counts = workspace.counts.as_chunks_mut::<WIDTH>().0.first_chunk_mut().expect("room for a batch");
        match pairs.len() {
            1 => self.add_hits::<WIDTH, 1>(pairs, counts, table),
            2 => self.add_hits::<WIDTH, 2>(pairs, counts, table),
            3 => self.add_hits::<WIDTH, 3>(pairs, counts, table),
            4 => self.add_hits::<WIDTH, 4>(pairs, counts, table),
            5 => self.add_hits::<WIDTH, 5>(pairs, counts, table),
            _ => self.add_hits::<WIDTH, 6>(pairs, counts, table),
        }
    }

    fn add_hits<const WIDTH: usize, const TABLES: usize>(
        &self,
        pairs: &[PairTable<S, WIDTH>],
        counts: &mut [[S::Vector; WIDTH]; BATCH],
        table: &mut Table,
    ) {
        let Self { simd, survivors, lists, .. } = *self;
        let pairs: &[_; TABLES] = pairs.try_into().expect("a table for each two rows");
        match self.packing {
            Packing::Dense => {
                simd.run(Count { simd, pairs, survivors, counts });
                simd.run(Flush { tile: self, pairs, counts, table });
            }
            Packing::Sparse => simd.run(Scatter { simd, pairs, survivors, lists, table }),
        }
    }
}

/// Byte `index` of a code. Reading it from memory takes fewer instructions than shifting.
#[inline(always)]
fn code_byte(code: &u64, index: usize) -> usize {
    bytemuck::bytes_of(code)[if cfg!(target_endian = "little") { index } else { 7 - index }].into()
}

/// The place of a code's list in its batch. Batches start at multiples of their length.
#[inline(always)]
pub fn place_in_batch(code: &u64) -> usize {
    code_byte(code, MAX_ROWS / 2)
}

/// The sliced placements that fit a streamed one.
#[inline(always)]
pub fn fitting<S: Simd, const WIDTH: usize>(simd: S, pairs: &[PairTable<S, WIDTH>], code: &u64) -> [S::Vector; WIDTH] {
    let mut bits = pairs[0][code_byte(code, 0)];
    for (index, table) in pairs.iter().enumerate().skip(1) {
        for (bits, &more) in bits.iter_mut().zip(&table[code_byte(code, index)]) {
            *bits = simd.and(*bits, more);
        }
    }
    bits
}

/// Fills the pair tables, but only for squares that the cluster's shared diagonals leave free.
struct Tabulate<'a, S: Simd, const WIDTH: usize> {
    tile: &'a Tile<'a, S>,
    singles: &'a mut [[[S::Vector; WIDTH]; 16]],
    pairs: &'a mut [PairTable<S, WIDTH>],
}

impl<S: Simd, const WIDTH: usize> Kernel for Tabulate<'_, S, WIDTH> {
    type Output = ();

    #[inline(always)]
    fn run(self) {
        let Self { tile, singles, pairs } = self;
        let [firsts, seconds] = singles.first_chunk_mut().expect("room for two rows");
        for (index, table) in pairs.iter_mut().enumerate() {
            let first_files = tabulate_row(tile, 2 * index, firsts);
            for second in members(tabulate_row(tile, 2 * index + 1, seconds)).map(|file| file as usize % 16) {
                let alive = seconds[second];
                for first in members(first_files).map(|file| file as usize % 16) {
                    for vector in 0..WIDTH {
                        table[16 * second + first][vector] = tile.simd.and(firsts[first][vector], alive[vector]);
                    }
                }
            }
        }
    }
}

/// Notes the sliced placements that each square of a row leaves alive, and returns the free files.
#[inline(always)]
fn tabulate_row<S: Simd, const WIDTH: usize>(tile: &Tile<S>, row: usize, alive: &mut [[S::Vector; WIDTH]; 16]) -> u32 {
    let Tile { simd, planes, bits, shared, rows, .. } = *tile;
    let bits: [&[S::Vector]; WIDTH] = std::array::from_fn(|vector| &bits[vector * planes.count()..][..planes.count()]);
    let present = bits.map(|bits| bits[planes.present()]);
    let Some(&[rising, falling]) = rows.diagonal_bits.get(row) else {
        // A missing row has file 0 in every code, and attacks nothing.
        alive[0] = present;
        return 1;
    };
    let free = rows.files & !(shared >> rising | shared >> falling) as u32;
    let first_planes = [planes.diagonal(rising), planes.diagonal(falling)];
    for file in members(free) {
        let [rising, falling] = first_planes.map(|plane| plane + file as usize);
        for vector in 0..WIDTH {
            let unattacked = simd.and_not(present[vector], bits[vector][rising]);
            alive[file as usize % 16][vector] = simd.and_not(unattacked, bits[vector][falling]);
        }
    }
    free
}
