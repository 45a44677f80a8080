//! Blocked squares, as a type, so that a board without any compiles to a search that never looks.

use crate::board::Blocked;
use crate::simd::{Lane, Simd};

pub trait Blocking<L: Lane>: Copy + Sync {
    /// `squares` without the blocked ones of each lane's row. Only the low bits of `row` count.
    fn remove<S: Simd>(self, simd: S, squares: S::Lanes<L>, row: S::Lanes<L>) -> S::Lanes<L>;
}

#[derive(Clone, Copy)]
pub struct NoneBlocked;

impl<L: Lane> Blocking<L> for NoneBlocked {
    #[inline(always)]
    fn remove<S: Simd>(self, _: S, squares: S::Lanes<L>, _: S::Lanes<L>) -> S::Lanes<L> {
        squares
    }
}

impl Blocking<u32> for &Blocked {
    #[inline(always)]
    fn remove<S: Simd>(self, simd: S, squares: S::Lanes<u32>, row: S::Lanes<u32>) -> S::Lanes<u32> {
        squares & (simd.look_up(&self.0, row) ^ simd.splat(u32::MAX))
    }
}
