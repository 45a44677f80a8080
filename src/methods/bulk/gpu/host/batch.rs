//! A batch: table rows that are on the GPU together, with all that the kernels read.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

use super::lister::Placements;
use super::room::Room;
use super::table::cells_per_row;
use super::task::Task;
use super::variant::Variant;
use crate::board::Size;
use crate::seam::JobId;

/// The report has room for this many subtotals.
pub const MOST_JOBS: usize = 2048;
/// WebGPU's default limit for a pass.
pub const MOST_WORKGROUPS: usize = 65_535;

/// The part of a job that a batch holds. The job is done when the measures of its finished parts add up to exactly
/// its own, so work that is dropped or repeated cannot pass.
#[derive(Clone, Copy, Debug)]
pub struct JobPart {
    pub job_id: JobId,
    pub measure: u128,
    pub job_measure: u128,
}

/// The work of one workgroup in the last pass. Twin of `Product` in `shaders/bulk_multiply.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Product {
    pub views: [u32; 2],
    pub strides: [u32; 2],
    pub spans: [u32; 2],
    pub first_strand: u32,
    pub strand_count: u32,
    pub white_moves: u32,
    pub turns: u32,
    pub job: u32,
    pub padding: u32,
}

pub struct Batch {
    pub room: Room,
    /// In the order of their subtotals in the report. A job may have several.
    pub parts: Vec<JobPart>,
    pub table_rows: usize,
    pub placements: Placements,
    pub tasks: BTreeMap<Variant, Vec<Task>>,
    pub products: Vec<Product>,
    /// Bits 0 to 15: an even strand. Bits 16 to 19: the weight of its cell.
    pub strands: Vec<u32>,
    /// Whether a larger batch would have held more.
    pub is_full: bool,
}

/// How much a batch held.
#[derive(Default)]
pub struct Mark {
    table_rows: usize,
    placements: usize,
    tasks: FxHashMap<Variant, usize>,
    products: usize,
    strands: usize,
}

impl Batch {
    pub fn new(room: Room) -> Self {
        let placements = Placements::with_room_for(room.placements);
        let (parts, tasks, products, strands) = Default::default();
        Self { room, parts, table_rows: 0, placements, tasks, products, strands, is_full: false }
    }

    /// Keeps its memory for the next use.
    pub fn clear(&mut self) {
        self.return_to(Mark::default());
        self.parts.clear();
        self.is_full = false;
    }

    pub fn mark(&self) -> Mark {
        Mark {
            table_rows: self.table_rows,
            placements: self.placements.as_slice().len(),
            tasks: self.tasks.iter().map(|(&variant, tasks)| (variant, tasks.len())).collect(),
            products: self.products.len(),
            strands: self.strands.len(),
        }
    }

    /// Drops all the work that was added since.
    pub fn return_to(&mut self, mark: Mark) {
        self.table_rows = mark.table_rows;
        self.placements.truncate(mark.placements);
        self.tasks.retain(|variant, tasks| mark.tasks.get(variant).map(|&len| tasks.truncate(len)).is_some());
        self.products.truncate(mark.products);
        self.strands.truncate(mark.strands);
    }

    /// Whether all but its placements, which watch their own room, are within the limits.
    pub fn fits(&self) -> bool {
        let tasks: usize = self.tasks.values().map(|tasks| size_of_val(&**tasks)).sum();
        let bytes = tasks + size_of_val(&*self.products) + size_of_val(&*self.strands);
        bytes <= self.room.work_bytes
            && self.table_rows <= self.room.table_rows
            && self.products.len() <= MOST_WORKGROUPS
    }

    pub fn table_bytes(&self, size: Size) -> usize {
        4 * self.table_rows * cells_per_row(size)
    }

    /// The place in the report that a part of this job would get.
    pub fn place_of(&self, job_id: JobId) -> usize {
        self.parts.len() - usize::from(self.parts.last().is_some_and(|last| last.job_id == job_id))
    }

    pub fn add_part(&mut self, part: JobPart) {
        let place = self.place_of(part.job_id);
        match self.parts.get_mut(place) {
            Some(last) => last.measure += part.measure,
            None => self.parts.push(part),
        }
    }
}
