//! AVX2: 32 bytes, with table look-ups for the population count and the compression that it lacks.
//!
//! SAFETY, for every block in this file: a proof is made only after the processor was found to have its
//! instructions, and [`Lanes`] only from a proof. Loads and stores go through slices that were first
//! cut to the length of a vector.

use std::arch::x86_64::*;
use std::marker::PhantomData;
use std::slice;

use bytemuck::{cast, cast_slice};

use super::lanes::{by_width, inlined, kept_first, operators};
use super::{Cells, InstructionSet, Lane, Lanes, Simd};

#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        InstructionSet::Avx2.is_available().then_some(Self(()))
    }
}

static KEPT_U16S_FIRST: [[u8; 16]; 256] = kept_first();
static KEPT_U32S_FIRST: [[u8; 8]; 256] = kept_first();
static KEPT_U64S_FIRST: [__m256i; 16] = widened(kept_first());

/// The low bytes of 2^index and of 2^(15 - index).
const RISING_POWERS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
const FALLING_POWERS: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 128, 64, 32, 16, 8, 4, 2, 1];

/// Spares the sieve, which does little else, an instruction for each shuffle.
const fn widened(orders: [[u8; 8]; 16]) -> [__m256i; 16] {
    let mut wide = [[0u32; 8]; 16];
    let mut index = 0;
    while index < 16 * 8 {
        wide[index / 8][index % 8] = orders[index / 8][index % 8] as u32;
        index += 1;
    }
    // SAFETY: both are 32 bytes that may hold anything.
    unsafe { std::mem::transmute(wide) }
}

#[inline(always)]
fn load(words: &[u64]) -> __m256i {
    cast(<[u64; 4]>::try_from(words).expect("four words"))
}

impl Simd for Avx2 {
    type Lanes<L: Lane> = Avx2Lanes<L>;
    type Vector = __m256i;
    const BYTES: usize = 32;
    const WORDS: usize = 4;

    inlined! {
        fn run<T>(self, work: impl FnMut() -> T) -> T {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn run<T>(mut work: impl FnMut() -> T) -> T {
                work()
            }
            unsafe { run(work) }
        }

        fn splat<L: Lane>(self, value: u32) -> Self::Lanes<L> { Avx2Lanes::splat(value) }

        fn load<L: Lane>(self, from: &[L]) -> Self::Lanes<L> {
            Avx2Lanes::new(unsafe { _mm256_loadu_si256(from[..Avx2Lanes::<L>::COUNT].as_ptr().cast()) })
        }

        fn look_up(self, table: &[u32; 32], indices: Self::Lanes<u32>) -> Self::Lanes<u32> {
            // Masked, every index is within the table.
            Avx2Lanes::new(unsafe {
                _mm256_i32gather_epi32::<4>(table.as_ptr().cast(), _mm256_and_si256(indices.0, _mm256_set1_epi32(31)))
            })
        }

        fn and(self, a: __m256i, b: __m256i) -> __m256i { unsafe { _mm256_and_si256(a, b) } }
        fn or(self, a: __m256i, b: __m256i) -> __m256i { unsafe { _mm256_or_si256(a, b) } }
        fn and_not(self, a: __m256i, b: __m256i) -> __m256i { unsafe { _mm256_andnot_si256(b, a) } }
        fn max(self, a: __m256i, b: __m256i) -> __m256i { unsafe { _mm256_max_epu8(a, b) } }

        fn add_ones(self, counts: __m256i, bits: __m256i) -> __m256i {
            unsafe { _mm256_adds_epu8(counts, ones_in_32_bytes(bits)) }
        }

        fn is_zero(self, a: __m256i) -> bool { unsafe { _mm256_testz_si256(a, a) == 1 } }

        fn nonzero_words(self, a: __m256i) -> u32 {
            let zero = unsafe { _mm256_castsi256_pd(_mm256_cmpeq_epi64(a, _mm256_setzero_si256())) };
            15 ^ unsafe { _mm256_movemask_pd(zero) } as u32
        }

        fn is_saturated(self, a: __m256i) -> bool {
            unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi8(a, _mm256_set1_epi8(-1))) != 0 }
        }

        fn interleave(self, a: __m256i, b: __m256i) -> [__m256i; 2] {
            unsafe { [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)] }
        }

        fn add_bytes(self, cells: &mut Cells, bytes: &[u8; 16]) {
            cells.0 = cast(unsafe { _mm256_adds_epu16(cast(cells.0), _mm256_cvtepu8_epi16(cast(*bytes))) });
        }

        fn disjoint(self, words: &[u64], mask: u64) -> u8 {
            unsafe {
                let shared = _mm256_and_si256(load(words), _mm256_set1_epi64x(mask as i64));
                _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(shared, _mm256_setzero_si256()))) as u8
            }
        }

        fn compress(self, words: &[u64], chosen: u8, out: &mut [u64]) {
            let order = KEPT_U64S_FIRST[usize::from(chosen & 15)];
            let packed: [u64; 4] = cast(unsafe { _mm256_permutevar8x32_epi32(load(words), order) });
            out.copy_from_slice(&packed);
        }
    }
}

#[derive(Clone, Copy)]
pub struct Avx2Lanes<L>(__m256i, PhantomData<L>);

operators! { [L: Lane] Avx2Lanes<L>:
    BitAnd bitand |a, b| unsafe { _mm256_and_si256(a, b) };
    BitOr bitor |a, b| unsafe { _mm256_or_si256(a, b) };
    BitXor bitxor |a, b| unsafe { _mm256_xor_si256(a, b) };
    Sub sub |a, b| by_width!(_mm256_sub_epi16, _mm256_sub_epi32, a, b);
}

impl<L: Lane> Avx2Lanes<L> {
    inlined! {
        fn new(register: __m256i) -> Self { Self(register, PhantomData) }
        fn splat(value: u32) -> Self { Self::new(by_width!(_mm256_set1_epi16, _mm256_set1_epi32, value as _)) }

        /// AVX2 cannot shift 16-bit lanes by counts of their own, so this multiplies them by a power of two.
        /// Its low byte is looked up at `count % 16`, and its high byte, 8 places on, in the same table.
        fn multiply_narrow([low, high]: [Self; 2], counts: Self, power_bytes: [u8; 16]) -> Self {
            const LOW_BYTE_TWICE: [u8; 16] = [0, 0, 2, 2, 4, 4, 6, 6, 8, 8, 10, 10, 12, 12, 14, 14];
            unsafe {
                let counts = Self::new(_mm256_shuffle_epi8(counts.0, cast([LOW_BYTE_TWICE; 2])));
                let places = (counts & Self::splat(0x0f0f)) ^ Self::splat(0x0800);
                let powers = _mm256_shuffle_epi8(cast([power_bytes; 2]), places.0);
                Self::new(_mm256_mullo_epi16(high.0, powers)) | Self::new(_mm256_mulhi_epu16(low.0, powers))
            }
        }
    }
}

impl<L: Lane> Lanes<L> for Avx2Lanes<L> {
    const COUNT: usize = 32 / size_of::<L>();

    inlined! {
        fn shift_left(self, bits: u32) -> Self {
            Self::new(by_width!(_mm256_sll_epi16, _mm256_sll_epi32, self.0, _mm_cvtsi32_si128(bits as i32)))
        }

        fn shift_right(self, bits: u32) -> Self {
            Self::new(by_width!(_mm256_srl_epi16, _mm256_srl_epi32, self.0, _mm_cvtsi32_si128(bits as i32)))
        }

        fn funnel_left([low, high]: [Self; 2], counts: Self) -> Self {
            if L::IS_NARROW {
                return Self::multiply_narrow([low, high], counts, RISING_POWERS);
            }
            let counts = counts & Self::splat(31);
            let rest = Self::splat(32) - counts;
            unsafe { Self::new(_mm256_sllv_epi32(high.0, counts.0)) | Self::new(_mm256_srlv_epi32(low.0, rest.0)) }
        }

        fn funnel_right([low, high]: [Self; 2], counts: Self) -> Self {
            if L::IS_NARROW {
                // This is a shift left by 16 - count, in two parts, since 2^16 does not fit a lane.
                let doubled = [low.shift_left(1), high.shift_left(1) | low.shift_right(15)];
                return Self::multiply_narrow(doubled, counts, FALLING_POWERS);
            }
            let counts = counts & Self::splat(31);
            let rest = Self::splat(32) - counts;
            unsafe { Self::new(_mm256_srlv_epi32(low.0, counts.0)) | Self::new(_mm256_sllv_epi32(high.0, rest.0)) }
        }

        fn min(self, other: Self) -> Self { Self::new(by_width!(_mm256_min_epu16, _mm256_min_epu32, self.0, other.0)) }

        fn equals(self, other: Self) -> Self {
            Self::new(by_width!(_mm256_cmpeq_epi16, _mm256_cmpeq_epi32, self.0, other.0))
        }

        /// Multiply-adds sum the counts of a lane's bytes.
        fn ones_times_128(self) -> Self {
            unsafe {
                let pairs = _mm256_maddubs_epi16(_mm256_set1_epi8(128u8 as i8), ones_in_32_bytes(self.0));
                Self::new(if L::IS_NARROW { pairs } else { _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)) })
            }
        }

        fn nonzero(self) -> u32 {
            let zero = self.equals(Self::splat(0)).0;
            let zero = unsafe {
                if L::IS_NARROW {
                    let (low, high) = (_mm256_castsi256_si128(zero), _mm256_extracti128_si256::<1>(zero));
                    _mm_movemask_epi8(_mm_packs_epi16(low, high))
                } else {
                    _mm256_movemask_ps(_mm256_castsi256_ps(zero))
                }
            };
            zero as u32 ^ ((1 << Self::COUNT) - 1)
        }

        fn store_kept(self, keep: u32, to: &mut [L]) {
            let to = &mut to[..Self::COUNT];
            unsafe {
                if L::IS_NARROW {
                    let orders = _mm256_set_m128i(narrow_order(keep, 1), narrow_order(keep, 0));
                    store_narrow_parts(cast::<_, [_; 2]>(_mm256_shuffle_epi8(self.0, orders)), keep, to);
                } else {
                    let order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(cast(KEPT_U32S_FIRST[keep as usize % 256])));
                    _mm256_storeu_si256(to.as_mut_ptr().cast(), _mm256_permutevar8x32_epi32(self.0, order));
                }
            }
        }
    }
}

/// Bytes are shuffled only within 128-bit parts. This order compresses the eight 16-bit lanes of one part.
#[inline(always)]
pub(super) fn narrow_order(keep: u32, part: usize) -> __m128i {
    cast(KEPT_U16S_FIRST[usize::from(keep.to_le_bytes()[part])])
}

/// Stores parts that were compressed by [`narrow_order`], each over the unused end of the one before.
#[inline(always)]
pub(super) fn store_narrow_parts<L: Lane, const PARTS: usize>(parts: [__m128i; PARTS], keep: u32, to: &mut [L]) {
    let mut len = 0;
    for (part, keep) in parts.iter().zip(keep.to_le_bytes()) {
        to[len..][..8].copy_from_slice(cast_slice(slice::from_ref(part)));
        len += keep.count_ones() as usize;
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
