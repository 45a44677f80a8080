//! The family on the even columns, bit-sliced so that the join tests hundreds of placements at once.
//!
//! A tree groups the placements by their first queens. Those of a leaf, a cluster, share several
//! diagonals, so most placements of the other quarter fail against all of them in one test.
//! In a cluster each placement is a bit, and the bits form lanes, each of one list.

use std::ops::Range;

use bytemuck::{Zeroable, cast_slice_mut};

use super::family::{Entry, Limits, Unbuilt};
use crate::methods::bulk::lines::members;
use crate::methods::bulk::quarter::Quarter;
use crate::simd::{Simd, ones};

/// How placements are laid in lanes, which decides how their hits are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// A lane is a byte with up to eight placements.
    Dense,
    /// A lane is a bit.
    Sparse,
}

impl Packing {
    const fn lane_bits(self) -> usize {
        match self {
            Self::Dense => 8,
            Self::Sparse => 1,
        }
    }

    pub const fn lanes_per_vector<S: Simd>(self) -> usize {
        8 * S::BYTES / self.lane_bits()
    }
}

/// What is known of the streamed families that a sliced one will meet. It only affects speed.
#[derive(Clone, Copy)]
pub struct Partner {
    pub rows: u32,
    pub lists: usize,
}

/// A node is a cluster if it is within either bound. Splitting it would let the sieve drop more,
/// but leave lanes and vectors emptier, and take more pair tables.
#[derive(Clone, Copy)]
struct ClusterBounds {
    placements: usize,
    placements_per_list: usize,
}

fn plan(quarter: Quarter, partner: Partner) -> (Packing, ClusterBounds) {
    // The fewer lists are streamed past a cluster, the more its pair tables weigh.
    let scale = |base: usize| base + 70 * base / partner.lists.max(10);
    // Few pairs fit on a color that has more than 61% of the queens.
    if 100 * (quarter.rows.count_ones() + partner.rows) > 61 * quarter.size.get() {
        (Packing::Sparse, ClusterBounds { placements: scale(2000), placements_per_list: 0 })
    } else {
        (Packing::Dense, ClusterBounds { placements: 600, placements_per_list: scale(14) })
    }
}

pub struct Sliced<S: Simd> {
    /// In preorder.
    pub nodes: Vec<Node>,
    /// The list of each lane, rising within a cluster. Each cluster starts a new vector.
    pub lists: Vec<u16>,
    /// For each vector of lanes, its [`Planes`].
    pub bits: Vec<S::Vector>,
    pub planes: Planes,
    pub packing: Packing,
}

pub struct Node {
    /// The diagonals that all placements below use.
    pub shared: u64,
    /// The index of the first node that is not below this one.
    pub end: usize,
    /// Empty unless the node is a cluster.
    pub lanes: Range<usize>,
}

/// The bit planes of a vector: for each diagonal the placements that use it, then those that exist.
#[derive(Clone, Copy)]
pub struct Planes {
    side: usize,
}

impl Planes {
    /// The plane of a bit of a diagonal mask.
    pub fn diagonal(self, bit: u32) -> usize {
        bit as usize % 32 + bit as usize / 32 * self.side
    }

    pub fn present(self) -> usize {
        2 * self.side
    }

    pub fn count(self) -> usize {
        2 * self.side + 1
    }
}

impl<S: Simd> Sliced<S> {
    /// `entries` must be in the order of the search.
    pub fn new(
        quarter: Quarter,
        partner: Partner,
        entries: &[Entry],
        lists: usize,
        limits: Limits,
    ) -> Result<Self, Unbuilt> {
        let planes = Planes { side: quarter.size.get() as usize };
        let (packing, bounds) = plan(quarter, partner);
        let family = Self { nodes: Vec::new(), lists: Vec::new(), bits: Vec::new(), planes, packing };
        let mut slicer = Slicer { family, bounds, limits, slots: vec![0; lists], seen: vec![0; lists.div_ceil(32)] };
        if !entries.is_empty() {
            slicer.add_node(entries, 0)?;
        }
        let mut family = slicer.family;
        family.nodes.shrink_to_fit();
        family.lists.shrink_to_fit();
        family.bits.shrink_to_fit();
        Ok(family)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.lists[..]) + size_of_val(&self.bits[..])
    }
}

struct Slicer<'s, S: Simd> {
    family: Sliced<S>,
    bounds: ClusterBounds,
    limits: Limits<'s>,
    /// By list: its placements in the cluster, and then its next free bit. Zero between clusters.
    slots: Vec<usize>,
    /// A bit for each list that the node has.
    seen: Vec<u32>,
}

impl<S: Simd> Slicer<'_, S> {
    /// The entries agree on their first `depth` rows.
    fn add_node(&mut self, entries: &[Entry], depth: usize) -> Result<(), Unbuilt> {
        self.limits.check(self.family.bytes())?;
        let (first, last) = (entries[0], entries[entries.len() - 1]);
        let is_cluster = self.is_cluster(entries);
        if !is_cluster && first.file(depth) == last.file(depth) {
            return self.add_node(entries, depth + 1);
        }
        let index = self.family.nodes.len();
        self.family.nodes.push(Node { shared: u64::MAX, end: index + 1, lanes: 0..0 });
        if is_cluster {
            let shared = entries.iter().fold(u64::MAX, |shared, entry| shared & entry.diagonals);
            self.family.nodes[index] = Node { shared, end: index + 1, lanes: self.add_cluster(entries, shared) };
            return Ok(());
        }
        let mut rest = entries;
        while let Some(next) = rest.first() {
            let (branch, later) = rest.split_at(rest.partition_point(|entry| entry.file(depth) == next.file(depth)));
            let child = self.family.nodes.len();
            self.add_node(branch, depth + 1)?;
            self.family.nodes[index].shared &= self.family.nodes[child].shared;
            rest = later;
        }
        self.family.nodes[index].end = self.family.nodes.len();
        Ok(())
    }

    fn is_cluster(&mut self, entries: &[Entry]) -> bool {
        if entries.len() <= self.bounds.placements {
            return true;
        }
        if entries.len() > self.bounds.placements_per_list * self.slots.len() {
            return false;
        }
        entries.iter().for_each(|entry| self.seen[entry.list() / 32] |= 1 << (entry.list() % 32));
        let lists: u32 = self.seen.iter_mut().map(|word| std::mem::take(word).count_ones()).sum();
        entries.len() <= self.bounds.placements_per_list * lists as usize
    }

    /// Returns its lanes.
    fn add_cluster(&mut self, entries: &[Entry], shared: u64) -> Range<usize> {
        let Sliced { lists, bits, planes, packing, .. } = &mut self.family;
        let (lane_bits, vector_lanes) = (packing.lane_bits(), packing.lanes_per_vector::<S>());
        for entry in entries {
            self.slots[entry.list()] += 1;
            self.seen[entry.list() / 32] |= 1 << (entry.list() % 32);
        }
        let first = lists.len();
        for (word, seen) in self.seen.iter_mut().enumerate() {
            for list in members(std::mem::take(seen)).map(|bit| 32 * word + bit as usize) {
                let placements = std::mem::replace(&mut self.slots[list], lane_bits * lists.len());
                lists.resize(lists.len() + placements.div_ceil(lane_bits), list as u16);
            }
        }
        let lanes = first..lists.len();
        lists.resize(lanes.end.next_multiple_of(vector_lanes), 0);
        bits.resize(lists.len() / vector_lanes * planes.count(), S::Vector::zeroed());
        let bytes: &mut [u8] = cast_slice_mut(bits);
        for entry in entries {
            let slot = &mut self.slots[entry.list()];
            let (byte, bit) = (*slot / 8, 1 << (*slot % 8));
            *slot += 1;
            let column = &mut bytes[byte / S::BYTES * S::BYTES * planes.count() + byte % S::BYTES..];
            // The join never reads the planes of shared diagonals.
            let own = entry.diagonals & !shared;
            for plane in ones(own & 0xffff_ffff | own >> 32 << planes.side) {
                column[plane * S::BYTES] |= bit;
            }
            column[planes.present() * S::BYTES] |= bit;
        }
        lists[lanes.clone()].iter().for_each(|&list| self.slots[usize::from(list)] = 0);
        lanes
    }
}
