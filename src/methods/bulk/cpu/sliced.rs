//! The family on the even columns, bit-sliced so that the join tests hundreds of placements at once.
//!
//! Trees group the placements by their first queens. Those of a leaf, a cluster, share several
//! diagonals, so most placements of the other quarter fail against all of them in one test.
//! In a cluster each placement is a bit, and the bits form lanes, each of one list.

use std::ops::Range;

use super::Stopped;
use super::family::{Coded, FamilyKey};
use super::slicer::{ClusterBounds, FILE_BITS, Slicer};
use crate::board::Size;
use crate::simd::Simd;

/// A family that may be larger than this gets a tree for each square of its first queen. They are built one
/// by one, so the placements never have to be held all at once.
const LARGEST_SINGLE_TREE: usize = 400_000;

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

pub struct Sliced<S: Simd> {
    pub trees: Vec<Tree<S>>,
    pub planes: Planes,
    pub packing: Packing,
}

#[derive(Clone)]
pub struct Tree<S: Simd> {
    /// In preorder.
    pub nodes: Vec<Node>,
    /// The list of each lane, rising within a cluster. Each cluster starts a new vector.
    pub lists: Vec<u16>,
    /// For each vector of lanes, its [`Planes`].
    pub bits: Vec<S::Vector>,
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

impl<S: Simd> Sliced<S> {
    /// `partner_lists` is about how many lists will be streamed past it at a time.
    pub fn build(
        simd: S,
        key: &FamilyKey,
        packing: Packing,
        partner_lists: usize,
        stopped: &dyn Fn() -> bool,
    ) -> Result<Self, Stopped> {
        let planes = Planes { side: key.size.get() as usize };
        let mut slicer =
            Slicer::new(simd, planes, packing, ClusterBounds::new(packing, partner_lists), key.lists.len());
        let first_file = if key.bytes() > LARGEST_SINGLE_TREE { (1 << FILE_BITS) - 1 } else { 0 };
        let (mut trees, mut placements) = (Vec::new(), Vec::<Coded>::new());
        key.search(FILE_BITS, stopped, |placement| {
            if placements.first().is_some_and(|first| (first.code ^ placement.files) & first_file != 0) {
                trees.push(slicer.tree(&placements));
                placements.clear();
            }
            placements.push(Coded::new(placement));
        })?;
        trees.extend((!placements.is_empty()).then(|| slicer.tree(&placements)));
        Ok(Self { trees, planes, packing })
    }

    pub fn bytes(&self) -> usize {
        let bytes =
            |tree: &Tree<S>| size_of_val(&tree.nodes[..]) + size_of_val(&tree.lists[..]) + size_of_val(&tree.bits[..]);
        self.trees.iter().map(bytes).sum()
    }
}
