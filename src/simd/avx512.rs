//! AVX-512: 64 bytes, and an instruction or two for every operation.
//!
//! SAFETY, for every block in this file: a proof is made only after the processor was found to have its
//! instructions, and a vector of `u32` only from a proof. Loads and stores go through slices that were first
//! cut to the length of a vector.

use std::arch::x86_64::*;
use std::mem::transmute;

use bytemuck::{Pod, Zeroable, cast};

use super::avx2::ONES_IN_NIBBLE;
use super::u32s::operators;
use super::{Cells, InstructionSet, Kernel, Simd, U32s};

/// Without `POPCOUNT`, bits are counted through a table, as in AVX2.
#[derive(Clone, Copy, Debug)]
pub struct Avx512<const POPCOUNT: bool>(());

impl<const POPCOUNT: bool> Avx512<POPCOUNT> {
    pub fn detect() -> Option<Self> {
        if POPCOUNT { InstructionSet::Avx512 } else { InstructionSet::Avx512Bw }.is_available().then_some(Self(()))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Vector([u64; 8]);

#[inline(always)]
fn load(vector: Vector) -> __m512i {
    // SAFETY: both are 64 bytes that may hold anything.
    unsafe { transmute(vector) }
}

#[inline(always)]
fn store(register: __m512i) -> Vector {
    // SAFETY: both are 64 bytes that may hold anything.
    unsafe { transmute(register) }
}

#[inline(always)]
fn load_words(words: &[u64]) -> __m512i {
    load(Vector(words.try_into().expect("eight words")))
}

impl<const POPCOUNT: bool> Simd for Avx512<POPCOUNT> {
    type U32s = Avx512U32s<POPCOUNT>;
    type Vector = Vector;
    const BYTES: usize = 64;
    const WORDS: usize = 8;

    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
        #[target_feature(enable = "avx512bitalg,avx512vpopcntdq")]
        fn with_popcount<K: Kernel>(kernel: K) -> K::Output {
            kernel.run()
        }
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
        fn without<K: Kernel>(kernel: K) -> K::Output {
            kernel.run()
        }
        unsafe { if POPCOUNT { with_popcount(kernel) } else { without(kernel) } }
    }

    #[inline(always)]
    fn splat(self, value: u32) -> Self::U32s {
        Avx512U32s(unsafe { _mm512_set1_epi32(value as i32) })
    }

    #[inline(always)]
    fn load(self, from: &[u32]) -> Self::U32s {
        Avx512U32s(unsafe { _mm512_loadu_si512(from[..16].as_ptr().cast()) })
    }

    #[inline(always)]
    fn and(self, a: Vector, b: Vector) -> Vector {
        store(unsafe { _mm512_and_si512(load(a), load(b)) })
    }

    #[inline(always)]
    fn or(self, a: Vector, b: Vector) -> Vector {
        store(unsafe { _mm512_or_si512(load(a), load(b)) })
    }

    #[inline(always)]
    fn and_not(self, a: Vector, b: Vector) -> Vector {
        store(unsafe { _mm512_andnot_si512(load(b), load(a)) })
    }

    #[inline(always)]
    fn max(self, a: Vector, b: Vector) -> Vector {
        store(unsafe { _mm512_max_epu8(load(a), load(b)) })
    }

    #[inline(always)]
    fn add_ones(self, counts: Vector, bits: Vector) -> Vector {
        unsafe {
            let ones = if POPCOUNT { _mm512_popcnt_epi8(load(bits)) } else { ones_in_64_bytes(load(bits)) };
            store(_mm512_adds_epu8(load(counts), ones))
        }
    }

    #[inline(always)]
    fn is_zero(self, a: Vector) -> bool {
        unsafe { _mm512_test_epi64_mask(load(a), load(a)) == 0 }
    }

    #[inline(always)]
    fn nonzero_words(self, a: Vector) -> u32 {
        unsafe { _mm512_test_epi64_mask(load(a), load(a)) }.into()
    }

    #[inline(always)]
    fn is_saturated(self, a: Vector) -> bool {
        unsafe { _mm512_cmpeq_epi8_mask(load(a), _mm512_set1_epi8(-1)) != 0 }
    }

    #[inline(always)]
    fn interleave(self, a: Vector, b: Vector) -> [Vector; 2] {
        unsafe { [store(_mm512_unpacklo_epi8(load(a), load(b))), store(_mm512_unpackhi_epi8(load(a), load(b)))] }
    }

    #[inline(always)]
    fn add_bytes(self, cells: &mut Cells, bytes: &[u8; 16]) {
        cells.0 = cast(unsafe { _mm256_adds_epu16(cast(cells.0), _mm256_cvtepu8_epi16(cast(*bytes))) });
    }

    #[inline(always)]
    fn disjoint(self, words: &[u64], mask: u64) -> u8 {
        unsafe { _mm512_testn_epi64_mask(load_words(words), _mm512_set1_epi64(mask as i64)) }
    }

    #[inline(always)]
    fn compress(self, words: &[u64], chosen: u8, out: &mut [u64]) {
        out.copy_from_slice(&store(unsafe { _mm512_maskz_compress_epi64(chosen, load_words(words)) }).0);
    }
}

#[derive(Clone, Copy)]
pub struct Avx512U32s<const POPCOUNT: bool>(__m512i);

operators! { Avx512U32s<POPCOUNT>:
    BitAnd bitand |a, b| unsafe { _mm512_and_si512(a, b) };
    BitOr bitor |a, b| unsafe { _mm512_or_si512(a, b) };
    BitXor bitxor |a, b| unsafe { _mm512_xor_si512(a, b) };
    Sub sub |a, b| unsafe { _mm512_sub_epi32(a, b) };
}

impl<const POPCOUNT: bool> U32s for Avx512U32s<POPCOUNT> {
    const LANES: usize = 16;

    #[inline(always)]
    fn shift_left(self, counts: Self) -> Self {
        Self(unsafe { _mm512_sllv_epi32(self.0, counts.0) })
    }

    #[inline(always)]
    fn shift_right(self, counts: Self) -> Self {
        Self(unsafe { _mm512_srlv_epi32(self.0, counts.0) })
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(unsafe { _mm512_max_epu32(self.0, other.0) })
    }

    #[inline(always)]
    fn ones_times_256(self) -> Self {
        if POPCOUNT {
            return Self(unsafe { _mm512_slli_epi32::<8>(_mm512_popcnt_epi32(self.0)) });
        }
        unsafe {
            let halves = _mm512_maddubs_epi16(ones_in_64_bytes(self.0), _mm512_set1_epi8(1));
            Self(_mm512_madd_epi16(halves, _mm512_set1_epi16(256)))
        }
    }

    #[inline(always)]
    fn half_full_ones(self, other: Self) -> [Self; 2] {
        if POPCOUNT {
            return [self.ones_times_256(), other.ones_times_256()];
        }
        unsafe {
            let both = _mm512_mask_blend_epi16(0x5555_5555, self.0, _mm512_srli_epi32::<16>(other.0));
            let halves = _mm512_maddubs_epi16(ones_in_64_bytes(both), _mm512_set1_epi8(1));
            let (high, low) = (_mm512_srli_epi32::<8>(halves), _mm512_madd_epi16(halves, _mm512_set1_epi32(256)));
            let full_half = _mm512_set1_epi32(16 * 256);
            [Self(_mm512_add_epi32(high, full_half)), Self(_mm512_add_epi32(low, full_half))]
        }
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        unsafe { _mm512_test_epi32_mask(self.0, self.0) }.into()
    }

    /// Compresses in a register: the form that writes to memory is microcoded on Zen 4.
    #[inline(always)]
    fn store_kept(self, keep: u32, to: &mut [u32]) {
        unsafe {
            _mm512_storeu_si512(to[..16].as_mut_ptr().cast(), _mm512_mask_compress_epi32(self.0, keep as u16, self.0))
        }
    }
}

/// The number of set bits in each byte, by looking its nibbles up.
///
/// # Safety
///
/// The processor must have AVX-512 BW.
#[inline(always)]
unsafe fn ones_in_64_bytes(bits: __m512i) -> __m512i {
    unsafe {
        let table = _mm512_broadcast_i32x4(bytemuck::cast(ONES_IN_NIBBLE));
        let nibble = _mm512_set1_epi8(15);
        let low = _mm512_shuffle_epi8(table, _mm512_and_si512(bits, nibble));
        let high = _mm512_shuffle_epi8(table, _mm512_and_si512(_mm512_srli_epi16::<4>(bits), nibble));
        _mm512_add_epi8(low, high)
    }
}
