//! AVX2: 32 lanes, with table look-ups for the population count and the compression that it lacks.

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, cast};

use super::{Cells, Kernel, Simd};
use crate::simd::InstructionSet;
use crate::simd::words_x86::ones_in_32_bytes;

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
    type Vector = __m256i;
    const BYTES: usize = 32;
    const WORDS: usize = 4;

    fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn run<K: Kernel>(kernel: K) -> K::Output {
            kernel.run()
        }
        // SAFETY: `self` proves that the processor has these features.
        unsafe { run(kernel) }
    }

    #[inline(always)]
    fn and(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_and_si256(a, b) }
    }

    #[inline(always)]
    fn or(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_or_si256(a, b) }
    }

    #[inline(always)]
    fn and_not(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_andnot_si256(b, a) }
    }

    #[inline(always)]
    fn max(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_max_epu8(a, b) }
    }

    #[inline(always)]
    fn add_ones(self, counts: __m256i, bits: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_adds_epu8(counts, ones_in_32_bytes(bits)) }
    }

    #[inline(always)]
    fn is_zero(self, a: __m256i) -> bool {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_testz_si256(a, a) == 1 }
    }

    #[inline(always)]
    fn nonzero_words(self, a: __m256i) -> u32 {
        // SAFETY: `self` proves AVX2.
        15 ^ unsafe { _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(a, _mm256_setzero_si256()))) } as u32
    }

    #[inline(always)]
    fn is_saturated(self, a: __m256i) -> bool {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi8(a, _mm256_set1_epi8(-1))) != 0 }
    }

    #[inline(always)]
    fn interleave(self, a: __m256i, b: __m256i) -> [__m256i; 2] {
        // SAFETY: `self` proves AVX2.
        unsafe { [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)] }
    }

    #[inline(always)]
    fn add_bytes(self, cells: &mut Cells, bytes: &[u8; 16]) {
        // SAFETY: `self` proves AVX2.
        cells.0 = cast(unsafe { _mm256_adds_epu16(cast(cells.0), _mm256_cvtepu8_epi16(cast(*bytes))) });
    }

    #[inline(always)]
    fn disjoint(self, words: &[u64], mask: u64) -> u8 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let shared = _mm256_and_si256(load(words), _mm256_set1_epi64x(mask as i64));
            _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(shared, _mm256_setzero_si256()))) as u8
        }
    }

    #[inline(always)]
    fn compress(self, words: &[u64], chosen: u8, out: &mut [u64]) {
        let order = cast(COMPRESSIONS[usize::from(chosen & 15)]);
        // SAFETY: `self` proves AVX2.
        let packed: [u64; 4] = cast(unsafe { _mm256_permutevar8x32_epi32(load(words), order) });
        out.copy_from_slice(&packed);
    }
}
