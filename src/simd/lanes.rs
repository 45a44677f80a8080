//! Vectors of `u16` or `u32`, with the few operations that a backtracking search needs.

use std::ops::{BitAnd, BitOr, BitXor, Sub};

use bytemuck::Pod;

/// What one lane holds: `u16` or `u32`. A vector has twice as many of the narrow ones.
pub trait Lane: Pod + Into<u32> {
    const BITS: u32 = 8 * size_of::<Self>() as u32;
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    const IS_NARROW: bool = Self::BITS == 16;

    /// The low bits of `value`.
    fn truncate(value: u32) -> Self;
}

impl Lane for u16 {
    #[inline(always)]
    fn truncate(value: u32) -> Self {
        value as Self
    }
}

impl Lane for u32 {
    #[inline(always)]
    fn truncate(value: u32) -> Self {
        value
    }
}

/// Each operation works lane by lane, and subtraction wraps.
pub trait Lanes<L: Lane>:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Sub<Output = Self>
{
    /// At most 32.
    const COUNT: usize;

    /// `bits` is less than [`Lane::BITS`], and best a constant.
    fn shift_left(self, bits: u32) -> Self;

    fn shift_right(self, bits: u32) -> Self;

    /// Shifts numbers that are two lanes wide, given as `[low, high]`, and keeps the high half.
    /// Each count is taken modulo [`Lane::BITS`].
    fn funnel_left(halves: [Self; 2], counts: Self) -> Self;

    /// [`Lanes::funnel_left`] the other way, keeping the low half.
    fn funnel_right(halves: [Self; 2], counts: Self) -> Self;

    fn min(self, other: Self) -> Self;

    /// All ones where the two are equal, and zero elsewhere.
    fn equals(self, other: Self) -> Self;

    /// The number of set bits, times 128. Some instruction sets get the factor for nothing.
    fn ones_times_128(self) -> Self;

    /// One bit for each lane that is not zero.
    fn nonzero(self) -> u32;

    /// Packs the lanes chosen by `keep` into the start of `to`. May write all its first [`Lanes::COUNT`].
    fn store_kept(self, keep: u32, to: &mut [L]);
}

/// Marks each function `#[inline(always)]`. One that was called instead would be compiled without the instructions.
macro_rules! inlined {
    ($($function:item)+) => { $(#[inline(always)] $function)+ };
}
pub(super) use inlined;

/// Implements the operators that [`Lanes`] requires for a tuple of a register and a marker, from one expression each.
macro_rules! operators {
    ([$($generics:tt)*] $lanes:ty:) => {};
    ([$($generics:tt)*] $lanes:ty: $trait:ident $name:ident |$a:ident, $b:ident| $body:expr; $($rest:tt)*) => {
        impl<$($generics)*> std::ops::$trait for $lanes {
            type Output = Self;

            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                Self::new($body)
            }
        }
        operators! { [$($generics)*] $lanes: $($rest)* }
    };
}
pub(super) use operators;

/// Calls the intrinsic for 16-bit lanes or that for 32-bit lanes, by the `L` in scope. The caller vouches for both.
#[cfg(target_arch = "x86_64")]
macro_rules! by_width {
    ($narrow:ident, $wide:ident, $($operand:expr),+) => {
        unsafe { if L::IS_NARROW { $narrow($($operand),+) } else { $wide($($operand),+) } }
    };
}
#[cfg(target_arch = "x86_64")]
pub(super) use by_width;

/// Shuffles that stand in for compression. There is one for each choice among some lanes, and it lists the parts of
/// the chosen lanes first: with 4 lanes of 2 parts each, choice `0b1010` starts 2, 3, 6, 7.
pub(super) const fn kept_first<const CHOICES: usize, const PARTS: usize>() -> [[u8; PARTS]; CHOICES] {
    let parts_per_lane = PARTS / CHOICES.ilog2() as usize;
    let mut table = [[0; PARTS]; CHOICES];
    let mut index = 0;
    while index < CHOICES * PARTS {
        let (keep, part) = (index / PARTS, index % PARTS);
        let lane = part / parts_per_lane;
        if keep >> lane & 1 == 1 {
            let earlier = (keep % (1 << lane)).count_ones() as usize;
            table[keep][earlier * parts_per_lane + part % parts_per_lane] = part as u8;
        }
        index += 1;
    }
    table
}
