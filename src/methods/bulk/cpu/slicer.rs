//! Turns placements into a tree of bit-sliced clusters.

use std::ops::Range;

use bytemuck::{Zeroable, cast_slice_mut};

use super::key::Coded;
use super::tree::{Node, Packing, Planes, Tree};
use crate::board::members;
use crate::simd::{Simd, Vectors, vectorized};

/// A sliced quarter may have 17 files.
pub const FILE_BITS: usize = 5;
/// A code has room for the files of this many rows.
const DEEPEST: usize = Coded::LIST_SHIFT / FILE_BITS;

/// The most placements of a sparse cluster, and of a dense one for each list that it has.
const SPARSE_CLUSTER: usize = 2000;
const DENSE_CLUSTER_PER_LIST: usize = 18;

/// A node is a cluster if it is within either bound. Splitting it would let the sieve drop more,
/// but leave lanes and vectors emptier, and take more pair tables.
#[derive(Clone, Copy)]
pub struct ClusterBounds {
    placements: usize,
    placements_per_list: usize,
}

impl ClusterBounds {
    pub fn new(packing: Packing, partner_lists: usize) -> Self {
        // The fewer lists are streamed past a cluster, the more its pair tables weigh.
        let scale = |base: usize| base + 70 * base / partner_lists.max(10);
        match packing {
            Packing::Sparse => Self { placements: scale(SPARSE_CLUSTER), placements_per_list: 0 },
            Packing::Dense => Self { placements: 600, placements_per_list: scale(DENSE_CLUSTER_PER_LIST) },
        }
    }
}

pub struct Slicer<S: Simd> {
    simd: S,
    planes: Planes,
    packing: Packing,
    bounds: ClusterBounds,
    /// By list: its placements in the cluster, and then its next free bit. Zero between clusters.
    slots: Vec<usize>,
    /// A bit for each list that the node has.
    seen: Vec<u32>,
    /// The fields of the tree so far.
    nodes: Vec<Node>,
    lists: Vec<u16>,
    bits: Vec<S::Vector>,
    /// For each vector of a cluster, 64 vectors of words that are turned into its planes.
    squares: Vec<[S::Vector; 64]>,
}

impl<S: Simd> Slicer<S> {
    pub fn new(simd: S, planes: Planes, packing: Packing, bounds: ClusterBounds, lists: usize) -> Self {
        let (nodes, bits, squares) = Default::default();
        let (slots, seen) = (vec![0; lists], vec![0; lists.div_ceil(32)]);
        Self { simd, planes, packing, bounds, slots, seen, nodes, lists: Vec::new(), bits, squares }
    }

    /// There must be some placements, in the order of the search.
    pub fn tree(&mut self, placements: &[Coded]) -> Tree {
        self.add_node(placements, 0);
        // Copies have no spare capacity, and leave this memory for the next tree.
        let mut bits = Vectors::zeroed(size_of_val(&self.bits[..]));
        bits.get_mut()[..self.bits.len()].copy_from_slice(&self.bits);
        self.bits.clear();
        Tree { nodes: self.nodes.drain(..).collect(), lists: self.lists.drain(..).collect(), bits }
    }

    /// The placements agree on their first `depth` rows.
    fn add_node(&mut self, placements: &[Coded], depth: usize) {
        let file = |placement: &Coded| placement.code >> (FILE_BITS * depth) & ((1 << FILE_BITS) - 1);
        let is_cluster = depth == DEEPEST || self.is_cluster(placements);
        if !is_cluster && placements.first().map(file) == placements.last().map(file) {
            return self.add_node(placements, depth + 1);
        }
        let index = self.nodes.len();
        self.nodes.push(Node { shared: u64::MAX, end: index + 1, lanes: 0..0 });
        if is_cluster {
            let shared = placements.iter().fold(u64::MAX, |shared, placement| shared & placement.diagonals);
            self.nodes[index] = Node { shared, end: index + 1, lanes: self.add_cluster(placements) };
            return;
        }
        let mut rest = placements;
        while let Some(next) = rest.first() {
            let (branch, later) = rest.split_at(rest.partition_point(|placement| file(placement) == file(next)));
            let child = self.nodes.len();
            self.add_node(branch, depth + 1);
            self.nodes[index].shared &= self.nodes[child].shared;
            rest = later;
        }
        self.nodes[index].end = self.nodes.len();
    }

    fn is_cluster(&mut self, placements: &[Coded]) -> bool {
        if placements.len() <= self.bounds.placements {
            return true;
        }
        if placements.len() > self.bounds.placements_per_list * self.slots.len() {
            return false;
        }
        placements.iter().for_each(|placement| self.seen[placement.list() / 32] |= 1 << (placement.list() % 32));
        let lists: u32 = self.seen.iter_mut().map(|word| std::mem::take(word).count_ones()).sum();
        placements.len() <= self.bounds.placements_per_list * lists as usize
    }

    /// Returns its lanes.
    fn add_cluster(&mut self, placements: &[Coded]) -> Range<usize> {
        let Self { simd, planes, packing, slots, seen, lists, bits, squares, .. } = self;
        let (lane_bits, vector_lanes) = (packing.lane_bits(), packing.lanes_per_vector::<S>());
        for placement in placements {
            slots[placement.list()] += 1;
            seen[placement.list() / 32] |= 1 << (placement.list() % 32);
        }
        let first = lists.len();
        for (word, seen) in seen.iter_mut().enumerate() {
            for list in members(std::mem::take(seen)).map(|bit| 32 * word + bit as usize) {
                let len = std::mem::replace(&mut slots[list], lane_bits * (lists.len() - first));
                lists.resize(lists.len() + len.div_ceil(lane_bits), list as u16);
            }
        }
        let lanes = first..lists.len();
        lists.resize(lanes.end.next_multiple_of(vector_lanes), 0);

        squares.clear();
        squares.resize(lanes.len().div_ceil(vector_lanes), [S::Vector::zeroed(); 64]);
        let (words, width): (&mut [u64], _) = (cast_slice_mut(squares.as_flattened_mut()), S::BYTES / 8);
        for placement in placements {
            let slot = &mut slots[placement.list()];
            let (word, bit) = (*slot / 64, *slot % 64);
            words[(word / width * 64 + bit) * width + word % width] = placement.diagonals;
            *slot += 1;
        }
        lists[lanes.clone()].iter().for_each(|&list| slots[usize::from(list)] = 0);
        for square in squares {
            let mut present = vectorized!(simd, {
                transpose::<S>(square);
                let mut present = S::Vector::zeroed();
                for &plane in &square[..planes.side] {
                    present = simd.or(present, plane);
                }
                present
            });
            let (rising, falling) = (&square[..planes.side], &square[32..][..planes.side]);
            // Only the empty placement uses no diagonal, and it is alone in its list.
            if placements[0].diagonals == 0 {
                bytemuck::bytes_of_mut(&mut present)[0] = 1;
            }
            bits.extend_from_slice(rising);
            bits.extend_from_slice(falling);
            bits.push(present);
        }
        lanes
    }
}

/// Swaps bit j of a word in vector i with bit i of the same word in vector j.
///
/// Each round cuts the 64 by 64 bits into squares, and swaps the upper right and the lower left quarter of each.
#[inline(always)]
fn transpose<S: Simd>(vectors: &mut [S::Vector; 64]) {
    let (words, width): (&mut [u64], _) = (cast_slice_mut(vectors), S::BYTES / 8);
    for half in [32, 16, 8, 4, 2, 1] {
        let left_bits = u64::MAX / ((1 << half) + 1);
        for square in words.chunks_exact_mut(2 * half * width) {
            let (upper, lower) = square.split_at_mut(half * width);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differences = (*upper >> half ^ *lower) & left_bits;
                *upper ^= differences << half;
                *lower ^= differences;
            }
        }
    }
    words.iter_mut().for_each(|word| *word = word.to_le());
}
