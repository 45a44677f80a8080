//! How a sliced family is laid out: trees whose clusters hold a placement in each bit.

use std::ops::Range;

use crate::board::Size;
use crate::simd::{Simd, Vectors};

/// On a color with more than this share of the queens, so few pairs fit that adding them one by one is faster.
const SPARSE_FROM_PERCENT: u32 = 61;

/// How placements are laid in lanes, which decides how their hits are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// A lane is a byte with up to eight placements.
    Dense,
    /// A lane is a bit.
    Sparse,
}

impl Packing {
    pub fn for_queens(size: Size, queens: u32) -> Self {
        if 100 * queens > SPARSE_FROM_PERCENT * size.get() { Self::Sparse } else { Self::Dense }
    }

    pub const fn lane_bits(self) -> usize {
        match self {
            Self::Dense => 8,
            Self::Sparse => 1,
        }
    }

    pub const fn lanes_per_vector<S: Simd>(self) -> usize {
        8 * S::BYTES / self.lane_bits()
    }
}

pub struct Tree {
    /// In preorder.
    pub nodes: Vec<Node>,
    /// The list of each lane, rising within a cluster. Each cluster starts a new vector.
    pub lists: Vec<u16>,
    /// For each vector of lanes, its [`Planes`].
    pub bits: Vectors,
}

#[derive(Clone)]
pub struct Node {
    /// The diagonals that all placements below use.
    pub shared: u64,
    /// The index of the first node that is not below this one.
    pub end: usize,
    /// Empty unless the node is a cluster.
    pub lanes: Range<usize>,
}

/// The bit planes of a vector: for each rising and then each falling diagonal the placements that use it, and last
/// those that exist.
#[derive(Clone, Copy)]
pub struct Planes {
    /// How many diagonals there are in each direction.
    pub side: usize,
}

impl Planes {
    pub fn present(self) -> usize {
        2 * self.side
    }

    pub fn count(self) -> usize {
        2 * self.side + 1
    }
}
