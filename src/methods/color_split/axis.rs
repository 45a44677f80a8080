//! The two axes of a row set's tables: the white even columns c, and the white odd columns d.

use super::row_set::{RowSet, key, mirror_weight};
use crate::board::Size;
use crate::methods::bulk::{Parity, Pattern, white_count};

/// The column sets of one parity in one class, by falling key. The cells of non-zero weight of any
/// row set then lie in a rectangle that is a prefix of both axes.
#[derive(Clone, Debug)]
pub struct Axis {
    sets: Vec<u32>,
    keys: Vec<u32>,
}

/// How far a row set's rectangle reaches along an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach {
    /// Cells below this on both axes have [`RowSet::inner_weight`].
    pub inner: usize,
    /// Cells from this on have weight 0. It exceeds `inner` by at most two.
    pub len: usize,
}

impl Axis {
    /// The sets that match `columns`, without those that a mirror image stands for.
    pub fn new(size: Size, odd_count: u32, parity: Parity, columns: Pattern) -> Self {
        let choices = columns.choices(parity.lines(size), white_count(size, odd_count, parity));
        let mut keyed: Vec<_> =
            choices.filter(|&set| mirror_weight(size, set) > 0).map(|set| (key(size, set, parity), set)).collect();
        keyed.sort_unstable();
        let (keys, sets) = keyed.into_iter().rev().unzip();
        Self { sets, keys }
    }

    /// White's columns, as masks of the board. Black has the other columns of the same parity.
    pub fn sets(&self) -> &[u32] {
        &self.sets
    }

    pub fn reach(&self, row_set: RowSet) -> Reach {
        let threshold = row_set.threshold();
        Reach {
            inner: self.keys.partition_point(|&key| key > threshold),
            len: self.keys.partition_point(|&key| key >= threshold),
        }
    }
}
