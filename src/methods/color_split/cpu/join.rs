//! Fills one color's table: sifts the streamed placements down the sliced family's tree, and counts
//! what reaches each cluster.

use super::sieve::Survivors;
use super::sliced::{Node, Sliced};
use super::streamed::Stream;
use super::table::Table;
use super::tile::{Rows, TILE_BYTES, Tile, Workspace};
use crate::methods::bulk::quarter::Quarter;
use crate::simd::Simd;

/// The join asks whether to stop after sifting about this many placements.
const PLACEMENTS_PER_POLL: usize = 1 << 18;

#[derive(Debug)]
pub struct Stopped;

pub struct Join<'a, S: Simd> {
    simd: S,
    sliced: &'a Sliced<S>,
    rows: Rows,
    table: &'a mut Table,
    workspace: &'a mut Workspace<S>,
    stopped: &'a dyn Fn() -> bool,
    unpolled: usize,
}

impl<'a, S: Simd> Join<'a, S> {
    /// `quarter` is the streamed one. Sliced lists beyond the table's height are left out.
    pub fn new(
        simd: S,
        sliced: &'a Sliced<S>,
        quarter: Quarter,
        table: &'a mut Table,
        workspace: &'a mut Workspace<S>,
        stopped: &'a dyn Fn() -> bool,
    ) -> Self {
        let diagonal_bits = quarter.row_order().into_iter().map(|row| quarter.diagonal_bits(row)).collect();
        let rows = Rows { diagonal_bits, files: (1 << quarter.files()) - 1 };
        Self { simd, sliced, rows, table, workspace, stopped, unpolled: 0 }
    }

    /// `levels` has room for the survivors at each depth of the tree.
    pub fn run(mut self, stream: Stream, levels: &mut [Survivors]) -> Result<(), Stopped> {
        if self.sliced.nodes.is_empty() { Ok(()) } else { self.visit(0, stream, levels) }
    }

    fn visit(&mut self, index: usize, stream: Stream, levels: &mut [Survivors]) -> Result<(), Stopped> {
        self.unpolled += stream.codes.len() + TILE_BYTES;
        if self.unpolled >= PLACEMENTS_PER_POLL {
            self.unpolled = 0;
            if (self.stopped)() {
                return Err(Stopped);
            }
        }
        let node = &self.sliced.nodes[index];
        let (level, deeper) = levels.split_first_mut().expect("a level for each row");
        if !node.lanes.is_empty() {
            self.count(node, stream, level);
            return Ok(());
        }
        let stream = if node.shared == 0 { stream } else { level.sift(self.simd, stream, node.shared) };
        let mut child = index + 1;
        while child < node.end && !stream.codes.is_empty() {
            self.visit(child, stream, deeper)?;
            child = self.sliced.nodes[child].end;
        }
        Ok(())
    }

    fn count(&mut self, cluster: &Node, stream: Stream, level: &mut Survivors) {
        let (simd, shared, &Sliced { packing, planes, .. }) = (self.simd, cluster.shared, self.sliced);
        let lists = &self.sliced.lists[cluster.lanes.clone()];
        let lists = &lists[..lists.partition_point(|&list| usize::from(list) < self.table.height())];
        if lists.is_empty() {
            return;
        }
        let lanes = packing.lanes_per_vector::<S>();
        let vectors = lists.len().div_ceil(lanes);
        let bits = &self.sliced.bits[cluster.lanes.start / lanes * planes.count()..][..vectors * planes.count()];
        let survivors = if shared == 0 { stream.codes } else { level.sift_codes(simd, stream, shared) };
        if survivors.is_empty() {
            return;
        }
        // Tiles of equal width, since a narrow one costs more for each lane.
        let width = vectors.div_ceil(vectors.div_ceil(TILE_BYTES / S::BYTES));
        for (lists, bits) in lists.chunks(width * lanes).zip(bits.chunks(width * planes.count())) {
            let tile = Tile { simd, packing, planes, bits, lists, shared, rows: &self.rows, survivors };
            tile.add_to(self.table, self.workspace);
        }
    }
}
