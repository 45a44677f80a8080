//! The family on the even columns, bit-sliced so that the join tests hundreds of placements at once.
//!
//! Trees group the placements by their first queens. Those of a leaf, a cluster, share several
//! diagonals, so most placements of the other quarter fail against all of them in one test.
//! In a cluster each placement is a bit, and the bits form lanes, each of one list.

use super::Stopped;
use super::key::{Coded, FamilyKey};
use super::slicer::{ClusterBounds, FILE_BITS, Slicer};
use super::tree::{Packing, Planes, Tree};
use crate::simd::{InstructionSet, with_simd};

/// A family that may be larger than this gets a tree for each square of its first queen. They are built one
/// by one, so the placements never have to be held all at once.
const LARGEST_SINGLE_TREE: usize = 400_000;

/// [`Slicer::tree`] with any instruction set, so that the search that feeds it is compiled once.
type AnySlicer = Box<dyn FnMut(&[Coded]) -> Tree>;

pub struct Sliced {
    pub trees: Vec<Tree>,
    pub planes: Planes,
    pub packing: Packing,
}

impl Sliced {
    /// `partner_lists` is about how many lists will be streamed past it at a time.
    pub fn build(
        instruction_set: InstructionSet,
        key: &FamilyKey,
        packing: Packing,
        partner_lists: usize,
        stopped: &dyn Fn() -> bool,
    ) -> Result<Self, Stopped> {
        let (planes, bounds) = (Planes { side: key.size.get() as usize }, ClusterBounds::new(packing, partner_lists));
        let mut slice = with_simd!(instruction_set, |simd| -> AnySlicer {
            let mut slicer = Slicer::new(simd, planes, packing, bounds, key.lists.len());
            Box::new(move |placements| slicer.tree(placements))
        });
        let first_file = if key.bytes() > LARGEST_SINGLE_TREE { (1 << FILE_BITS) - 1 } else { 0 };
        let (mut trees, mut placements) = (Vec::new(), Vec::<Coded>::new());
        key.search(FILE_BITS, stopped, |placement| {
            if placements.first().is_some_and(|first| (first.code ^ placement.files) & first_file != 0) {
                trees.push(slice(&placements));
                placements.clear();
            }
            placements.push(Coded::new(placement));
        })?;
        trees.extend((!placements.is_empty()).then(|| slice(&placements)));
        Ok(Self { trees, planes, packing })
    }

    pub fn bytes(&self) -> usize {
        let bytes =
            |tree: &Tree| size_of_val(&tree.nodes[..]) + size_of_val(&tree.lists[..]) + tree.bits.get::<u8>().len();
        self.trees.iter().map(bytes).sum()
    }
}
