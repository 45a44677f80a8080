//! AVX-512: 64 lanes, and an instruction or two for every operation.

use std::arch::x86_64::*;
use std::mem::transmute;

use bytemuck::{Pod, Zeroable, cast};

use super::{Cells, Kernel, Simd};
use crate::simd::InstructionSet;
use crate::simd::words_x86::ones_in_64_bytes;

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
    type Vector = Vector;
    const BYTES: usize = 64;
    const WORDS: usize = 8;

    fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512bitalg")]
        fn with_popcount<K: Kernel>(kernel: K) -> K::Output {
            kernel.run()
        }
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
        fn without<K: Kernel>(kernel: K) -> K::Output {
            kernel.run()
        }
        // SAFETY: `self` proves that the processor has these features.
        unsafe { if POPCOUNT { with_popcount(kernel) } else { without(kernel) } }
    }

    #[inline(always)]
    fn and(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves AVX-512.
        store(unsafe { _mm512_and_si512(load(a), load(b)) })
    }

    #[inline(always)]
    fn or(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves AVX-512.
        store(unsafe { _mm512_or_si512(load(a), load(b)) })
    }

    #[inline(always)]
    fn and_not(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves AVX-512.
        store(unsafe { _mm512_andnot_si512(load(b), load(a)) })
    }

    #[inline(always)]
    fn max(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves AVX-512.
        store(unsafe { _mm512_max_epu8(load(a), load(b)) })
    }

    #[inline(always)]
    fn add_ones(self, counts: Vector, bits: Vector) -> Vector {
        // SAFETY: `self` proves AVX-512, and BITALG if `POPCOUNT`.
        unsafe {
            let ones = if POPCOUNT { _mm512_popcnt_epi8(load(bits)) } else { ones_in_64_bytes(load(bits)) };
            store(_mm512_adds_epu8(load(counts), ones))
        }
    }

    #[inline(always)]
    fn is_zero(self, a: Vector) -> bool {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_test_epi64_mask(load(a), load(a)) == 0 }
    }

    #[inline(always)]
    fn nonzero_words(self, a: Vector) -> u32 {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_test_epi64_mask(load(a), load(a)) }.into()
    }

    #[inline(always)]
    fn is_saturated(self, a: Vector) -> bool {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_cmpeq_epi8_mask(load(a), _mm512_set1_epi8(-1)) != 0 }
    }

    #[inline(always)]
    fn interleave(self, a: Vector, b: Vector) -> [Vector; 2] {
        // SAFETY: `self` proves AVX-512.
        unsafe { [store(_mm512_unpacklo_epi8(load(a), load(b))), store(_mm512_unpackhi_epi8(load(a), load(b)))] }
    }

    #[inline(always)]
    fn add_bytes(self, cells: &mut Cells, bytes: &[u8; 16]) {
        // SAFETY: `self` proves AVX-512.
        cells.0 = cast(unsafe { _mm256_adds_epu16(cast(cells.0), _mm256_cvtepu8_epi16(cast(*bytes))) });
    }

    #[inline(always)]
    fn disjoint(self, words: &[u64], mask: u64) -> u8 {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_testn_epi64_mask(load_words(words), _mm512_set1_epi64(mask as i64)) }
    }

    #[inline(always)]
    fn compress(self, words: &[u64], chosen: u8, out: &mut [u64]) {
        // SAFETY: `self` proves AVX-512.
        out.copy_from_slice(&store(unsafe { _mm512_maskz_compress_epi64(chosen, load_words(words)) }).0);
    }
}
