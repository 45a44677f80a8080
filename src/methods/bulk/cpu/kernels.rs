//! Runs the kernels that suit a panel: for its width, its number of pair tables and its packing.

use super::dense::{BATCH, count_hits, flush};
use super::key::{MAX_ROWS, list_of};
use super::panel::{PAIRS, PANEL_BYTES, PairTable, Panel, tabulate};
use super::sparse::{Hits, Scatter};
use super::table::Table;
use super::tree::Packing;
use crate::simd::{Simd, Vectors, vectorized};

/// Memory that panels reuse.
pub struct PanelMemory {
    /// For the two rows of a table and each file, the sliced placements that its queen leaves alive.
    singles: Vectors,
    pairs: Vectors,
    /// For each streamed list, a byte of hits per lane. Zero between panels.
    counts: Vectors,
    hits: Hits,
}

impl PanelMemory {
    pub fn new() -> Self {
        let vectors = |entries| Vectors::zeroed(entries * PANEL_BYTES);
        Self {
            singles: vectors(2 * 16),
            pairs: vectors(MAX_ROWS / 2 * PAIRS),
            counts: vectors(BATCH),
            hits: Hits::new(),
        }
    }
}

impl<S: Simd> Panel<'_, S> {
    /// Adds the number of disjoint pairs to each cell.
    pub fn add_to(&self, table: &mut Table, memory: &mut PanelMemory) {
        // The constant conditions keep widths beyond a panel from being compiled.
        match self.bits.len() / self.planes.count() {
            1 => self.add_vectors::<1>(table, memory),
            2 => self.add_vectors::<2>(table, memory),
            3 if const { 3 * S::BYTES <= PANEL_BYTES } => self.add_vectors::<3>(table, memory),
            4 if const { 4 * S::BYTES <= PANEL_BYTES } => self.add_vectors::<4>(table, memory),
            width => unreachable!("a panel of {width} vectors"),
        }
    }

    fn add_vectors<const WIDTH: usize>(&self, table: &mut Table, memory: &mut PanelMemory) {
        let singles = memory.singles.get_mut().as_chunks_mut::<WIDTH>().0.as_chunks_mut().0;
        let pairs = memory.pairs.get_mut().as_chunks_mut::<WIDTH>().0.as_chunks_mut().0;
        let pairs = &mut pairs[..self.rows.pair_tables()];
        vectorized!(self.simd, tabulate(self, singles, pairs));
        let counts = memory.counts.get_mut().as_chunks_mut::<WIDTH>().0.first_chunk_mut().expect("room for a batch");
        let hits = &mut memory.hits;
        match pairs.len() {
            1 => self.add_hits::<WIDTH, 1>(pairs, counts, hits, table),
            2 => self.add_hits::<WIDTH, 2>(pairs, counts, hits, table),
            3 => self.add_hits::<WIDTH, 3>(pairs, counts, hits, table),
            4 => self.add_hits::<WIDTH, 4>(pairs, counts, hits, table),
            5 => self.add_hits::<WIDTH, 5>(pairs, counts, hits, table),
            _ => self.add_hits::<WIDTH, 6>(pairs, counts, hits, table),
        }
    }

    fn add_hits<const WIDTH: usize, const TABLES: usize>(
        &self,
        pairs: &[PairTable<S, WIDTH>],
        counts: &mut [[S::Vector; WIDTH]; BATCH],
        hits: &mut Hits,
        table: &mut Table,
    ) {
        let Self { simd, survivors, lists, .. } = *self;
        let pairs: &[_; TABLES] = pairs.try_into().expect("a table for each two rows");
        match self.packing {
            Packing::Dense => {
                let mut rest = survivors;
                for first in (0..self.width).step_by(BATCH) {
                    let end = self.width.min(first + BATCH);
                    let len =
                        if end == self.width { rest.len() } else { rest.partition_point(|&code| list_of(code) < end) };
                    let survivors = rest.split_off(..len).expect("a part of the rest");
                    vectorized!(simd, count_hits(simd, pairs, survivors, counts));
                    flush(self, pairs, first..end, counts, table);
                }
            }
            Packing::Sparse => vectorized!(simd, Scatter { simd, pairs, survivors, lists, hits, table }.run()),
        }
    }
}
