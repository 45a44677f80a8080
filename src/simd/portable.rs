//! Plain loops over 32 bytes, for the compiler to vectorize as it can.

use std::array;

use bytemuck::{Pod, Zeroable, cast};

use super::lanes::{inlined, kept_first, operators};
use super::{Cells, Lane, Lanes, Simd};

#[derive(Clone, Copy, Debug)]
pub struct Portable;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Vector([u8; 32]);

#[inline(always)]
fn by_lane(mut a: Vector, b: Vector, operation: impl Fn(u8, u8) -> u8) -> Vector {
    for lane in 0..32 {
        a.0[lane] = operation(a.0[lane], b.0[lane]);
    }
    a
}

#[inline(always)]
fn by_word(a: Vector, b: Vector, operation: impl Fn(u64, u64) -> u64) -> Vector {
    let (a, b): ([u64; 4], [u64; 4]) = (cast(a), cast(b));
    cast([operation(a[0], b[0]), operation(a[1], b[1]), operation(a[2], b[2]), operation(a[3], b[3])])
}

impl Simd for Portable {
    type Lanes<L: Lane> = EightLanes<L>;
    type Vector = Vector;
    const BYTES: usize = 32;
    const WORDS: usize = 1;

    #[inline(never)]
    fn run<T>(self, mut work: impl FnMut() -> T) -> T {
        work()
    }

    inlined! {
        fn splat<L: Lane>(self, value: u32) -> Self::Lanes<L> { EightLanes([L::truncate(value); 8]) }
        fn load<L: Lane>(self, from: &[L]) -> Self::Lanes<L> { EightLanes(*from.first_chunk().expect("eight lanes")) }

        fn look_up(self, table: &[u32; 32], indices: Self::Lanes<u32>) -> Self::Lanes<u32> {
            indices.map(|index| table[index as usize % 32])
        }

        fn and(self, a: Vector, b: Vector) -> Vector { by_word(a, b, |a, b| a & b) }
        fn or(self, a: Vector, b: Vector) -> Vector { by_word(a, b, |a, b| a | b) }
        fn and_not(self, a: Vector, b: Vector) -> Vector { by_word(a, b, |a, b| a & !b) }
        fn max(self, a: Vector, b: Vector) -> Vector { by_lane(a, b, u8::max) }

        fn add_ones(self, counts: Vector, bits: Vector) -> Vector {
            by_lane(counts, bits, |count, bits| count.saturating_add(bits.count_ones() as u8))
        }

        fn is_zero(self, a: Vector) -> bool { a.0 == [0; 32] }

        fn nonzero_words(self, a: Vector) -> u32 {
            a.0.as_chunks::<8>().0.iter().rev().fold(0, |words, &word| words << 1 | u32::from(word != [0; 8]))
        }

        fn is_saturated(self, a: Vector) -> bool { a.0.into_iter().fold(0, u8::max) == u8::MAX }

        fn interleave(self, a: Vector, b: Vector) -> [Vector; 2] {
            let mut halves = [Vector::zeroed(); 2];
            for (half, out) in halves.iter_mut().enumerate() {
                for pair in 0..16 {
                    let lane = pair / 8 * 16 + half * 8 + pair % 8;
                    (out.0[2 * pair], out.0[2 * pair + 1]) = (a.0[lane], b.0[lane]);
                }
            }
            halves
        }

        fn add_bytes(self, cells: &mut Cells, bytes: &[u8; 16]) {
            for (cell, &byte) in cells.0.iter_mut().zip(bytes) {
                *cell = cell.saturating_add(byte.into());
            }
        }

        fn disjoint(self, words: &[u64], mask: u64) -> u8 { u8::from(words[0] & mask == 0) }
        fn compress(self, words: &[u64], _chosen: u8, out: &mut [u64]) { out[0] = words[0]; }
    }
}

/// One lane would compile in a fifth of the time, but search narrow nodes up to 30% more slowly.
#[derive(Clone, Copy)]
pub struct EightLanes<L>([L; 8]);

static KEPT_FIRST: [[u8; 8]; 256] = kept_first();

#[inline(always)]
fn pairwise<L: Lane>(a: [L; 8], b: [L; 8], operation: impl Fn(u32, u32) -> u32) -> [L; 8] {
    array::from_fn(|lane| L::truncate(operation(a[lane].into(), b[lane].into())))
}

operators! { [L: Lane] EightLanes<L>:
    BitAnd bitand |a, b| pairwise(a, b, |a, b| a & b);
    BitOr bitor |a, b| pairwise(a, b, |a, b| a | b);
    BitXor bitxor |a, b| pairwise(a, b, |a, b| a ^ b);
    Sub sub |a, b| pairwise(a, b, u32::wrapping_sub);
}

impl<L: Lane> EightLanes<L> {
    inlined! {
        fn new(lanes: [L; 8]) -> Self { Self(lanes) }

        fn map(self, operation: impl Fn(u32) -> u32) -> Self {
            Self(array::from_fn(|lane| L::truncate(operation(self.0[lane].into()))))
        }

        fn funnel([low, high]: [Self; 2], counts: Self, shift: impl Fn(u64, u32) -> u64) -> Self {
            Self(array::from_fn(|lane| {
                let both = u64::from(high.0[lane].into()) << L::BITS | u64::from(low.0[lane].into());
                L::truncate(shift(both, counts.0[lane].into() % L::BITS) as u32)
            }))
        }
    }
}

impl<L: Lane> Lanes<L> for EightLanes<L> {
    const COUNT: usize = 8;

    inlined! {
        fn shift_left(self, bits: u32) -> Self { self.map(|lane| lane << bits) }
        fn shift_right(self, bits: u32) -> Self { self.map(|lane| lane >> bits) }

        fn funnel_left(halves: [Self; 2], counts: Self) -> Self {
            Self::funnel(halves, counts, |both, count| both << count >> L::BITS)
        }

        fn funnel_right(halves: [Self; 2], counts: Self) -> Self {
            Self::funnel(halves, counts, |both, count| both >> count)
        }

        fn min(self, other: Self) -> Self { Self(pairwise(self.0, other.0, u32::min)) }

        fn equals(self, other: Self) -> Self {
            Self(pairwise(self.0, other.0, |a, b| if a == b { u32::MAX } else { 0 }))
        }

        fn ones_times_128(self) -> Self { self.map(|lane| lane.count_ones() << 7) }
        fn nonzero(self) -> u32 { (0..8).fold(0, |mask, lane| mask | u32::from(self.0[lane].into() != 0) << lane) }

        fn store_kept(self, keep: u32, to: &mut [L]) {
            let order = &KEPT_FIRST[keep as usize % 256];
            *to.first_chunk_mut::<8>().expect("eight lanes") =
                array::from_fn(|lane| self.0[usize::from(order[lane] % 8)]);
        }
    }
}
