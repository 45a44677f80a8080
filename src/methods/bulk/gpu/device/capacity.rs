//! How far batches may grow, given the adapter's limits and the memory budget.

use std::thread;

use crate::board::Size;
use crate::error::{Refusal, Result};
use crate::gpu::AdapterKind;
use crate::methods::bulk::gpu::host::{LEAST_LISTER_BYTES, Room, WorkgroupSizes};
use crate::seam::Settings;

/// Enough to list placements for the fastest GPUs.
const MOST_PRODUCERS: usize = 16;
/// With the largest step budget, these give a submission several times what the fastest card does in 30 ms.
const HARDWARE_LANES: u32 = 1 << 15;
/// One batch is searched while the host reads the other's report.
pub const WORKSPACES: usize = 2;
/// DX12 clears a buffer by one copy for each 256 KiB, so anything larger is copied from a buffer of zeros.
pub const LARGEST_CLEAR: usize = 8 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    pub size: Size,
    pub workgroup_sizes: WorkgroupSizes,
    /// A submission has tasks for this many times the step budget.
    pub lanes: u32,
    pub producers: usize,
    /// Of the largest [`Room`].
    pub most_placements: usize,
    /// A processor that plays the GPU does not: it is fastest while the table fits its cache.
    pub wants_large_batches: bool,
    /// The largest buffer that a kernel can use, in bytes.
    pub largest_buffer: usize,
    /// Whether its buffers take the host's memory.
    shares_memory: bool,
}

impl Capacity {
    pub fn new(size: Size, kind: AdapterKind, limits: &wgpu::Limits, settings: &Settings) -> Result<Self> {
        let widest = limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        if let Some(given) = settings.gpu.workgroup_size.filter(|given| !(1..=widest).contains(given)) {
            return Err(Refusal::OutOfRange { setting: "workgroup-size", given, most: widest }.into());
        }
        let is_software = kind == AdapterKind::Software;
        // A processor runs eight lanes at a time, and more would only queue.
        let workgroup_sizes = match settings.gpu.workgroup_size.or(is_software.then_some(8)) {
            Some(lanes) => WorkgroupSizes { least: lanes, most: lanes },
            None => WorkgroupSizes { least: 32, most: widest },
        };
        let cores = thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
        let largest_buffer = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 30) as usize;

        let mut producers = settings.threads.get().min(MOST_PRODUCERS);
        let mut placements = Room::MOST_PLACEMENTS.min(1 << (largest_buffer / Room::TABLE_BYTES_PER_PLACEMENT).ilog2());
        loop {
            let capacity = Self {
                size,
                workgroup_sizes,
                lanes: settings.gpu.lanes.unwrap_or(if is_software { 256 * cores } else { HARDWARE_LANES }),
                producers,
                most_placements: placements,
                wants_large_batches: !is_software,
                largest_buffer,
                shares_memory: kind != AdapterKind::Discrete,
            };
            let needed = capacity.memory();
            if needed <= settings.memory {
                return Ok(capacity);
            } else if producers > MOST_PRODUCERS / 2 || (placements <= Room::FIRST_PLACEMENTS && producers > 1) {
                producers -= 1;
            } else if placements > Room::least_placements(size) {
                placements /= 2;
            } else {
                return Err(Refusal::Memory { n: size.get(), needed }.into());
            }
        }
    }

    /// The most bytes of the budget that it uses.
    pub fn memory(&self) -> u64 {
        self.host_bytes() + if self.shares_memory { self.card_bytes() } else { 0 }
    }

    fn host_bytes(&self) -> u64 {
        let room = Room::new(self.size, self.most_placements);
        // The vectors of a batch's work may have grown to twice their contents.
        let batch = (room.upload_bytes() + room.work_bytes) as u64;
        // While it packs, a producer holds an index of the work, and a table of tails twice unsorted.
        let scratch = (room.lister_bytes + room.work_bytes / 4 + 2 * LEAST_LISTER_BYTES) as u64;
        let staging = 2 * room.upload_bytes() as u64;
        self.producers as u64 * (batch + scratch) + WORKSPACES as u64 * (batch + staging)
    }

    fn card_bytes(&self) -> u64 {
        let room = Room::new(self.size, self.most_placements);
        let table = Room::TABLE_BYTES_PER_PLACEMENT * room.placements;
        let zeros = if table > LARGEST_CLEAR { LARGEST_CLEAR } else { 0 };
        // Buffers are rounded up to powers of two.
        let rounded = 2 * room.upload_bytes() as u64;
        WORKSPACES as u64 * ((table + zeros) as u64 + rounded)
    }
}
