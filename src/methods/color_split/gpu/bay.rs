//! The GPU's buffers for one batch, and the submissions that take it through its phases.

use std::collections::HashSet;

use wgpu::util::StagingBelt;

use super::batch::{Batch, Block, MOST_JOBS, Share, TableRow};
use super::capacity::Capacity;
use super::kernels::{Kernels, WEIGH_SPAN};
use super::search::{Phase, Search, block_bits, cells_per_row};
use crate::board::Size;
use crate::error::{Breakdown, Result};
use crate::gpu::{Dispatcher, Failure, Gpu, Report};

// Words of the report. Twins of the constants in `shaders/color_split_table.wgsl`.
const UNFINISHED_LANES: usize = 0;
const TICKETS_DRAWN: usize = 1;
const LOAD: usize = 2;
const OVERFLOWS: usize = 3;
const FIRST_JOB: usize = 4;
pub const REPORT_WORDS: usize = FIRST_JOB + 4 * MOST_JOBS;

/// Twin of the one in `shaders/color_split_search.wgsl`.
const COUNTER_SPACING: usize = 8;

pub struct Bay {
    /// What its submissions' reports carry as their note.
    number: usize,
    capacity: Capacity,
    staging: StagingBelt,
    used_kernels: HashSet<Search>,
    /// Whether its last submission's time may include compiling, which some drivers leave until first use.
    pub may_have_compiled: bool,
    rows: wgpu::Buffer,
    table: wgpu::Buffer,
    weights: wgpu::Buffer,
    placements: wgpu::Buffer,
    blocks: [wgpu::Buffer; 2],
    counters: wgpu::Buffer,
    saved: wgpu::Buffer,
}

/// A batch that is in a bay.
pub struct Running {
    shares: Vec<(Share, u128)>,
    searches: [Search; 2],
    block_counts: [u32; 2],
    tickets: [u32; 2],
    /// Rounded up to whole workgroups of the weighing pass.
    cells: usize,
    phase: Phase,
    phase_has_begun: bool,
    tickets_drawn: u32,
}

impl Running {
    /// `None` if the batch has no table row, and so nothing to search.
    pub fn new(size: Size, batch: &Batch) -> Option<Self> {
        let block_counts = batch.blocks.each_ref().map(|blocks| blocks.len() as u32);
        Some(Self {
            searches: batch.searches.filter(|_| !batch.rows.is_empty())?,
            shares: batch.shares.iter().map(|&share| (share, 0)).collect(),
            tickets: block_counts.map(|blocks| blocks << block_bits(size)),
            cells: (batch.rows.len() * cells_per_row(size)).next_multiple_of(WEIGH_SPAN),
            phase: Phase::Tally,
            phase_has_begun: false,
            tickets_drawn: 0,
            block_counts,
        })
    }

    /// Takes in the report of its last submission, and says whether the batch is now done.
    pub fn absorb(&mut self, report: &Report<usize>) -> Result<bool, Failure> {
        if report.word(OVERFLOWS) > 0 {
            return Err(Failure::Fatal(Breakdown::CellOverflow.into()));
        }
        for ((_, subtotal), word) in self.shares.iter_mut().zip((FIRST_JOB..).step_by(4)) {
            *subtotal += u128::from(report.wide(word)) + (u128::from(report.wide(word + 2)) << 32);
        }
        self.phase_has_begun = true;
        self.tickets_drawn = self.tickets_drawn.saturating_add(report.word(TICKETS_DRAWN));
        if report.word(UNFINISHED_LANES) > 0 {
            return Ok(false);
        }
        if self.tickets_drawn != self.tickets[self.phase as usize] {
            return Err(Failure::LostWork);
        }
        let was_last = self.phase == Phase::Lookup;
        (self.phase, self.phase_has_begun, self.tickets_drawn) = (Phase::Lookup, false, 0);
        Ok(was_last)
    }

    /// Each share, with roughly how much of it is done.
    pub fn progress(&self) -> impl Iterator<Item = (Share, f64)> {
        let phase = self.phase as usize;
        let done = (phase as f64 + f64::from(self.tickets_drawn) / f64::from(self.tickets[phase])) / 2.0;
        self.shares.iter().map(move |&(share, _)| (share, done))
    }

    pub fn into_subtotals(self) -> Vec<(Share, u128)> {
        self.shares
    }
}

/// The fraction of its step budget that a submission's average lane used.
pub fn load(report: &Report<usize>, capacity: &Capacity) -> f64 {
    f64::from(report.word(LOAD)) / 256.0 / f64::from(capacity.workgroups * capacity.workgroup_size)
}

impl Bay {
    pub fn new(gpu: &Gpu, number: usize, capacity: &Capacity) -> Result<Self> {
        let storage = |label, bytes: usize| gpu.storage(label, bytes as u64);
        let blocks = || storage("blocks", capacity.blocks * size_of::<Block>());
        // Each of a batch's five uploads is aligned.
        let staging_bytes = capacity.batch_bytes() as u64 + 5 * wgpu::MAP_ALIGNMENT;
        Ok(Self {
            number,
            capacity: capacity.clone(),
            used_kernels: HashSet::new(),
            may_have_compiled: false,
            staging: StagingBelt::new(gpu.device.clone(), staging_bytes),
            rows: storage("table rows", capacity.rows * size_of::<TableRow>())?,
            table: storage("table", 4 * capacity.table_cells)?,
            weights: storage("weights", capacity.weights)?,
            placements: storage("placements", 8 * capacity.placements)?,
            blocks: [blocks()?, blocks()?],
            counters: storage("counters", 4 * COUNTER_SPACING * capacity.workgroups as usize)?,
            saved: storage("saved lanes", capacity.saved_bytes)?,
        })
    }

    /// Sends the next submission of `running`. Its first must bring the batch along as `upload`.
    pub fn submit(
        &mut self,
        dispatcher: &mut Dispatcher<usize>,
        kernels: &mut Kernels,
        running: &Running,
        upload: Option<&Batch>,
    ) -> Result<()> {
        let (phase, begins) = (running.phase as usize, !running.phase_has_begun);
        let search = kernels.search(running.searches[phase])?;
        self.may_have_compiled = self.used_kernels.insert(running.searches[phase]);
        let buffers = [&self.rows, &self.table, &self.blocks[phase], &self.placements, &self.counters, &self.saved];
        let search_bindings = dispatcher.bind(&search, &buffers)?;
        let weigh_bindings = (begins && running.phase == Phase::Lookup)
            .then(|| dispatcher.bind(&kernels.weigh, &[&self.rows, &self.table, &self.weights]))
            .transpose()?;
        let workgroups = running.tickets[phase].div_ceil(self.capacity.workgroup_size).min(self.capacity.workgroups);
        let argument = running.block_counts[phase] << 1 | u32::from(begins);
        dispatcher.submit(self.number, argument, |recorder| {
            if let Some(batch) = upload {
                self.upload(batch, &mut recorder.encoder);
                recorder.encoder.clear_buffer(&self.table, 0, Some(4 * running.cells as u64));
            }
            if begins {
                recorder.encoder.clear_buffer(&self.counters, 0, None);
            }
            if let Some(bindings) = &weigh_bindings {
                recorder.dispatch(&kernels.weigh, bindings, (running.cells / WEIGH_SPAN) as u32);
            }
            recorder.dispatch(&search, &search_bindings, workgroups);
        })
    }

    fn upload(&mut self, batch: &Batch, encoder: &mut wgpu::CommandEncoder) {
        let uploads: [(_, &[u8]); 5] = [
            (&self.rows, bytemuck::cast_slice(&batch.rows)),
            (&self.weights, &batch.weights),
            (&self.placements, bytemuck::cast_slice(batch.placements.as_slice())),
            (&self.blocks[0], bytemuck::cast_slice(&batch.blocks[0])),
            (&self.blocks[1], bytemuck::cast_slice(&batch.blocks[1])),
        ];
        for (buffer, bytes) in uploads {
            let size = wgpu::BufferSize::new(bytes.len() as u64).expect("a table row comes with all of these");
            self.staging.write_buffer(encoder, buffer, 0, size).copy_from_slice(bytes);
        }
        self.staging.finish_and_recall_on_submit(encoder);
    }
}
