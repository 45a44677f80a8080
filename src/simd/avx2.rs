//! AVX2: 32 bytes, with table look-ups for the population count and the compression that it lacks.
//!
//! SAFETY, for every block in this file: a proof is made only after the processor was found to have its
//! instructions, and a vector of `u32` only from a proof. Loads and stores go through slices that were first
//! cut to the length of a vector.

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, cast};

use super::u32s::{KEPT_FIRST, operators};
use super::{Cells, InstructionSet, Kernel, Simd, U32s};

#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        InstructionSet::Avx2.is_available().then_some(Self(()))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
struct Permutation([u32; 8]);

/// For each choice among four words, the order of 32-bit halves that moves them to the front.
static COMPRESSIONS: [Permutation; 16] = {
    let mut table = [Permutation([0; 8]); 16];
    let mut index = 0;
    while index < 16 * 8 {
        let (chosen, half) = (index / 8, index % 8);
        if chosen >> (half / 2) & 1 == 1 {
            let earlier = (chosen & ((1usize << (half / 2)) - 1)).count_ones() as usize;
            table[chosen].0[2 * earlier + half % 2] = half as u32;
        }
        index += 1;
    }
    table
};

#[inline(always)]
fn load(words: &[u64]) -> __m256i {
    cast(<[u64; 4]>::try_from(words).expect("four words"))
}

impl Simd for Avx2 {
    type U32s = Avx2U32s;
    type Vector = __m256i;
    const BYTES: usize = 32;
    const WORDS: usize = 4;

    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn run<K: Kernel>(kernel: K) -> K::Output {
            kernel.run()
        }
        unsafe { run(kernel) }
    }

    #[inline(always)]
    fn splat(self, value: u32) -> Avx2U32s {
        Avx2U32s(unsafe { _mm256_set1_epi32(value as i32) })
    }

    #[inline(always)]
    fn load(self, from: &[u32]) -> Avx2U32s {
        Avx2U32s(unsafe { _mm256_loadu_si256(from[..8].as_ptr().cast()) })
    }

    #[inline(always)]
    fn and(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_and_si256(a, b) }
    }

    #[inline(always)]
    fn or(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_or_si256(a, b) }
    }

    #[inline(always)]
    fn and_not(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_andnot_si256(b, a) }
    }

    #[inline(always)]
    fn max(self, a: __m256i, b: __m256i) -> __m256i {
        unsafe { _mm256_max_epu8(a, b) }
    }

    #[inline(always)]
    fn add_ones(self, counts: __m256i, bits: __m256i) -> __m256i {
        unsafe { _mm256_adds_epu8(counts, ones_in_32_bytes(bits)) }
    }

    #[inline(always)]
    fn is_zero(self, a: __m256i) -> bool {
        unsafe { _mm256_testz_si256(a, a) == 1 }
    }

    #[inline(always)]
    fn nonzero_words(self, a: __m256i) -> u32 {
        15 ^ unsafe { _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(a, _mm256_setzero_si256()))) } as u32
    }

    #[inline(always)]
    fn is_saturated(self, a: __m256i) -> bool {
        unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi8(a, _mm256_set1_epi8(-1))) != 0 }
    }

    #[inline(always)]
    fn interleave(self, a: __m256i, b: __m256i) -> [__m256i; 2] {
        unsafe { [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)] }
    }

    #[inline(always)]
    fn add_bytes(self, cells: &mut Cells, bytes: &[u8; 16]) {
        cells.0 = cast(unsafe { _mm256_adds_epu16(cast(cells.0), _mm256_cvtepu8_epi16(cast(*bytes))) });
    }

    #[inline(always)]
    fn disjoint(self, words: &[u64], mask: u64) -> u8 {
        unsafe {
            let shared = _mm256_and_si256(load(words), _mm256_set1_epi64x(mask as i64));
            _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(shared, _mm256_setzero_si256()))) as u8
        }
    }

    #[inline(always)]
    fn compress(self, words: &[u64], chosen: u8, out: &mut [u64]) {
        let order = cast(COMPRESSIONS[usize::from(chosen & 15)]);
        let packed: [u64; 4] = cast(unsafe { _mm256_permutevar8x32_epi32(load(words), order) });
        out.copy_from_slice(&packed);
    }
}

#[derive(Clone, Copy)]
pub struct Avx2U32s(__m256i);

operators! { Avx2U32s:
    BitAnd bitand |a, b| unsafe { _mm256_and_si256(a, b) };
    BitOr bitor |a, b| unsafe { _mm256_or_si256(a, b) };
    BitXor bitxor |a, b| unsafe { _mm256_xor_si256(a, b) };
    Sub sub |a, b| unsafe { _mm256_sub_epi32(a, b) };
}

impl Avx2U32s {
    /// The set bits in each 16 bits: a multiply-add sums the counts of their two bytes.
    #[inline(always)]
    fn ones_in_halves(self) -> __m256i {
        unsafe { _mm256_maddubs_epi16(ones_in_32_bytes(self.0), _mm256_set1_epi8(1)) }
    }
}

impl U32s for Avx2U32s {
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

pub(super) const ONES_IN_NIBBLE: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// The number of set bits in each byte, by looking its nibbles up.
///
/// # Safety
///
/// The processor must have AVX2.
#[inline(always)]
unsafe fn ones_in_32_bytes(bits: __m256i) -> __m256i {
    unsafe {
        let (table, nibble) = (bytemuck::cast([ONES_IN_NIBBLE; 2]), _mm256_set1_epi8(15));
        let low = _mm256_shuffle_epi8(table, _mm256_and_si256(bits, nibble));
        let high = _mm256_shuffle_epi8(table, _mm256_and_si256(_mm256_srli_epi16::<4>(bits), nibble));
        _mm256_add_epi8(low, high)
    }
}
