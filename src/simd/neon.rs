//! NEON. Its registers hold 16 bytes, so each vector is a pair of them: that halves what the loops spend on
//! addresses and masks, and leaves the two halves free to run side by side.
//!
//! SAFETY, for every block in this file: Rust's aarch64 targets with `std` all require NEON. No block touches memory.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::u32s::{KEPT_FIRST, operators};
use super::{Cells, Kernel, Simd, U32s};

#[derive(Clone, Copy, Debug)]
pub struct Neon;

type Vector = [uint8x16_t; 2];

/// Applies an instruction to the first halves of its operands, and to their second halves.
macro_rules! by_half {
    ($instruction:expr, $($operand:expr),+) => {
        unsafe { [$instruction($($operand[0]),+), $instruction($($operand[1]),+)] }
    };
}

/// NEON compresses by looking bytes up. For each choice among the `32 / width` lanes of `width` bytes,
/// these are the numbers of the chosen lanes' bytes.
const fn kept_bytes_first<const CHOICES: usize>(width: usize) -> [Vector; CHOICES] {
    let mut table = [[0u8; 32]; CHOICES];
    let mut index = 0;
    while index < CHOICES * 32 {
        let (keep, byte) = (index / 32, index % 32);
        table[keep][byte] = (KEPT_FIRST[keep][byte / width] as usize * width + byte % width) as u8;
        index += 1;
    }
    // SAFETY: both are 32 bytes for each choice, and may hold anything.
    unsafe { std::mem::transmute_copy(&table) }
}

static KEPT_U32S_FIRST: [Vector; 256] = kept_bytes_first(4);
static KEPT_U64S_FIRST: [Vector; 16] = kept_bytes_first(8);

/// Byte i of the result is byte `order[i]` of `bytes`.
#[inline(always)]
fn reorder(bytes: Vector, order: Vector) -> Vector {
    by_half!(vqtbl2q_u8, [uint8x16x2_t(bytes[0], bytes[1]); 2], order)
}

/// Bit i says whether word i of `a` shares a bit with word i of `b`. NEON cannot move a comparison to a scalar,
/// so each lane keeps a bit of its own, and the lanes are summed.
#[inline(always)]
fn overlapping_words(a: [uint64x2_t; 2], b: [uint64x2_t; 2]) -> u32 {
    let [low, high] = by_half!(vtstq_u64, a, b);
    unsafe { vaddvq_u32(vandq_u32(vuzp1q_u32(cast(low), cast(high)), cast([1u32, 2, 4, 8]))) }
}

#[inline(always)]
fn load_words(words: &[u64]) -> [uint64x2_t; 2] {
    cast(<[u64; 4]>::try_from(words).expect("four words"))
}

impl Simd for Neon {
    type U32s = NeonU32s;
    type Vector = Vector;
    const BYTES: usize = 32;
    const WORDS: usize = 4;

    #[inline(never)]
    fn run<K: Kernel>(self, kernel: K) -> K::Output {
        kernel.run()
    }

    #[inline(always)]
    fn splat(self, value: u32) -> NeonU32s {
        NeonU32s([unsafe { vdupq_n_u32(value) }; 2])
    }

    #[inline(always)]
    fn load(self, from: &[u32]) -> NeonU32s {
        NeonU32s(cast(*from.first_chunk::<8>().expect("a whole vector")))
    }

    #[inline(always)]
    fn and(self, a: Vector, b: Vector) -> Vector {
        by_half!(vandq_u8, a, b)
    }

    #[inline(always)]
    fn or(self, a: Vector, b: Vector) -> Vector {
        by_half!(vorrq_u8, a, b)
    }

    #[inline(always)]
    fn and_not(self, a: Vector, b: Vector) -> Vector {
        by_half!(vbicq_u8, a, b)
    }

    #[inline(always)]
    fn max(self, a: Vector, b: Vector) -> Vector {
        by_half!(vmaxq_u8, a, b)
    }

    #[inline(always)]
    fn add_ones(self, counts: Vector, bits: Vector) -> Vector {
        let ones = by_half!(vcntq_u8, bits);
        by_half!(vqaddq_u8, counts, ones)
    }

    #[inline(always)]
    fn is_zero(self, [low, high]: Vector) -> bool {
        unsafe { vmaxvq_u32(cast(vorrq_u8(low, high))) == 0 }
    }

    #[inline(always)]
    fn nonzero_words(self, a: Vector) -> u32 {
        overlapping_words(cast(a), cast(a))
    }

    #[inline(always)]
    fn is_saturated(self, [low, high]: Vector) -> bool {
        unsafe { vmaxvq_u8(vmaxq_u8(low, high)) == u8::MAX }
    }

    #[inline(always)]
    fn interleave(self, a: Vector, b: Vector) -> [Vector; 2] {
        [by_half!(vzip1q_u8, a, b), by_half!(vzip2q_u8, a, b)]
    }

    #[inline(always)]
    fn add_bytes(self, cells: &mut Cells, bytes: &[u8; 16]) {
        let (sums, bytes): ([uint16x8_t; 2], uint8x16_t) = (cast(cells.0), cast(*bytes));
        let widened = unsafe { [vmovl_u8(vget_low_u8(bytes)), vmovl_high_u8(bytes)] };
        cells.0 = cast(by_half!(vqaddq_u16, sums, widened));
    }

    #[inline(always)]
    fn disjoint(self, words: &[u64], mask: u64) -> u8 {
        overlapping_words(load_words(words), [unsafe { vdupq_n_u64(mask) }; 2]) as u8 ^ 15
    }

    #[inline(always)]
    fn compress(self, words: &[u64], chosen: u8, out: &mut [u64]) {
        let packed: [u64; 4] = cast(reorder(cast(load_words(words)), KEPT_U64S_FIRST[usize::from(chosen & 15)]));
        out.copy_from_slice(&packed);
    }
}

#[derive(Clone, Copy)]
pub struct NeonU32s([uint32x4_t; 2]);

operators! { NeonU32s:
    BitAnd bitand |a, b| by_half!(vandq_u32, a, b);
    BitOr bitor |a, b| by_half!(vorrq_u32, a, b);
    BitXor bitxor |a, b| by_half!(veorq_u32, a, b);
    Sub sub |a, b| by_half!(vsubq_u32, a, b);
}

impl NeonU32s {
    /// NEON reads a shift count as a signed byte, and shifts right if that is negative.
    #[inline(always)]
    fn as_shift_counts(self) -> [int32x4_t; 2] {
        cast(by_half!(vminq_u32, self.0, Neon.splat(32).0))
    }
}

impl U32s for NeonU32s {
    const LANES: usize = 8;

    #[inline(always)]
    fn shift_left(self, counts: Self) -> Self {
        Self(by_half!(vshlq_u32, self.0, counts.as_shift_counts()))
    }

    #[inline(always)]
    fn shift_right(self, counts: Self) -> Self {
        let negated = by_half!(vnegq_s32, counts.as_shift_counts());
        Self(by_half!(vshlq_u32, self.0, negated))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(by_half!(vmaxq_u32, self.0, other.0))
    }

    #[inline(always)]
    fn ones_times_256(self) -> Self {
        Self(self.0.map(|half| unsafe { vshlq_n_u32::<8>(vpaddlq_u16(vpaddlq_u8(vcntq_u8(cast(half))))) }))
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        let [low, high] = by_half!(vtstq_u32, self.0, self.0);
        let lane_bits = cast([1u16, 2, 4, 8, 16, 32, 64, 128]);
        unsafe { vaddvq_u16(vandq_u16(vuzp1q_u16(cast(low), cast(high)), lane_bits)) }.into()
    }

    #[inline(always)]
    fn store_kept(self, keep: u32, to: &mut [u32]) {
        *to.first_chunk_mut::<8>().expect("a whole vector") =
            cast(reorder(cast(self.0), KEPT_U32S_FIRST[keep as usize % 256]));
    }
}
