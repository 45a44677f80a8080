//! [`Words`] in AVX2 and AVX-512.
//!
//! SAFETY, for every block in this file: a token is made only after the processor was found to have
//! its instructions, and a vector only from a token. Loads and stores go through slices that were
//! first cut to the length of a vector.

use std::arch::x86_64::*;

use super::InstructionSet;
use super::words::{Isa, KEPT_FIRST, Words, operators};

#[derive(Clone, Copy)]
pub struct Avx2(());

#[derive(Clone, Copy)]
pub struct Avx2Words(__m256i);

impl Avx2 {
    pub fn detect() -> Option<Self> {
        InstructionSet::Avx2.is_available().then_some(Self(()))
    }
}

operators! { Avx2Words:
    BitAnd bitand |a, b| unsafe { _mm256_and_si256(a, b) };
    BitOr bitor |a, b| unsafe { _mm256_or_si256(a, b) };
    BitXor bitxor |a, b| unsafe { _mm256_xor_si256(a, b) };
    Sub sub |a, b| unsafe { _mm256_sub_epi32(a, b) };
}

impl Isa for Avx2 {
    type Words = Avx2Words;

    #[inline(always)]
    fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn splat(self, value: u32) -> Avx2Words {
        Avx2Words(unsafe { _mm256_set1_epi32(value as i32) })
    }

    #[inline(always)]
    fn load(self, from: &[u32]) -> Avx2Words {
        Avx2Words(unsafe { _mm256_loadu_si256(from[..8].as_ptr().cast()) })
    }
}

impl Avx2Words {
    /// The set bits in each 16 bits: a multiply-add sums the counts of their two bytes.
    #[inline(always)]
    fn ones_in_halves(self) -> __m256i {
        unsafe { _mm256_maddubs_epi16(ones_in_32_bytes(self.0), _mm256_set1_epi8(1)) }
    }
}

impl Words for Avx2Words {
    const LANES: usize = 8;

    #[inline(always)]
    fn shift_left(self, counts: Self) -> Self {
        Self(unsafe { _mm256_sllv_epi32(self.0, counts.0) })
    }

    #[inline(always)]
    fn shift_right(self, counts: Self) -> Self {
        Self(unsafe { _mm256_srlv_epi32(self.0, counts.0) })
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(unsafe { _mm256_max_epu32(self.0, other.0) })
    }

    #[inline(always)]
    fn ones_times_256(self) -> Self {
        Self(unsafe { _mm256_madd_epi16(self.ones_in_halves(), _mm256_set1_epi16(256)) })
    }

    #[inline(always)]
    fn half_full_ones(self, other: Self) -> [Self; 2] {
        unsafe {
            let halves = Self(_mm256_blend_epi16::<0x55>(self.0, _mm256_srli_epi32::<16>(other.0))).ones_in_halves();
            let (high, low) = (_mm256_srli_epi32::<8>(halves), _mm256_madd_epi16(halves, _mm256_set1_epi32(256)));
            let full_half = _mm256_set1_epi32(16 * 256);
            [Self(_mm256_add_epi32(high, full_half)), Self(_mm256_add_epi32(low, full_half))]
        }
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        let zero =
            unsafe { _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(self.0, _mm256_setzero_si256()))) };
        zero as u32 ^ 255
    }

    #[inline(always)]
    fn store_kept(self, keep: u32, to: &mut [u32]) {
        unsafe {
            let order = _mm256_loadu_si256(KEPT_FIRST[keep as usize % 256].as_ptr().cast());
            _mm256_storeu_si256(to[..8].as_mut_ptr().cast(), _mm256_permutevar8x32_epi32(self.0, order));
        }
    }
}

/// Without `POPCOUNT`, bits are counted through a table, as in AVX2.
#[derive(Clone, Copy)]
pub struct Avx512<const POPCOUNT: bool>(());

#[derive(Clone, Copy)]
pub struct Avx512Words<const POPCOUNT: bool>(__m512i);

impl<const POPCOUNT: bool> Avx512<POPCOUNT> {
    pub fn detect() -> Option<Self> {
        if POPCOUNT { InstructionSet::Avx512 } else { InstructionSet::Avx512Bw }.is_available().then_some(Self(()))
    }
}

operators! { Avx512Words<POPCOUNT>:
    BitAnd bitand |a, b| unsafe { _mm512_and_si512(a, b) };
    BitOr bitor |a, b| unsafe { _mm512_or_si512(a, b) };
    BitXor bitxor |a, b| unsafe { _mm512_xor_si512(a, b) };
    Sub sub |a, b| unsafe { _mm512_sub_epi32(a, b) };
}

impl<const POPCOUNT: bool> Isa for Avx512<POPCOUNT> {
    type Words = Avx512Words<POPCOUNT>;

    #[inline(always)]
    fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vpopcntdq,bmi1,bmi2,lzcnt,popcnt")]
        fn with_popcount<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
        fn without<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        unsafe { if POPCOUNT { with_popcount(work) } else { without(work) } }
    }

    #[inline(always)]
    fn splat(self, value: u32) -> Self::Words {
        Avx512Words(unsafe { _mm512_set1_epi32(value as i32) })
    }

    #[inline(always)]
    fn load(self, from: &[u32]) -> Self::Words {
        Avx512Words(unsafe { _mm512_loadu_si512(from[..16].as_ptr().cast()) })
    }
}

impl<const POPCOUNT: bool> Words for Avx512Words<POPCOUNT> {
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

const ONES_IN_NIBBLE: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// The number of set bits in each byte, by looking its nibbles up.
///
/// # Safety
///
/// The processor must have AVX2.
#[inline(always)]
pub unsafe fn ones_in_32_bytes(bits: __m256i) -> __m256i {
    unsafe {
        let (table, nibble) = (bytemuck::cast([ONES_IN_NIBBLE; 2]), _mm256_set1_epi8(15));
        let low = _mm256_shuffle_epi8(table, _mm256_and_si256(bits, nibble));
        let high = _mm256_shuffle_epi8(table, _mm256_and_si256(_mm256_srli_epi16::<4>(bits), nibble));
        _mm256_add_epi8(low, high)
    }
}

/// [`ones_in_32_bytes`], twice as wide.
///
/// # Safety
///
/// The processor must have AVX-512 BW.
#[inline(always)]
pub unsafe fn ones_in_64_bytes(bits: __m512i) -> __m512i {
    unsafe {
        let table = _mm512_broadcast_i32x4(bytemuck::cast(ONES_IN_NIBBLE));
        let nibble = _mm512_set1_epi8(15);
        let low = _mm512_shuffle_epi8(table, _mm512_and_si512(bits, nibble));
        let high = _mm512_shuffle_epi8(table, _mm512_and_si512(_mm512_srli_epi16::<4>(bits), nibble));
        _mm512_add_epi8(low, high)
    }
}
