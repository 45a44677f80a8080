//! NEON. Its registers hold 16 bytes. A vector of bytes is a pair of them, which halves what loops spend on
//! addresses. [`Lanes`] are a single one, since a search keeps too many values alive for pairs.
//!
//! SAFETY, for every block in this file: Rust's aarch64 targets with `std` all require NEON. No block touches memory.

use std::arch::aarch64::*;
use std::marker::PhantomData;

use bytemuck::{bytes_of, cast, cast_slice, cast_slice_mut, pod_read_unaligned};

use super::lanes::{inlined, kept_first, operators};
use super::{Cells, Lane, Lanes, Simd};

#[derive(Clone, Copy, Debug)]
pub struct Neon;

type Vector = [uint8x16_t; 2];

/// Applies an instruction to the first halves of its operands, and to their second halves.
macro_rules! by_half {
    ($instruction:expr, $($operand:expr),+) => {
        unsafe { [$instruction($($operand[0]),+), $instruction($($operand[1]),+)] }
    };
}

static KEPT_U16S_FIRST: [[u8; 16]; 256] = kept_first();
static KEPT_U32S_FIRST: [[u8; 16]; 16] = kept_first();
static KEPT_U64S_FIRST: [[u8; 32]; 16] = kept_first();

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
    type Lanes<L: Lane> = NeonLanes<L>;
    type Vector = Vector;
    const BYTES: usize = 32;
    const WORDS: usize = 4;

    #[inline(never)]
    fn run<T>(self, mut work: impl FnMut() -> T) -> T {
        work()
    }

    inlined! {
        fn splat<L: Lane>(self, value: u32) -> Self::Lanes<L> { NeonLanes::splat(value) }

        fn load<L: Lane>(self, from: &[L]) -> Self::Lanes<L> {
            NeonLanes::new(pod_read_unaligned(cast_slice(&from[..NeonLanes::<L>::COUNT])))
        }

        fn look_up(self, table: &[u32; 32], indices: Self::Lanes<u32>) -> Self::Lanes<u32> {
            NeonLanes::new(cast(cast::<_, [u32; 4]>(indices.0).map(|index| table[index as usize % 32])))
        }

        fn and(self, a: Vector, b: Vector) -> Vector { by_half!(vandq_u8, a, b) }
        fn or(self, a: Vector, b: Vector) -> Vector { by_half!(vorrq_u8, a, b) }
        fn and_not(self, a: Vector, b: Vector) -> Vector { by_half!(vbicq_u8, a, b) }
        fn max(self, a: Vector, b: Vector) -> Vector { by_half!(vmaxq_u8, a, b) }

        fn add_ones(self, counts: Vector, bits: Vector) -> Vector {
            let ones = by_half!(vcntq_u8, bits);
            by_half!(vqaddq_u8, counts, ones)
        }

        fn is_zero(self, [low, high]: Vector) -> bool { unsafe { vmaxvq_u32(cast(vorrq_u8(low, high))) == 0 } }
        fn nonzero_words(self, a: Vector) -> u32 { overlapping_words(cast(a), cast(a)) }
        fn is_saturated(self, [low, high]: Vector) -> bool { unsafe { vmaxvq_u8(vmaxq_u8(low, high)) == u8::MAX } }

        fn interleave(self, a: Vector, b: Vector) -> [Vector; 2] {
            [by_half!(vzip1q_u8, a, b), by_half!(vzip2q_u8, a, b)]
        }

        fn add_bytes(self, cells: &mut Cells, bytes: &[u8; 16]) {
            let (sums, bytes): ([uint16x8_t; 2], uint8x16_t) = (cast(cells.0), cast(*bytes));
            let widened = unsafe { [vmovl_u8(vget_low_u8(bytes)), vmovl_high_u8(bytes)] };
            cells.0 = cast(by_half!(vqaddq_u16, sums, widened));
        }

        fn disjoint(self, words: &[u64], mask: u64) -> u8 {
            overlapping_words(load_words(words), [unsafe { vdupq_n_u64(mask) }; 2]) as u8 ^ 15
        }

        fn compress(self, words: &[u64], chosen: u8, out: &mut [u64]) {
            let (bytes, order): (uint8x16x2_t, Vector) =
                (cast(load_words(words)), cast(KEPT_U64S_FIRST[usize::from(chosen & 15)]));
            let packed: [u64; 4] = cast(by_half!(vqtbl2q_u8, [bytes; 2], order));
            out.copy_from_slice(&packed);
        }
    }
}

#[derive(Clone, Copy)]
pub struct NeonLanes<L>(uint8x16_t, PhantomData<L>);

/// Calls the intrinsic for 16-bit lanes or that for 32-bit lanes, by the `L` in scope, on registers of any type.
macro_rules! by_width {
    ($narrow:ident, $wide:ident, $($operand:expr),+) => {
        unsafe { if L::IS_NARROW { cast($narrow($(cast($operand)),+)) } else { cast($wide($(cast($operand)),+)) } }
    };
}

operators! { [L: Lane] NeonLanes<L>:
    BitAnd bitand |a, b| unsafe { vandq_u8(a, b) };
    BitOr bitor |a, b| unsafe { vorrq_u8(a, b) };
    BitXor bitxor |a, b| unsafe { veorq_u8(a, b) };
    Sub sub |a, b| by_width!(vsubq_u16, vsubq_u32, a, b);
}

impl<L: Lane> NeonLanes<L> {
    inlined! {
        fn new(register: uint8x16_t) -> Self { Self(register, PhantomData) }

        fn splat(value: u32) -> Self {
            Self::new(if L::IS_NARROW { cast([value as u16; 8]) } else { cast([value; 4]) })
        }

        /// Shifts left, or right where the count is negative. A shift by the lane's width gives zero.
        fn shift(self, counts: Self) -> Self { Self::new(by_width!(vshlq_u16, vshlq_u32, self.0, counts.0)) }
    }
}

impl<L: Lane> Lanes<L> for NeonLanes<L> {
    const COUNT: usize = 16 / size_of::<L>();

    inlined! {
        fn shift_left(self, bits: u32) -> Self { self.shift(Self::splat(bits)) }
        fn shift_right(self, bits: u32) -> Self { self.shift(Self::splat(bits.wrapping_neg())) }

        fn funnel_left([low, high]: [Self; 2], counts: Self) -> Self {
            let counts = counts & Self::splat(L::BITS - 1);
            high.shift(counts) | low.shift(counts - Self::splat(L::BITS))
        }

        fn funnel_right([low, high]: [Self; 2], counts: Self) -> Self {
            let counts = counts & Self::splat(L::BITS - 1);
            low.shift(Self::splat(0) - counts) | high.shift(Self::splat(L::BITS) - counts)
        }

        fn min(self, other: Self) -> Self { Self::new(by_width!(vminq_u16, vminq_u32, self.0, other.0)) }
        fn equals(self, other: Self) -> Self { Self::new(by_width!(vceqq_u16, vceqq_u32, self.0, other.0)) }

        fn ones_times_128(self) -> Self {
            let pairs = unsafe { vpaddlq_u8(vcntq_u8(self.0)) };
            Self::new(if L::IS_NARROW { cast(pairs) } else { cast(unsafe { vpaddlq_u16(pairs) }) }).shift_left(7)
        }

        /// Sums a bit of each lane's own, as [`overlapping_words`] does.
        fn nonzero(self) -> u32 {
            let nonzero: uint8x16_t = by_width!(vtstq_u16, vtstq_u32, self.0, self.0);
            unsafe {
                if L::IS_NARROW {
                    vaddvq_u16(vandq_u16(cast(nonzero), cast([1u16, 2, 4, 8, 16, 32, 64, 128]))).into()
                } else {
                    vaddvq_u32(vandq_u32(cast(nonzero), cast([1u32, 2, 4, 8])))
                }
            }
        }

        fn store_kept(self, keep: u32, to: &mut [L]) {
            let order =
                if L::IS_NARROW { KEPT_U16S_FIRST[keep as usize % 256] } else { KEPT_U32S_FIRST[keep as usize % 16] };
            let kept = unsafe { vqtbl1q_u8(self.0, cast(order)) };
            cast_slice_mut(&mut to[..Self::COUNT]).copy_from_slice(bytes_of(&kept));
        }
    }
}
