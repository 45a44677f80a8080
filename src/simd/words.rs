//! Vectors of 32-bit words, with the few operations that a backtracking search needs.

use std::ops::{BitAnd, BitOr, BitXor, Sub};

/// A value of this type proves that the processor has the instructions.
pub trait Isa: Copy {
    type Words: Words;

    /// Runs `work` compiled with the instructions enabled. All that it calls must be inlined into it.
    fn enable<T>(self, work: impl FnOnce() -> T) -> T;
    fn splat(self, value: u32) -> Self::Words;
    /// The first [`Words::LANES`] of `from`.
    fn load(self, from: &[u32]) -> Self::Words;
}

pub trait Words:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Sub<Output = Self>
{
    const LANES: usize;

    /// A shift by 32 or more gives 0, in both directions.
    fn shift_left(self, counts: Self) -> Self;
    fn shift_right(self, counts: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// The number of set bits, times 256.
    fn ones_times_256(self) -> Self;
    /// [`Words::ones_times_256`] of two vectors whose low 16 bits are all set, which lets them share a count.
    #[inline(always)]
    fn half_full_ones(self, other: Self) -> [Self; 2] {
        [self.ones_times_256(), other.ones_times_256()]
    }
    /// One bit for each lane that is not zero.
    fn nonzero(self) -> u32;
    /// Packs the lanes chosen by `keep` into the start of `to`. May write all its first `LANES` words.
    fn store_kept(self, keep: u32, to: &mut [u32]);
}

/// Implements the operators that [`Words`] requires, from one expression each.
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
#[cfg(target_arch = "x86_64")]
pub(super) use operators;

#[derive(Clone, Copy)]
pub struct Portable;

#[derive(Clone, Copy)]
pub struct PortableWords([u32; 8]);

#[inline(always)]
fn pairwise(a: [u32; 8], b: [u32; 8], operation: impl Fn(u32, u32) -> u32) -> [u32; 8] {
    std::array::from_fn(|lane| operation(a[lane], b[lane]))
}

operators! { PortableWords:
    BitAnd bitand |a, b| pairwise(a, b, u32::bitand);
    BitOr bitor |a, b| pairwise(a, b, u32::bitor);
    BitXor bitxor |a, b| pairwise(a, b, u32::bitxor);
    Sub sub |a, b| pairwise(a, b, u32::wrapping_sub);
}

impl Isa for Portable {
    type Words = PortableWords;

    #[inline(never)]
    fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn splat(self, value: u32) -> PortableWords {
        PortableWords([value; 8])
    }

    #[inline(always)]
    fn load(self, from: &[u32]) -> PortableWords {
        PortableWords(*from.first_chunk().expect("a whole vector"))
    }
}

impl Words for PortableWords {
    const LANES: usize = 8;

    #[inline(always)]
    fn shift_left(self, counts: Self) -> Self {
        Self(pairwise(self.0, counts.0, u32::unbounded_shl))
    }

    #[inline(always)]
    fn shift_right(self, counts: Self) -> Self {
        Self(pairwise(self.0, counts.0, u32::unbounded_shr))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(pairwise(self.0, other.0, u32::max))
    }

    #[inline(always)]
    fn ones_times_256(self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane].count_ones() << 8))
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        (0..8).fold(0, |mask, lane| mask | u32::from(self.0[lane] != 0) << lane)
    }

    #[inline(always)]
    fn store_kept(self, keep: u32, to: &mut [u32]) {
        let order = &KEPT_FIRST[keep as usize % 256];
        *to.first_chunk_mut::<8>().expect("a whole vector") =
            std::array::from_fn(|lane| self.0[order[lane] as usize % 8]);
    }
}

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
