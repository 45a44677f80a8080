//! The few vector operations that the join is written in, once for each instruction set.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;

use bytemuck::Pod;

pub use self::portable::Portable;
#[cfg(target_arch = "x86_64")]
pub use self::{avx2::Avx2, avx512::Avx512};

/// Sixteen neighboring cells of a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub struct Cells(pub [u16; 16]);

/// An instruction set. Holding a value proves that the processor runs it.
///
/// Code that uses one must be inlined into a [`Kernel`], or it is compiled without the instructions.
pub trait Simd: Copy + Send + Sync + 'static {
    /// [`Simd::BYTES`] bytes.
    type Vector: Pod + Send + Sync;
    const BYTES: usize;
    /// How many words [`Simd::compress`] takes at once.
    const WORDS: usize;

    fn run<K: Kernel>(self, kernel: K) -> K::Output;

    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// `a & !b`.
    fn and_not(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The greater byte of each lane.
    fn max(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Adds to each lane the number of ones in that lane of `bits`, stopping at 255.
    fn add_ones(self, counts: Self::Vector, bits: Self::Vector) -> Self::Vector;

    fn is_zero(self, a: Self::Vector) -> bool;

    /// Bit i says whether any of the bytes `8 * i` to `8 * i + 7` is not zero.
    fn nonzero_words(self, a: Self::Vector) -> u32;

    /// Whether any lane is 255.
    fn is_saturated(self, a: Self::Vector) -> bool;

    /// Within each 16 bytes, alternates between `a` and `b`: their first eight bytes, then their last.
    fn interleave(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];

    /// Adds a byte to each cell, stopping at 65,535.
    fn add_bytes(self, cells: &mut Cells, bytes: &[u8; 16]);

    /// Bit i says whether word i of the [`Simd::WORDS`] shares no bit with `mask`.
    fn disjoint(self, words: &[u64], mask: u64) -> u8;

    /// Copies the words that `chosen` names to the front of `out`, and may overwrite the rest.
    /// Both slices have [`Simd::WORDS`] words.
    fn compress(self, words: &[u64], chosen: u8, out: &mut [u64]);
}

/// Work for [`Simd::run`] to compile with its instructions. Mark `run` as `#[inline(always)]`.
pub trait Kernel {
    type Output;

    fn run(self) -> Self::Output;
}

/// The places of a word's ones, lowest first.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}
