//! The innermost work: a few vectors of one cluster against the streamed placements that survive it.

use bytemuck::{Zeroable, cast_slice};

use super::family::MAX_ROWS;
use super::simd::{Kernel, Simd};
use super::sliced::Planes;
use super::table::{BATCH, STRIP, Table};
use crate::color_split::lines::members;

/// The lanes of a tile. More would push the pair tables out of the first-level cache.
pub const TILE_LANES: usize = 128;
/// Two rows have this many pairs of files, one for each value of a code's byte.
const PAIRS: usize = 256;

/// The streamed quarter's rows, in the order of its codes.
pub struct Rows {
    /// Each row's [`Quarter::diagonal_bits`](crate::color_split::quarter::Quarter::diagonal_bits).
    pub diagonal_bits: Vec<[u32; 2]>,
    /// The set of all files.
    pub files: u32,
}

/// Memory that tiles reuse.
pub struct Workspace<S: Simd> {
    /// For each two rows and their two files, the sliced placements that neither queen attacks.
    pairs: Vec<S::Vector>,
    /// For each streamed list, a byte of hits per lane. Zero between tiles.
    counts: Vec<S::Vector>,
}

impl<S: Simd> Workspace<S> {
    pub fn new() -> Self {
        let vectors = |entries| vec![S::Vector::zeroed(); entries * TILE_LANES / S::LANES];
        Self { pairs: vectors(MAX_ROWS / 2 * PAIRS), counts: vectors(BATCH) }
    }
}

pub struct Tile<'a, S: Simd> {
    pub simd: S,
    pub planes: Planes,
    /// The planes of the tile's vectors.
    pub bits: &'a [S::Vector],
    /// The list of each lane that counts.
    pub lists: &'a [u16],
    /// The diagonals of the whole cluster. No survivor uses one.
    pub shared: u64,
    pub rows: &'a Rows,
    pub survivors: &'a [u64],
}

impl<S: Simd> Tile<'_, S> {
    /// Adds the number of disjoint pairs to each cell.
    pub fn add_to(&self, table: &mut Table, workspace: &mut Workspace<S>) {
        match self.lists.len().div_ceil(S::LANES) {
            1 => self.add_vectors::<1>(table, workspace),
            2 => self.add_vectors::<2>(table, workspace),
            3 => self.add_vectors::<3>(table, workspace),
            _ => self.add_vectors::<4>(table, workspace),
        }
    }

    fn add_vectors<const WIDTH: usize>(&self, table: &mut Table, workspace: &mut Workspace<S>) {
        let Self { simd, survivors, .. } = *self;
        let pairs = workspace.pairs.as_chunks_mut::<WIDTH>().0.as_chunks_mut::<PAIRS>().0;
        let pairs = &mut pairs[..self.rows.diagonal_bits.len().div_ceil(2).max(1)];
        let counts = workspace.counts.as_chunks_mut::<WIDTH>().0.first_chunk_mut().expect("room for a batch");
        simd.run(Tabulate { tile: self, pairs });
        match pairs.len() {
            1 => simd.run(Count::<S, WIDTH, 1> { simd, pairs, survivors, counts }),
            2 => simd.run(Count::<S, WIDTH, 2> { simd, pairs, survivors, counts }),
            3 => simd.run(Count::<S, WIDTH, 3> { simd, pairs, survivors, counts }),
            4 => simd.run(Count::<S, WIDTH, 4> { simd, pairs, survivors, counts }),
            5 => simd.run(Count::<S, WIDTH, 5> { simd, pairs, survivors, counts }),
            _ => simd.run(Count::<S, WIDTH, 6> { simd, pairs, survivors, counts }),
        }
        simd.run(Flush { tile: self, pairs, counts, table });
    }
}

type PairTable<S, const WIDTH: usize> = [[<S as Simd>::Vector; WIDTH]; PAIRS];
type Counts<S, const WIDTH: usize> = [[<S as Simd>::Vector; WIDTH]; BATCH];

/// A code's place in its batch. Batches start at multiples of their length.
#[inline(always)]
fn place_in_batch(code: u64) -> usize {
    usize::from(code.to_le_bytes()[MAX_ROWS / 2])
}

/// Fills the pair tables, but only for squares that the cluster's shared diagonals leave free.
struct Tabulate<'a, S: Simd, const WIDTH: usize> {
    tile: &'a Tile<'a, S>,
    pairs: &'a mut [PairTable<S, WIDTH>],
}

impl<S: Simd, const WIDTH: usize> Kernel for Tabulate<'_, S, WIDTH> {
    type Output = ();

    #[inline(always)]
    fn run(self) {
        let Tile { simd, planes, bits, shared, rows, .. } = *self.tile;
        let mut unattacked = [[[S::Vector::zeroed(); WIDTH]; 16]; 2];
        for (index, table) in self.pairs.iter_mut().enumerate() {
            let mut free = [0; 2];
            for half in 0..2 {
                // A missing row has file 0 in every code, and attacks nothing.
                let row = rows.diagonal_bits.get(2 * index + half);
                free[half] =
                    row.map_or(1, |[rising, falling]| rows.files & !(shared >> rising | shared >> falling) as u32);
                for file in members(free[half]) {
                    for (vector, out) in unattacked[half][file as usize % 16].iter_mut().enumerate() {
                        let bits = &bits[vector * planes.count()..];
                        *out = bits[planes.present()];
                        if let Some(&[rising, falling]) = row {
                            *out = simd.and_not(*out, bits[planes.diagonal(rising) + file as usize]);
                            *out = simd.and_not(*out, bits[planes.diagonal(falling) + file as usize]);
                        }
                    }
                }
            }
            for second in members(free[1]).map(|file| file as usize % 16) {
                let other = unattacked[1][second];
                for first in members(free[0]).map(|file| file as usize % 16) {
                    for vector in 0..WIDTH {
                        table[16 * second + first][vector] = simd.and(unattacked[0][first][vector], other[vector]);
                    }
                }
            }
        }
    }
}

/// Counts, for each survivor and lane, the sliced placements that it does not attack.
struct Count<'a, S: Simd, const WIDTH: usize, const TABLES: usize> {
    simd: S,
    pairs: &'a [PairTable<S, WIDTH>],
    survivors: &'a [u64],
    counts: &'a mut Counts<S, WIDTH>,
}

impl<S: Simd, const WIDTH: usize, const TABLES: usize> Kernel for Count<'_, S, WIDTH, TABLES> {
    type Output = ();

    #[inline(always)]
    fn run(self) {
        let Self { simd, pairs, survivors, counts } = self;
        let pairs = &pairs[..TABLES];
        for &code in survivors {
            let fitting = fitting(simd, pairs, code);
            for (count, bits) in counts[place_in_batch(code)].iter_mut().zip(fitting) {
                *count = simd.add_ones(*count, bits);
            }
        }
    }
}

/// The sliced placements that fit a streamed one.
#[inline(always)]
fn fitting<S: Simd, const WIDTH: usize>(simd: S, pairs: &[PairTable<S, WIDTH>], code: u64) -> [S::Vector; WIDTH] {
    let files = code.to_le_bytes();
    let mut bits = pairs[0][usize::from(files[0])];
    for index in 1..pairs.len() {
        for (bits, &more) in bits.iter_mut().zip(&pairs[index][usize::from(files[index])]) {
            *bits = simd.and(*bits, more);
        }
    }
    bits
}

/// Moves the counts to the table, turning them so that each lane adds to one [`Cells`](super::simd::Cells).
struct Flush<'a, S: Simd, const WIDTH: usize> {
    tile: &'a Tile<'a, S>,
    pairs: &'a [PairTable<S, WIDTH>],
    counts: &'a mut Counts<S, WIDTH>,
    table: &'a mut Table,
}

impl<S: Simd, const WIDTH: usize> Kernel for Flush<'_, S, WIDTH> {
    type Output = ();

    #[inline(always)]
    fn run(self) {
        let Self { tile, pairs, counts, table } = self;
        let simd = tile.simd;
        for (strip, counts) in counts.as_chunks_mut::<STRIP>().0[..table.strip_count()].iter_mut().enumerate() {
            let cells = table.strip_mut(strip);
            for (vector, lists) in (0..WIDTH).zip(tile.lists.chunks(S::LANES)) {
                let mut block = [S::Vector::zeroed(); STRIP];
                let mut largest = S::Vector::zeroed();
                for d in 0..STRIP {
                    block[d] = counts[d][vector];
                    largest = simd.max(largest, block[d]);
                }
                if simd.is_zero(largest) {
                    continue;
                }
                for counts in counts.iter_mut() {
                    counts[vector] = S::Vector::zeroed();
                }
                if simd.is_saturated(largest) {
                    recount(tile, pairs, strip, vector, cells);
                    continue;
                }
                let block = transpose(simd, block);
                let lanes: &[[u8; STRIP]] = cast_slice(&block);
                for (part, lists) in lists.chunks(16).enumerate() {
                    for (lane, &list) in lists.iter().enumerate() {
                        simd.add_bytes(&mut cells[usize::from(list)], &lanes[lane * (S::LANES / 16) + part]);
                    }
                }
            }
        }
    }
}

/// Transposes each 16 by 16 square of bytes.
#[inline(always)]
fn transpose<S: Simd>(simd: S, block: [S::Vector; 16]) -> [S::Vector; 16] {
    riffle(simd, riffle(simd, riffle(simd, riffle(simd, block))))
}

/// Rotates the eight bits of (vector, byte) that address a byte by one place.
#[inline(always)]
fn riffle<S: Simd>(simd: S, block: [S::Vector; 16]) -> [S::Vector; 16] {
    let mut out = block;
    for index in 0..8 {
        [out[2 * index], out[2 * index + 1]] = simd.interleave(block[index], block[index + 8]);
    }
    out
}

/// Counts one vector of one strip again, straight into the cells, since a byte was too small.
#[cold]
fn recount<S: Simd, const WIDTH: usize>(
    tile: &Tile<S>,
    pairs: &[PairTable<S, WIDTH>],
    strip: usize,
    vector: usize,
    cells: &mut [super::simd::Cells],
) {
    for &code in tile.survivors.iter().filter(|&&code| place_in_batch(code) / STRIP == strip) {
        let bits = fitting(tile.simd, pairs, code)[vector];
        for (&list, bits) in tile.lists[vector * S::LANES..].iter().zip(bytemuck::bytes_of(&bits)) {
            let cell = &mut cells[usize::from(list)].0[place_in_batch(code) % STRIP];
            *cell += bits.count_ones();
            assert!(*cell < 1 << 31, "a cell of a color-split table is about to overflow");
        }
    }
}
