//! How far batches and lanes may grow, given the adapter's limits and the memory budget.

use std::thread;

use super::Passes;
use super::driver::WORKSPACES;
use super::room::{LEAST_LISTER_BYTES, Room};
use super::workspace::LARGEST_CLEAR;
use crate::board::Size;
use crate::error::{Refusal, Result};
use crate::gpu::AdapterKind;
use crate::seam::settings::Settings;

/// Enough to list placements for the fastest GPUs.
const MOST_PRODUCERS: usize = 16;
/// Only a head start on hardware: measurements take it from there.
const FIRST_LANES: u32 = 1 << 14;
/// With fewer placements for each, lanes would spend most of a batch running empty.
const PLACEMENTS_PER_LANE: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    pub size: Size,
    pub workgroup_size: u32,
    /// Multiples of the workgroup size.
    pub first_lanes: u32,
    pub most_lanes: u32,
    pub producers: usize,
    /// Of the largest [`Room`].
    pub most_placements: usize,
    /// A processor that plays the GPU does not: it is fastest while the table fits its cache.
    pub wants_large_batches: bool,
    /// The largest buffer that a kernel can use, in bytes.
    pub largest_buffer: usize,
    pub workgroup_bytes: u32,
}

impl Capacity {
    pub fn new<P: Passes>(size: Size, kind: AdapterKind, limits: &wgpu::Limits, settings: &Settings) -> Result<Self> {
        let widest = limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        let workgroup_size = settings.gpu.workgroup_size.unwrap_or(widest.min(P::workgroup_size(size, kind)));
        if !(1..=widest).contains(&workgroup_size) {
            return Err(Refusal::OutOfRange { setting: "workgroup-size", given: workgroup_size, most: widest }.into());
        }
        let largest_buffer = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 30) as usize;
        let lane_bytes = P::saved_bytes_per_lane(size);
        let most_workgroups = (largest_buffer / (lane_bytes * workgroup_size as usize).max(1)) as u32;
        let most_workgroups = most_workgroups.min(limits.max_compute_workgroups_per_dimension);
        let whole_workgroups = |lanes: u32| lanes.div_ceil(workgroup_size).clamp(1, most_workgroups) * workgroup_size;
        let is_software = kind == AdapterKind::Software;
        let cores = thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
        let fixed_lanes = settings.gpu.lanes.or(is_software.then_some(256 * cores));

        let mut producers = settings.threads.get().min(MOST_PRODUCERS);
        let mut placements = Room::MOST_PLACEMENTS.min(1 << (largest_buffer / Room::TABLE_BYTES_PER_PLACEMENT).ilog2());
        loop {
            let most_lanes = whole_workgroups(fixed_lanes.unwrap_or((placements / PLACEMENTS_PER_LANE) as u32));
            let capacity = Self {
                size,
                workgroup_size,
                first_lanes: whole_workgroups(fixed_lanes.unwrap_or(FIRST_LANES)).min(most_lanes),
                most_lanes,
                producers,
                most_placements: placements,
                wants_large_batches: !is_software,
                largest_buffer,
                workgroup_bytes: limits.max_compute_workgroup_storage_size,
            };
            let on_card = if kind == AdapterKind::Discrete { 0 } else { capacity.card_bytes(lane_bytes) };
            let needed = capacity.host_bytes() + on_card;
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

    fn host_bytes(&self) -> u64 {
        let room = Room::new(self.size, self.most_placements);
        // The vectors of a batch's work may have grown to twice their contents.
        let batch = (room.upload_bytes() + room.work_bytes) as u64;
        // While it packs, a producer holds some of the work a second time, and a table of tails twice unsorted.
        let scratch = (room.lister_bytes + room.work_bytes / 4 + 2 * LEAST_LISTER_BYTES) as u64;
        let staging = 2 * room.upload_bytes() as u64;
        self.producers as u64 * (batch + scratch) + WORKSPACES as u64 * (batch + staging)
    }

    fn card_bytes(&self, lane_bytes: usize) -> u64 {
        let room = Room::new(self.size, self.most_placements);
        let table = Room::TABLE_BYTES_PER_PLACEMENT * room.placements;
        let zeros = if table > LARGEST_CLEAR { LARGEST_CLEAR } else { 0 };
        // Buffers are rounded up to powers of two.
        let rounded = 2 * (room.upload_bytes() as u64 + lane_bytes as u64 * u64::from(self.most_lanes));
        WORKSPACES as u64 * ((table + zeros) as u64 + rounded)
    }
}
