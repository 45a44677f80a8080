//! The side of a board that the counters can handle.

use super::lines::members;
use crate::error::{Error, Result};

/// A board's side N, from 1 to 32, so that a set of rows or columns fits a `u32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
pub struct Size(u32);

impl Size {
    /// The largest side.
    pub const MAX: u32 = 32;

    /// Checks that `n` is from 1 to 32.
    pub fn new(n: u32) -> Result<Self> {
        if (1..=Self::MAX).contains(&n) {
            Ok(Self(n))
        } else {
            Err(Error::input(format!("N = {n} is out of range: give a size from 1 to {}", Self::MAX)))
        }
    }

    /// The side as a number.
    pub const fn get(self) -> u32 {
        self.0
    }

    /// The set of all rows, or of all columns.
    pub(crate) const fn all_lines(self) -> u32 {
        u32::MAX >> (32 - self.0)
    }

    /// Twice the distance of a row or column from the center.
    pub(crate) const fn off_center(self, line: u32) -> u32 {
        (2 * line + 1).abs_diff(self.0)
    }

    /// The members of a set of lines, nearest to the center first.
    pub(crate) fn center_first(self, set: u32) -> Vec<u32> {
        let mut lines: Vec<u32> = members(set).collect();
        lines.sort_by_cached_key(|&line| self.off_center(line));
        lines
    }
}
