//! Plain loops over 32 bytes, for the compiler to vectorize as it can.

use std::array;

use bytemuck::{Pod, Zeroable};

use super::lanes::{kept_first, operators};
use super::{Cells, Kernel, Lane, Lanes, Simd};

#[derive(Clone, Copy, Debug)]
pub struct Portable;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Vector([u8; 32]);

#[inline(always)]
fn by_lane(a: Vector, b: Vector, operation: impl Fn(u8, u8) -> u8) -> Vector {
    Vector(array::from_fn(|lane| operation(a.0[lane], b.0[lane])))
}

impl Simd for Portable {
    type Lanes<L: Lane> = PortableLanes<L>;
    type Vector = Vector;
    const BYTES: usize = 32;
    const WORDS: usize = 1;

    #[inline(never)]
    fn run<K: Kernel>(self, kernel: K) -> K::Output {
        kernel.run()
    }

    #[inline(always)]
    fn splat<L: Lane>(self, value: u32) -> Self::Lanes<L> {
        PortableLanes([L::truncate(value); 8])
    }

    #[inline(always)]
    fn load<L: Lane>(self, from: &[L]) -> Self::Lanes<L> {
        PortableLanes(*from.first_chunk().expect("a whole vector"))
    }

    #[inline(always)]
    fn look_up(self, table: &[u32; 32], indices: Self::Lanes<u32>) -> Self::Lanes<u32> {
        PortableLanes(indices.0.map(|index| table[index as usize % 32]))
    }

    #[inline(always)]
    fn and(self, a: Vector, b: Vector) -> Vector {
        by_lane(a, b, |a, b| a & b)
    }

    #[inline(always)]
    fn or(self, a: Vector, b: Vector) -> Vector {
        by_lane(a, b, |a, b| a | b)
    }

    #[inline(always)]
    fn and_not(self, a: Vector, b: Vector) -> Vector {
        by_lane(a, b, |a, b| a & !b)
    }

    #[inline(always)]
    fn max(self, a: Vector, b: Vector) -> Vector {
        by_lane(a, b, u8::max)
    }

    #[inline(always)]
    fn add_ones(self, counts: Vector, bits: Vector) -> Vector {
        by_lane(counts, bits, |count, bits| count.saturating_add(bits.count_ones() as u8))
    }

    #[inline(always)]
    fn is_zero(self, a: Vector) -> bool {
        a.0 == [0; 32]
    }

    #[inline(always)]
    fn nonzero_words(self, a: Vector) -> u32 {
        a.0.as_chunks::<8>().0.iter().rev().fold(0, |words, &word| words << 1 | u32::from(word != [0; 8]))
    }

    #[inline(always)]
    fn is_saturated(self, a: Vector) -> bool {
        a.0.into_iter().fold(0, u8::max) == u8::MAX
    }

    #[inline(always)]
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

    #[inline(always)]
    fn add_bytes(self, cells: &mut Cells, bytes: &[u8; 16]) {
        cells.0 = array::from_fn(|cell| cells.0[cell].saturating_add(bytes[cell].into()));
    }

    #[inline(always)]
    fn disjoint(self, words: &[u64], mask: u64) -> u8 {
        u8::from(words[0] & mask == 0)
    }

    #[inline(always)]
    fn compress(self, words: &[u64], _chosen: u8, out: &mut [u64]) {
        out[0] = words[0];
    }
}

#[derive(Clone, Copy)]
pub struct PortableLanes<L>([L; 8]);

static KEPT_FIRST: [[u8; 8]; 256] = kept_first();

#[inline(always)]
fn pairwise<L: Lane>(a: [L; 8], b: [L; 8], operation: impl Fn(u32, u32) -> u32) -> [L; 8] {
    array::from_fn(|lane| L::truncate(operation(a[lane].into(), b[lane].into())))
}

operators! { [L: Lane] PortableLanes<L>:
    BitAnd bitand |a, b| pairwise(a, b, u32::bitand);
    BitOr bitor |a, b| pairwise(a, b, u32::bitor);
    BitXor bitxor |a, b| pairwise(a, b, u32::bitxor);
    Sub sub |a, b| pairwise(a, b, u32::wrapping_sub);
}

impl<L: Lane> PortableLanes<L> {
    #[inline(always)]
    fn new(lanes: [L; 8]) -> Self {
        Self(lanes)
    }

    #[inline(always)]
    fn map(self, operation: impl Fn(u32) -> u32) -> Self {
        Self(array::from_fn(|lane| L::truncate(operation(self.0[lane].into()))))
    }

    #[inline(always)]
    fn funnel([low, high]: [Self; 2], counts: Self, shift: impl Fn(u64, u32) -> u64) -> Self {
        Self(array::from_fn(|lane| {
            let both = u64::from(high.0[lane].into()) << L::BITS | u64::from(low.0[lane].into());
            L::truncate(shift(both, counts.0[lane].into() % L::BITS) as u32)
        }))
    }
}

impl<L: Lane> Lanes<L> for PortableLanes<L> {
    const COUNT: usize = 8;

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        self.map(|lane| lane << bits)
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        self.map(|lane| lane >> bits)
    }

    #[inline(always)]
    fn funnel_left(halves: [Self; 2], counts: Self) -> Self {
        Self::funnel(halves, counts, |both, count| both << count >> L::BITS)
    }

    #[inline(always)]
    fn funnel_right(halves: [Self; 2], counts: Self) -> Self {
        Self::funnel(halves, counts, |both, count| both >> count)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(pairwise(self.0, other.0, u32::min))
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        Self(pairwise(self.0, other.0, |a, b| if a == b { u32::MAX } else { 0 }))
    }

    #[inline(always)]
    fn ones_times_128(self) -> Self {
        self.map(|lane| lane.count_ones() << 7)
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        (0..8).fold(0, |mask, lane| mask | u32::from(self.0[lane].into() != 0) << lane)
    }

    #[inline(always)]
    fn store_kept(self, keep: u32, to: &mut [L]) {
        let order = &KEPT_FIRST[keep as usize % 256];
        *to.first_chunk_mut::<8>().expect("a whole vector") =
            array::from_fn(|lane| self.0[usize::from(order[lane] % 8)]);
    }
}
