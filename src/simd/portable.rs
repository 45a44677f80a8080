//! Plain loops over 32 bytes, for the compiler to vectorize as it can.

use bytemuck::{Pod, Zeroable, cast};

use super::lanes::{inlined, operators};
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
    type Lanes<L: Lane> = OneLane<L>;
    type Vector = Vector;
    const BYTES: usize = 32;
    const WORDS: usize = 1;

    #[inline(never)]
    fn run<T>(self, mut work: impl FnMut() -> T) -> T {
        work()
    }

    inlined! {
        fn splat<L: Lane>(self, value: u32) -> Self::Lanes<L> { OneLane::new(value) }
        fn load<L: Lane>(self, from: &[L]) -> Self::Lanes<L> { OneLane(from[0]) }

        fn look_up(self, table: &[u32; 32], indices: Self::Lanes<u32>) -> Self::Lanes<u32> {
            OneLane(table[indices.0 as usize % 32])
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

/// A search shifts each lane by its own count, which plain vectors cannot. So more lanes would run one after the other
/// anyway, and only take longer to compile.
#[derive(Clone, Copy)]
pub struct OneLane<L>(L);

/// For each byte. Plain x86-64 has no instruction that counts bits, and its stand-in slows a search by a sixth.
static ONES_TIMES_128: [u16; 256] = {
    let (mut table, mut byte) = ([0; 256], 1);
    while byte < 256 {
        table[byte] = table[byte & (byte - 1)] + 128;
        byte += 1;
    }
    table
};

operators! { [L: Lane] OneLane<L>:
    BitAnd bitand |a, b| a.into() & b.into();
    BitOr bitor |a, b| a.into() | b.into();
    BitXor bitxor |a, b| a.into() ^ b.into();
    Sub sub |a, b| a.into().wrapping_sub(b.into());
}

impl<L: Lane> OneLane<L> {
    inlined! {
        fn new(value: u32) -> Self { Self(L::truncate(value)) }
        fn joined([low, high]: [Self; 2]) -> u64 { u64::from(high.0.into()) << L::BITS | u64::from(low.0.into()) }
    }
}

impl<L: Lane> Lanes<L> for OneLane<L> {
    const COUNT: usize = 1;

    inlined! {
        fn shift_left(self, bits: u32) -> Self { Self::new(self.0.into() << bits) }
        fn shift_right(self, bits: u32) -> Self { Self::new(self.0.into() >> bits) }

        fn funnel_left(halves: [Self; 2], counts: Self) -> Self {
            Self::new((Self::joined(halves) << (counts.0.into() % L::BITS) >> L::BITS) as u32)
        }

        fn funnel_right(halves: [Self; 2], counts: Self) -> Self {
            Self::new((Self::joined(halves) >> (counts.0.into() % L::BITS)) as u32)
        }

        fn min(self, other: Self) -> Self { Self::new(self.0.into().min(other.0.into())) }
        fn equals(self, other: Self) -> Self { Self::new(u32::from(self.0.into() == other.0.into()).wrapping_neg()) }

        fn ones_times_128(self) -> Self {
            let bytes = bytemuck::bytes_of(&self.0);
            Self::new(bytes.iter().map(|&byte| u32::from(ONES_TIMES_128[usize::from(byte)])).sum())
        }

        fn nonzero(self) -> u32 { u32::from(self.0.into() != 0) }
        fn store_kept(self, _keep: u32, to: &mut [L]) { to[0] = self.0; }
    }
}
