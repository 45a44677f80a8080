//! How large a batch is and how many lanes search it, given the adapter and the memory budget.

use std::thread;

use super::batch::{Block, TableRow};
use super::kernels::WEIGH_SPAN;
use super::search::{cells_per_row, saved_bytes_per_lane};
use crate::board::Size;
use crate::error::{Refusal, Result};
use crate::gpu::AdapterKind;
use crate::seam::settings::Settings;

/// Batches on the GPU: one is searched while the host reads the other's report.
pub const BAYS: usize = 2;
/// Enough to list placements for the fastest GPUs.
const MOST_PRODUCERS: usize = 16;
/// Everything in a batch is a multiple of its grain. The least still holds the longest table row's weights.
const LEAST_GRAIN: usize = 32 << 10;
/// Two quarters' tables of tails, on the largest board.
const LEAST_LISTER_BYTES: usize = 1 << 20;

#[derive(Clone, Debug)]
pub struct Capacity {
    pub workgroup_size: u32,
    pub workgroups: u32,
    pub producers: usize,
    /// Of one batch. The table's are a multiple of [`WEIGH_SPAN`].
    pub table_cells: usize,
    pub rows: usize,
    pub placements: usize,
    /// In each phase.
    pub blocks: usize,
    pub weights: usize,
    pub lister_bytes: usize,
    pub saved_bytes: usize,
}

impl Capacity {
    pub fn new(size: Size, kind: AdapterKind, limits: &wgpu::Limits, settings: &Settings) -> Result<Self> {
        // A batch should keep the adapter busy for some milliseconds, and a CPU's table should fit its cache.
        let cores = thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
        let (mut grain, default_lanes, default_workgroup_size) = match kind {
            AdapterKind::Discrete => (4 << 20, 1 << 18, 256),
            AdapterKind::Software => (64 << 10, 256 * cores, 64),
            _ => (1 << 20, 1 << 15, 256),
        };
        let binding = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 30) as usize;

        let widest = limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        let workgroup_size = settings.gpu.workgroup_size.unwrap_or(widest.min(default_workgroup_size));
        if !(1..=widest).contains(&workgroup_size) {
            return Err(Refusal::OutOfRange { setting: "workgroup-size", given: workgroup_size, most: widest }.into());
        }
        let saved_per_workgroup = saved_bytes_per_lane(size) * workgroup_size as usize;
        let most_workgroups = limits.max_compute_workgroups_per_dimension.min((binding / saved_per_workgroup) as u32);
        let workgroups = settings.gpu.lanes.unwrap_or(default_lanes).div_ceil(workgroup_size).clamp(1, most_workgroups);

        let mut producers = settings.threads.get().min(MOST_PRODUCERS);
        loop {
            let table_cells = (32 * grain).min(binding / 4) / WEIGH_SPAN * WEIGH_SPAN;
            let capacity = Self {
                workgroup_size,
                workgroups,
                producers,
                table_cells,
                rows: (table_cells / cells_per_row(size)).min(grain / size_of::<TableRow>()),
                placements: grain,
                blocks: 2 * grain / size_of::<Block>(),
                weights: 4 * grain,
                lister_bytes: (4 * grain).max(LEAST_LISTER_BYTES),
                saved_bytes: saved_per_workgroup * workgroups as usize,
            };
            let needed = capacity.host_bytes(kind);
            if needed <= settings.memory {
                return Ok(capacity);
            } else if producers > MOST_PRODUCERS / 2 || (grain == LEAST_GRAIN && producers > 1) {
                producers -= 1;
            } else if grain > LEAST_GRAIN {
                grain /= 2;
            } else {
                return Err(Refusal::Memory { n: size.get(), needed }.into());
            }
        }
    }

    /// The most that one batch uploads.
    pub fn batch_bytes(&self) -> usize {
        8 * self.placements + 2 * self.blocks * size_of::<Block>() + self.rows * size_of::<TableRow>() + self.weights
    }

    fn host_bytes(&self, kind: AdapterKind) -> u64 {
        // While it packs, a producer holds its rows a second time, and a table of tails twice unsorted.
        let scratch = self.lister_bytes + self.rows * 2 * size_of::<TableRow>() + 2 * LEAST_LISTER_BYTES;
        let (uploading, staging) = (1, BAYS);
        let host = self.producers * (self.batch_bytes() + scratch) + (uploading + staging) * self.batch_bytes();
        let device = BAYS * (self.batch_bytes() + 4 * self.table_cells + self.saved_bytes);
        host as u64 + if kind == AdapterKind::Discrete { 0 } else { device as u64 }
    }
}
