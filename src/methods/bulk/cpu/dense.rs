//! Counts a panel's hits where they are common: eight placements to a lane, and a population count for each.

use std::ops::Range;

use bytemuck::{Zeroable, bytes_of, cast_slice};

use super::key::{Coded, list_of};
use super::panel::{PairTable, Panel, fitting};
use super::table::{STRIP, Table};
use crate::simd::{Cells, Simd, vectorized};

/// How many streamed lists are counted at once. More would push their counts out of the first-level cache.
pub const BATCH: usize = 256;

/// Counts, for each streamed list and each lane, the pairs that fit.
#[inline(always)]
pub fn count_hits<S: Simd, const WIDTH: usize, const TABLES: usize>(
    simd: S,
    pairs: &[PairTable<S, WIDTH>; TABLES],
    survivors: &[u64],
    counts: &mut [[S::Vector; WIDTH]; BATCH],
) {
    let mut codes = survivors.iter().copied();
    let mut next = codes.next();
    // Survivors come by list, so each list's sums stay in registers. Its end is the one branch that is mispredicted.
    while let Some(first) = next {
        let (last, mut sums) = (first | Coded::FILES, [S::Vector::zeroed(); WIDTH]);
        while let Some(code) = next.filter(|&code| code <= last) {
            for (sum, bits) in sums.iter_mut().zip(fitting(simd, pairs, code)) {
                *sum = simd.add_ones(*sum, bits);
            }
            next = codes.next();
        }
        counts[list_of(first) % BATCH] = sums;
    }
}

/// Moves the counts of a batch of streamed lists to the table, turned so that each lane adds to one [`Cells`].
pub fn flush<S: Simd, const WIDTH: usize>(
    panel: &Panel<S>,
    pairs: &[PairTable<S, WIDTH>],
    batch: Range<usize>,
    counts: &mut [[S::Vector; WIDTH]; BATCH],
    table: &mut Table,
) {
    let simd = panel.simd;
    vectorized!(simd, {
        for (counts, first) in counts.as_chunks_mut::<STRIP>().0.iter_mut().zip(batch.clone().step_by(STRIP)) {
            let (strip, cells) = (first / STRIP, table.strip_mut(first));
            for (vector, lists) in (0..WIDTH).zip(panel.lists.chunks(S::BYTES)) {
                let mut largest = S::Vector::zeroed();
                macro_rules! take_counts {
                    ($($d:literal)+) => { [$({
                        largest = simd.max(largest, counts[$d][vector]);
                        std::mem::replace(&mut counts[$d][vector], S::Vector::zeroed())
                    }),+] };
                }
                let block = take_counts!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
                if simd.is_saturated(largest) {
                    recount(panel, pairs, strip, vector, cells);
                } else {
                    add_lanes(simd, &transpose(simd, block), lists, cells);
                }
            }
        }
    })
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
    panel: &Panel<S>,
    pairs: &[PairTable<S, WIDTH>],
    strip: usize,
    vector: usize,
    cells: &mut [Cells],
) {
    for &code in panel.survivors.iter().filter(|&&code| list_of(code) / STRIP == strip) {
        let bits = vectorized!(panel.simd, fitting(panel.simd, pairs, code)[vector]);
        for (&list, bits) in panel.lists[vector * S::BYTES..].iter().zip(bytes_of(&bits)) {
            let cell = &mut cells[usize::from(list)].0[list_of(code) % STRIP];
            *cell = cell.saturating_add(bits.count_ones() as u16);
        }
    }
}
