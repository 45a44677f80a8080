//! AVX-512: 64 bytes, and an instruction or two for every operation.
//!
//! SAFETY, for every block in this file: a proof is made only after the processor was found to have its
//! instructions, and [`Lanes`] only from a proof. Loads and stores go through slices that were first
//! cut to the length of a vector.

use std::arch::x86_64::*;
use std::array;
use std::marker::PhantomData;

use bytemuck::cast;

use super::avx2::{ONES_IN_NIBBLE, narrow_order, store_narrow_parts};
use super::lanes::{by_width, inlined, operators};
use super::{Cells, InstructionSet, Lane, Lanes, Simd};

/// `ICE_LAKE` adds population counts, funnel shifts and compression of 16-bit lanes, which are otherwise made up
/// much as in AVX2.
#[derive(Clone, Copy, Debug)]
pub struct Avx512<const ICE_LAKE: bool>(());

impl<const ICE_LAKE: bool> Avx512<ICE_LAKE> {
    pub fn detect() -> Option<Self> {
        if ICE_LAKE { InstructionSet::Avx512 } else { InstructionSet::Avx512Bw }.is_available().then_some(Self(()))
    }
}

#[inline(always)]
fn load_words(words: &[u64]) -> __m512i {
    cast(<[u64; 8]>::try_from(words).expect("eight words"))
}

impl<const ICE_LAKE: bool> Simd for Avx512<ICE_LAKE> {
    type Lanes<L: Lane> = Avx512Lanes<L, ICE_LAKE>;
    type Vector = __m512i;
    const BYTES: usize = 64;
    const WORDS: usize = 8;

    inlined! {
        fn run<T>(self, work: impl FnMut() -> T) -> T {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
            #[target_feature(enable = "avx512bitalg,avx512vbmi2,avx512vpopcntdq")]
            fn ice_lake<T>(mut work: impl FnMut() -> T) -> T {
                work()
            }
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
            fn skylake<T>(mut work: impl FnMut() -> T) -> T {
                work()
            }
            unsafe { if ICE_LAKE { ice_lake(work) } else { skylake(work) } }
        }

        fn splat<L: Lane>(self, value: u32) -> Self::Lanes<L> { Avx512Lanes::splat(value) }

        fn load<L: Lane>(self, from: &[L]) -> Self::Lanes<L> {
            Avx512Lanes::new(unsafe { _mm512_loadu_si512(from[..Self::Lanes::<L>::COUNT].as_ptr().cast()) })
        }

        fn look_up(self, table: &[u32; 32], indices: Self::Lanes<u32>) -> Self::Lanes<u32> {
            let (low, high) = (self.load(&table[..16]), self.load(&table[16..]));
            Avx512Lanes::new(unsafe { _mm512_permutex2var_epi32(low.0, indices.0, high.0) })
        }

        fn and(self, a: __m512i, b: __m512i) -> __m512i { unsafe { _mm512_and_si512(a, b) } }
        fn or(self, a: __m512i, b: __m512i) -> __m512i { unsafe { _mm512_or_si512(a, b) } }
        fn and_not(self, a: __m512i, b: __m512i) -> __m512i { unsafe { _mm512_andnot_si512(b, a) } }
        fn max(self, a: __m512i, b: __m512i) -> __m512i { unsafe { _mm512_max_epu8(a, b) } }

        fn add_ones(self, counts: __m512i, bits: __m512i) -> __m512i {
            unsafe {
                let ones = if ICE_LAKE { _mm512_popcnt_epi8(bits) } else { ones_in_64_bytes(bits) };
                _mm512_adds_epu8(counts, ones)
            }
        }

        fn is_zero(self, a: __m512i) -> bool { unsafe { _mm512_test_epi64_mask(a, a) == 0 } }
        fn nonzero_words(self, a: __m512i) -> u32 { unsafe { _mm512_test_epi64_mask(a, a) }.into() }
        fn is_saturated(self, a: __m512i) -> bool { unsafe { _mm512_cmpeq_epi8_mask(a, _mm512_set1_epi8(-1)) != 0 } }

        fn interleave(self, a: __m512i, b: __m512i) -> [__m512i; 2] {
            unsafe { [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)] }
        }

        fn add_bytes(self, cells: &mut Cells, bytes: &[u8; 16]) {
            cells.0 = cast(unsafe { _mm256_adds_epu16(cast(cells.0), _mm256_cvtepu8_epi16(cast(*bytes))) });
        }

        fn disjoint(self, words: &[u64], mask: u64) -> u8 {
            unsafe { _mm512_testn_epi64_mask(load_words(words), _mm512_set1_epi64(mask as i64)) }
        }

        fn compress(self, words: &[u64], chosen: u8, out: &mut [u64]) {
            let packed: [u64; 8] = cast(unsafe { _mm512_maskz_compress_epi64(chosen, load_words(words)) });
            out.copy_from_slice(&packed);
        }
    }
}

#[derive(Clone, Copy)]
pub struct Avx512Lanes<L, const ICE_LAKE: bool>(__m512i, PhantomData<L>);

operators! { [L: Lane, const ICE_LAKE: bool] Avx512Lanes<L, ICE_LAKE>:
    BitAnd bitand |a, b| unsafe { _mm512_and_si512(a, b) };
    BitOr bitor |a, b| unsafe { _mm512_or_si512(a, b) };
    BitXor bitxor |a, b| unsafe { _mm512_xor_si512(a, b) };
    Sub sub |a, b| by_width!(_mm512_sub_epi16, _mm512_sub_epi32, a, b);
}

impl<L: Lane, const ICE_LAKE: bool> Avx512Lanes<L, ICE_LAKE> {
    inlined! {
        fn new(register: __m512i) -> Self { Self(register, PhantomData) }
        fn splat(value: u32) -> Self { Self::new(by_width!(_mm512_set1_epi16, _mm512_set1_epi32, value as _)) }

        /// `left << left_counts | right >> right_counts`, where a shift by the lane's width gives zero.
        fn join_shifted([left, left_counts]: [Self; 2], [right, right_counts]: [Self; 2]) -> Self {
            Self::new(by_width!(_mm512_sllv_epi16, _mm512_sllv_epi32, left.0, left_counts.0))
                | Self::new(by_width!(_mm512_srlv_epi16, _mm512_srlv_epi32, right.0, right_counts.0))
        }
    }
}

impl<L: Lane, const ICE_LAKE: bool> Lanes<L> for Avx512Lanes<L, ICE_LAKE> {
    const COUNT: usize = 64 / size_of::<L>();

    inlined! {
        fn shift_left(self, bits: u32) -> Self {
            Self::new(by_width!(_mm512_sll_epi16, _mm512_sll_epi32, self.0, _mm_cvtsi32_si128(bits as i32)))
        }

        fn shift_right(self, bits: u32) -> Self {
            Self::new(by_width!(_mm512_srl_epi16, _mm512_srl_epi32, self.0, _mm_cvtsi32_si128(bits as i32)))
        }

        fn funnel_left([low, high]: [Self; 2], counts: Self) -> Self {
            if ICE_LAKE {
                return Self::new(by_width!(_mm512_shldv_epi16, _mm512_shldv_epi32, high.0, low.0, counts.0));
            }
            let counts = counts & Self::splat(L::BITS - 1);
            Self::join_shifted([high, counts], [low, Self::splat(L::BITS) - counts])
        }

        fn funnel_right([low, high]: [Self; 2], counts: Self) -> Self {
            if ICE_LAKE {
                return Self::new(by_width!(_mm512_shrdv_epi16, _mm512_shrdv_epi32, low.0, high.0, counts.0));
            }
            let counts = counts & Self::splat(L::BITS - 1);
            Self::join_shifted([high, Self::splat(L::BITS) - counts], [low, counts])
        }

        fn min(self, other: Self) -> Self { Self::new(by_width!(_mm512_min_epu16, _mm512_min_epu32, self.0, other.0)) }

        fn equals(self, other: Self) -> Self {
            Self::new(unsafe {
                if L::IS_NARROW {
                    _mm512_movm_epi16(_mm512_cmpeq_epi16_mask(self.0, other.0))
                } else {
                    _mm512_movm_epi32(_mm512_cmpeq_epi32_mask(self.0, other.0))
                }
            })
        }

        fn ones_times_128(self) -> Self {
            if ICE_LAKE {
                return Self::new(by_width!(_mm512_popcnt_epi16, _mm512_popcnt_epi32, self.0)).shift_left(7);
            }
            unsafe {
                let pairs = _mm512_maddubs_epi16(_mm512_set1_epi8(128u8 as i8), ones_in_64_bytes(self.0));
                Self::new(if L::IS_NARROW { pairs } else { _mm512_madd_epi16(pairs, _mm512_set1_epi16(1)) })
            }
        }

        fn nonzero(self) -> u32 {
            let lanes = self.0;
            unsafe {
                if L::IS_NARROW {
                    _mm512_test_epi16_mask(lanes, lanes)
                } else {
                    _mm512_test_epi32_mask(lanes, lanes).into()
                }
            }
        }

        /// Compresses in a register: the form that writes to memory is microcoded on Zen 4.
        fn store_kept(self, keep: u32, to: &mut [L]) {
            let to = &mut to[..Self::COUNT];
            if L::IS_NARROW && !ICE_LAKE {
                let orders = cast(array::from_fn::<_, 4, _>(|part| narrow_order(keep, part)));
                let parts: [_; 4] = cast(unsafe { _mm512_shuffle_epi8(self.0, orders) });
                return store_narrow_parts(parts, keep, to);
            }
            let kept = by_width!(_mm512_mask_compress_epi16, _mm512_mask_compress_epi32, self.0, keep as _, self.0);
            unsafe { _mm512_storeu_si512(to.as_mut_ptr().cast(), kept) }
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
