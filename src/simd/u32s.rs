//! Vectors of `u32`, with the few operations that a backtracking search needs.

use std::ops::{BitAnd, BitOr, BitXor, Sub};

/// Subtraction wraps.
pub trait U32s:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Sub<Output = Self>
{
    const LANES: usize;

    /// A shift by 32 or more gives 0, in both directions.
    fn shift_left(self, counts: Self) -> Self;
    fn shift_right(self, counts: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// The number of set bits, times 256.
    fn ones_times_256(self) -> Self;
    /// [`U32s::ones_times_256`] of two vectors whose low 16 bits are all set, which lets them share a count.
    #[inline(always)]
    fn half_full_ones(self, other: Self) -> [Self; 2] {
        [self.ones_times_256(), other.ones_times_256()]
    }
    /// One bit for each lane that is not zero.
    fn nonzero(self) -> u32;
    /// Packs the lanes chosen by `keep` into the start of `to`. May write all its first `LANES` words.
    fn store_kept(self, keep: u32, to: &mut [u32]);
}

/// Implements the operators that [`U32s`] requires, from one expression each.
macro_rules! operators {
    ($words:ident $(<$flag:ident>)?:) => {};
    ($words:ident $(<$flag:ident>)?: $trait:ident $name:ident |$a:ident, $b:ident| $body:expr; $($rest:tt)*) => {
        impl$(<const $flag: bool>)? std::ops::$trait for $words$(<$flag>)? {
            type Output = Self;

            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                Self($body)
            }
        }
        operators! { $words $(<$flag>)?: $($rest)* }
    };
}
pub(super) use operators;

/// For each choice among 8 lanes, the numbers of the chosen ones.
pub(super) static KEPT_FIRST: [[u32; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut keep = 0;
    while keep < 256 {
        let (mut rest, mut place) = (keep, 0);
        while rest != 0 {
            table[keep][place] = rest.trailing_zeros();
            (rest, place) = (rest & (rest - 1), place + 1);
        }
        keep += 1;
    }
    table
};
