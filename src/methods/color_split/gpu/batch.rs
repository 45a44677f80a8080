//! A batch: table rows that are on the GPU together, with all that their searches read.

use bytemuck::{Pod, Zeroable};

use super::capacity::Capacity;
use super::search::Search;
use super::tile::even_pins;
use crate::methods::bulk::gpu::lister::Placements;
use crate::methods::bulk::quarter::Quarter;
use crate::methods::bulk::restriction::Pins;
use crate::seam::JobId;

/// The report has room for this many subtotals.
pub const MOST_JOBS: usize = 2048;

/// Twin of `Route` in `shaders/color_split_table.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Route {
    pub start: u32,
    pub gaps: [u32; 3],
}

impl Route {
    /// Through the unpinned rows of an even-column quarter.
    pub fn new(quarter: Quarter, pins: &Pins) -> Self {
        let rows: Vec<u32> = quarter.row_order().into_iter().filter(|&row| pins.column(row).is_none()).collect();
        let [rising, falling] = rows.first().map_or([0, 0], |&row| quarter.diagonal_bits(row));
        let pinned: u32 = even_pins(pins, quarter.color).map(|(_, file)| 1 << file).sum();
        let mut gaps = [0; 3];
        // The shader shifts each gap out as it uses it, so a word's first gap is its lowest.
        for (stage, pair) in (1..).zip(rows.windows(2).rev()) {
            let word = &mut gaps[(stage - 1) / 6];
            *word = *word << 5 | (pair[1] / 2).wrapping_sub(pair[0] / 2) & 31;
        }
        Self { start: rising | (falling % 32) << 8 | pinned << 16, gaps }
    }
}

/// Twin of `TableRow` in `shaders/color_split_table.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct TableRow {
    pub tally: Route,
    pub lookup: Route,
    pub job: u32,
    pub weights: u32,
}

/// Twin of `Block` in `shaders/color_split_search.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Block {
    pub first_placement: u32,
    pub row_and_count: u32,
}

/// The part of a job that a batch holds.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub job_id: JobId,
    pub measure: u128,
    pub job_measure: u128,
}

pub struct Batch {
    /// By phase, as `blocks` is. `None` while the batch is empty.
    pub searches: Option<[Search; 2]>,
    /// Indexed by [`TableRow::job`]. A job may have several.
    pub shares: Vec<Share>,
    pub rows: Vec<TableRow>,
    pub weights: Vec<u8>,
    pub placements: Placements,
    pub blocks: [Vec<Block>; 2],
}

impl Batch {
    pub fn new(capacity: &Capacity) -> Self {
        Self {
            searches: None,
            shares: Vec::new(),
            rows: Vec::with_capacity(capacity.rows),
            weights: Vec::with_capacity(capacity.weights),
            placements: Placements::with_room_for(capacity.placements),
            blocks: [(); 2].map(|()| Vec::with_capacity(capacity.blocks)),
        }
    }

    pub fn clear(&mut self) {
        self.searches = None;
        self.shares.clear();
        self.rows.clear();
        self.weights.clear();
        self.placements.truncate(0);
        self.blocks.iter_mut().for_each(Vec::clear);
    }
}
