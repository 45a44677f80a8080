//! Counts a tile's hits where they are common: eight placements to a lane, and no branches on data.

use bytemuck::{Zeroable, bytes_of, cast_slice};

use super::table::{BATCH, STRIP, Table};
use super::tile::{PairTable, Tile, fitting, place_in_batch};
use crate::simd::{Cells, Kernel, Simd};

/// Adds, for each survivor and lane, the sliced placements that fit it to its list's counts.
pub struct Count<'a, S: Simd, const WIDTH: usize, const TABLES: usize> {
    pub simd: S,
    pub pairs: &'a [PairTable<S, WIDTH>; TABLES],
    pub survivors: &'a [u64],
    pub counts: &'a mut [[S::Vector; WIDTH]; BATCH],
}

impl<S: Simd, const WIDTH: usize, const TABLES: usize> Count<'_, S, WIDTH, TABLES> {
    #[inline(always)]
    fn add(&mut self, code: &u64) {
        let fitting = fitting(self.simd, self.pairs, code);
        for (count, bits) in self.counts[place_in_batch(code)].iter_mut().zip(fitting) {
            *count = self.simd.add_ones(*count, bits);
        }
    }
}

impl<S: Simd, const WIDTH: usize, const TABLES: usize> Kernel for Count<'_, S, WIDTH, TABLES> {
    type Output = ();

    #[inline(always)]
    fn run(mut self) {
        // Neighbors add to the same counts and would wait for each other, so two halves take turns.
        let (front, back) = self.survivors.split_at(self.survivors.len() / 2);
        for (one, other) in front.iter().zip(back) {
            self.add(one);
            self.add(other);
        }
        if let Some(last) = back.get(front.len()) {
            self.add(last);
        }
    }
}

/// Moves the counts to the table, turned so that each lane adds to one [`Cells`].
pub struct Flush<'a, S: Simd, const WIDTH: usize> {
    pub tile: &'a Tile<'a, S>,
    pub pairs: &'a [PairTable<S, WIDTH>],
    pub counts: &'a mut [[S::Vector; WIDTH]; BATCH],
    pub table: &'a mut Table,
}

impl<S: Simd, const WIDTH: usize> Kernel for Flush<'_, S, WIDTH> {
    type Output = ();

    #[inline(always)]
    fn run(self) {
        let Self { tile, pairs, counts, table } = self;
        let simd = tile.simd;
        for (strip, (counts, cells)) in counts.as_chunks_mut::<STRIP>().0.iter_mut().zip(table.strips_mut()).enumerate()
        {
            for (vector, lists) in (0..WIDTH).zip(tile.lists.chunks(S::BYTES)) {
                let mut largest = S::Vector::zeroed();
                macro_rules! take_counts {
                    ($($d:literal)+) => { [$({
                        largest = simd.max(largest, counts[$d][vector]);
                        std::mem::replace(&mut counts[$d][vector], S::Vector::zeroed())
                    }),+] };
                }
                let block = take_counts!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
                if simd.is_saturated(largest) {
                    recount(tile, pairs, strip, vector, cells);
                } else {
                    add_lanes(simd, &transpose(simd, block), lists, cells);
                }
            }
        }
    }
}

/// Lane l of the block before it was transposed is now in vector l % 16, as its part l / 16.
#[inline(always)]
fn add_lanes<S: Simd>(simd: S, block: &[S::Vector; 16], lists: &[u16], cells: &mut [Cells]) {
    let parts: &[[u8; STRIP]] = cast_slice(block);
    let place = |lane: usize| lane % 16 * (S::BYTES / 16) + lane / 16;
    let (whole, rest) = lists.as_chunks::<8>();
    // Runs of a known length are unrolled.
    for (run, lists) in (0..S::BYTES / 8).zip(whole) {
        for (lane, &list) in lists.iter().enumerate() {
            simd.add_bytes(&mut cells[usize::from(list)], &parts[place(8 * run + lane)]);
        }
    }
    for (lane, &list) in (8 * whole.len()..).zip(rest) {
        simd.add_bytes(&mut cells[usize::from(list)], &parts[place(lane)]);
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
    // Written out, since a loop here makes the compiler copy the block through memory.
    macro_rules! interleave {
        ($($index:literal)+) => { [$(simd.interleave(block[$index], block[$index + 8])),+] };
    }
    let [[a, b], [c, d], [e, f], [g, h], [i, j], [k, l], [m, n], [o, p]] = interleave!(0 1 2 3 4 5 6 7);
    [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p]
}

/// Counts one vector of one strip again, straight into the cells, since a byte was too small.
#[cold]
fn recount<S: Simd, const WIDTH: usize>(
    tile: &Tile<S>,
    pairs: &[PairTable<S, WIDTH>],
    strip: usize,
    vector: usize,
    cells: &mut [Cells],
) {
    for code in tile.survivors.iter().filter(|code| place_in_batch(code) / STRIP == strip) {
        let bits = fitting(tile.simd, pairs, code)[vector];
        for (&list, bits) in tile.lists[vector * S::BYTES..].iter().zip(bytes_of(&bits)) {
            let cell = &mut cells[usize::from(list)].0[place_in_batch(code) % STRIP];
            *cell = cell.saturating_add(bits.count_ones() as u16);
        }
    }
}
