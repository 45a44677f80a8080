//! Fills one color's table: sifts the streamed placements down the sliced family's trees, and counts
//! what reaches each cluster.

use super::Stopped;
use super::kernels::PanelMemory;
use super::key::{MAX_ROWS, list_of};
use super::panel::{PANEL_BYTES, Panel, StreamedRows};
use super::sieve::Survivors;
use super::sliced::Sliced;
use super::streamed::{Stream, Streamed};
use super::table::Table;
use super::tree::{Node, Tree};
use crate::simd::{InstructionSet, Simd, with_simd};

/// The join asks whether to stop after sifting about this many placements.
const PLACEMENTS_PER_POLL: usize = 1 << 18;

/// The first `height` sliced lists against the first `width` streamed ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub height: usize,
    pub width: usize,
}

/// What a thread reuses from one join to the next.
pub struct Joiner {
    instruction_set: InstructionSet,
    /// Room for the survivors at each depth of a tree.
    levels: [Survivors; MAX_ROWS + 1],
    memory: PanelMemory,
}

impl Joiner {
    pub fn new(instruction_set: InstructionSet) -> Self {
        Self { instruction_set, levels: Default::default(), memory: PanelMemory::new() }
    }

    /// Counts the cells of a staircase, whose `steps` grow higher and narrower. Cells beside it end up with any value.
    ///
    /// The two families may have been built at other places on the board than they have here. `slides` is what then
    /// has to be added to the number of a streamed diagonal, rising and falling, to get the sliced family's.
    pub fn fill(
        &mut self,
        table: &mut Table,
        (sliced, streamed): (&Sliced, &Streamed),
        slides: [i32; 2],
        steps: &[Extent],
        stopped: &dyn Fn() -> bool,
    ) -> Result<(), Stopped> {
        let (height, width) = (steps[steps.len() - 1].height, steps[0].width);
        table.reset(height, width);
        let rows = StreamedRows::new(streamed.quarter, sliced.planes, slides);
        let Self { instruction_set, levels, memory } = self;
        with_simd!(*instruction_set, |simd| {
            let mut join = Join { simd, sliced, rows, slides, steps, height, table, memory, stopped, unpolled: 0 };
            sliced.trees.iter().try_for_each(|tree| join.visit(tree, 0, streamed.first_lists(width), levels))
        })
    }
}

struct Join<'a, S: Simd> {
    simd: S,
    sliced: &'a Sliced,
    rows: StreamedRows,
    slides: [i32; 2],
    steps: &'a [Extent],
    height: usize,
    table: &'a mut Table,
    memory: &'a mut PanelMemory,
    stopped: &'a dyn Fn() -> bool,
    unpolled: usize,
}

impl<S: Simd> Join<'_, S> {
    fn visit(&mut self, tree: &Tree, index: usize, stream: Stream, levels: &mut [Survivors]) -> Result<(), Stopped> {
        self.unpolled += stream.codes.len() + PANEL_BYTES;
        if self.unpolled >= PLACEMENTS_PER_POLL {
            self.unpolled = 0;
            if (self.stopped)() {
                return Err(Stopped);
            }
        }
        let node = &tree.nodes[index];
        let (level, deeper) = levels.split_first_mut().expect("a level for each row");
        if !node.lanes.is_empty() {
            self.count(tree, node, stream, level);
            return Ok(());
        }
        let shared = self.as_streamed(node.shared);
        let stream = if shared == 0 { stream } else { level.sift(self.simd, stream, shared) };
        let mut child = index + 1;
        while child < node.end && !stream.codes.is_empty() {
            self.visit(tree, child, stream, deeper)?;
            child = tree.nodes[child].end;
        }
        Ok(())
    }

    /// Sliced diagonals as the streamed family numbers them. Those that slide off its board meet none of its queens.
    fn as_streamed(&self, diagonals: u64) -> u64 {
        let slide = |half: u64, by: i32| (half << 32 >> (32 + by)) & 0xffff_ffff;
        slide(diagonals & 0xffff_ffff, self.slides[0]) | slide(diagonals >> 32, self.slides[1]) << 32
    }

    fn count(&mut self, tree: &Tree, cluster: &Node, stream: Stream, level: &mut Survivors) {
        let (simd, shared, &Sliced { packing, planes, .. }) =
            (self.simd, self.as_streamed(cluster.shared), self.sliced);
        let lists = &tree.lists[cluster.lanes.clone()];
        let lists = &lists[..lists.partition_point(|&list| usize::from(list) < self.height)];
        if lists.is_empty() {
            return;
        }
        let lanes = packing.lanes_per_vector::<S>();
        let vectors = lists.len().div_ceil(lanes);
        let bits = &tree.bits.get()[cluster.lanes.start / lanes * planes.count()..][..vectors * planes.count()];
        let mut survivors = if shared == 0 { stream.codes } else { level.sift_codes(simd, stream, shared) };
        let (mut steps, mut width) = (self.steps, self.steps[0].width);
        // Panels of equal size, since a narrow one costs more for each lane.
        let each = vectors.div_ceil(vectors.div_ceil(PANEL_BYTES / S::BYTES));
        for (lists, bits) in lists.chunks(each * lanes).zip(bits.chunks(each * planes.count())) {
            while usize::from(lists[0]) >= steps[0].height {
                steps = &steps[1..];
                width = steps[0].width;
                survivors = &survivors[..survivors.partition_point(|&code| list_of(code) < width)];
            }
            if survivors.is_empty() {
                return;
            }
            let panel = Panel { simd, packing, planes, bits, lists, shared, rows: &self.rows, survivors, width };
            panel.add_to(self.table, self.memory);
        }
    }
}
