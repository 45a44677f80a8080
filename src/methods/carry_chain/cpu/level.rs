//! One level of the search: the [nodes](super::node) that list the same number of rows, and the sweep that steps
//! a batch of them, a vector at a time.
//!
//! A sweep tries one untried square in each node. A node that has more stays, packed back over the nodes that
//! were already read, and a live child joins the level below:
//!
//! ```text
//! node                A       B       C       D
//! untried squares     {2, 5}  {3}     {1, 4}  {6}
//! its child is        alive   dead    dead    alive
//!
//! this level keeps    A with {5}, and C with {4}
//! the one below gets  A's child with a queen on 2, and D's with a queen on 6
//! ```

use super::blocking::Blocking;
use super::node::{FIELDS, Nodes, OPEN_COLUMNS, UNTRIED, used_fields};
use crate::simd::{Lane, Lanes, Simd};

/// Nodes swept together. More spreads the cost of a call; fewer keeps the busy levels in cache.
pub const BATCH: usize = 256;
/// A level is swept once it has a batch, and a sweep adds at most a batch; then the longest vector of slack.
const CAPACITY: usize = 2 * BATCH + 32;

/// An array for each field, so that one load fetches that field of a whole vector of nodes.
#[repr(C, align(64))]
pub struct Level<L> {
    fields: [[L; CAPACITY]; FIELDS],
    pub len: usize,
}

impl<L: Lane> Level<L> {
    pub fn new() -> Self {
        Self { fields: [[L::zeroed(); CAPACITY]; FIELDS], len: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, node: [L; FIELDS]) {
        for (field, value) in self.fields.iter_mut().zip(node) {
            field[self.len] = value;
        }
        self.len += 1;
    }

    /// Sweeps the last `count` nodes, which list `LISTED` rows. Returns the boards completed, which is none unless
    /// that is 2: then a child has one square left, and is counted if the square is free.
    #[inline(always)]
    pub fn sweep<S: Simd, const LISTED: u32>(
        &mut self,
        simd: S,
        blocking: impl Blocking<L>,
        below: &mut Self,
        count: usize,
    ) -> u64 {
        let (end, lanes) = (self.len, S::Lanes::<L>::COUNT);
        // A last, partial vector is filled with nodes that do not stay, and whose children are dead.
        for field in [UNTRIED, OPEN_COLUMNS] {
            self.fields[field][end..][..lanes].fill(L::zeroed());
        }
        let (mut kept, mut born, mut solutions) = (end - count, below.len, 0);
        let mut start = kept;
        while start < end {
            let mut nodes = Nodes::<S, L, _, LISTED> { simd, blocking, fields: [simd.splat(0); FIELDS] };
            for field in 0..used_fields::<L>(LISTED) {
                nodes.fields[field] = simd.load(&self.fields[field][start..]);
            }
            let queen = nodes.take_square();
            kept += self.store(kept, &nodes.fields[..used_fields::<L>(LISTED)], nodes.fields[UNTRIED].nonzero());
            nodes.place(queen);
            if const { LISTED == 2 } {
                solutions += u64::from(nodes.free_squares_at(1).nonzero().count_ones());
            } else {
                let alive = nodes.choose_row();
                born += below.store(born, &nodes.fields[..used_fields::<L>(LISTED - 1)], alive);
            }
            start += lanes;
        }
        (self.len, below.len) = (kept, born);
        solutions
    }

    /// Writes the nodes that `keep` chooses from `place` on, and returns how many they are.
    #[inline(always)]
    fn store(&mut self, place: usize, nodes: &[impl Lanes<L>], keep: u32) -> usize {
        for (words, field) in nodes.iter().zip(&mut self.fields) {
            words.store_kept(keep, &mut field[place..]);
        }
        keep.count_ones() as usize
    }
}
