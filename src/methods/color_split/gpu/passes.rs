//! The submissions that take a batch through its phases: tally, and then weigh and look up.

use bytemuck::cast_slice;

use super::variant::{Phase, Variant, block_bits, weigh_source};
use super::work::Work;
use crate::board::Size;
use crate::error::{Breakdown, Error, Result};
use crate::gpu::{AdapterKind, Failure};
use crate::methods::bulk::gpu::batch::Batch;
use crate::methods::bulk::gpu::card::Card;
use crate::methods::bulk::gpu::report::{LOAD, OVERFLOWS, TICKETS_DRAWN, UNFINISHED_LANES};
use crate::methods::bulk::gpu::room::{TABLE_STEP, table_cells};
use crate::methods::bulk::gpu::route::Route;
use crate::methods::bulk::gpu::walk::files;
use crate::methods::bulk::gpu::workspace::{FIRST_OWN_BUFFER, PLACEMENTS, Pass, Submission, TABLE};
use crate::methods::bulk::gpu::{Passes, Report};

const ROWS: usize = FIRST_OWN_BUFFER;
const WEIGHTS: usize = ROWS + 1;
/// By phase.
const BLOCKS: [usize; 2] = [ROWS + 2, ROWS + 3];
const COUNTERS: usize = ROWS + 4;
const SAVED: usize = ROWS + 5;

/// Twin of the one in `shaders/color_split_search.wgsl`.
const COUNTER_SPACING: usize = 8;
/// Lanes that draw fewer tickets than this each are short of work, and say nothing about how many the card can use.
const TICKETS_OF_A_BUSY_LANE: u32 = 4;

pub struct Phases {
    /// By phase, as `tickets` and `workgroups` are.
    variants: [Variant; 2],
    tickets: [u32; 2],
    /// They stay the same while lanes keep work.
    workgroups: [u32; 2],
    workgroup_size: u32,
    phase: Phase,
    phase_has_begun: bool,
    tickets_drawn: u32,
}

/// See `saved` in `shaders/color_split_search.wgsl`.
fn saved_bytes(frames: usize) -> usize {
    16 * (1 + 2 * frames)
}

impl Phases {
    fn lanes(&self, phase: Phase) -> u32 {
        self.workgroups[phase as usize] * self.workgroup_size
    }

    fn counter_bytes(&self) -> usize {
        4 * COUNTER_SPACING * self.workgroups[0].max(self.workgroups[1]) as usize
    }
}

impl Passes for Phases {
    type Work = Work;

    fn workgroup_size(_: Size, kind: AdapterKind) -> u32 {
        if kind == AdapterKind::Software { 64 } else { 256 }
    }

    fn saved_bytes_per_lane(size: Size) -> usize {
        saved_bytes(Route::MOST_ROWS.min(files(size) as usize))
    }

    fn new(batch: &Batch<Work>, card: &Card) -> Self {
        let (size, workgroup_size) = (card.capacity.size, card.capacity.workgroup_size);
        let tickets = batch.work.blocks.each_ref().map(|blocks| (blocks.len() as u32) << block_bits(size));
        Self {
            variants: batch.work.variants.expect("a batch with table rows has them"),
            workgroups: tickets.map(|tickets| tickets.min(card.lanes.count()).div_ceil(workgroup_size)),
            phase: Phase::Tally,
            phase_has_begun: false,
            tickets_drawn: 0,
            tickets,
            workgroup_size,
        }
    }

    fn buffer_bytes(&self, work: &Work) -> Vec<usize> {
        let [tally, lookup] = work.blocks.each_ref().map(|blocks| size_of_val(&**blocks));
        let saved =
            self.variants.map(|variant| self.lanes(variant.phase) as usize * saved_bytes(variant.walk.frames()));
        vec![size_of_val(&*work.rows), work.weights.len(), tally, lookup, self.counter_bytes(), saved[0].max(saved[1])]
    }

    fn next_submission<'b>(&mut self, batch: &'b Batch<Work>, card: &mut Card) -> Result<Submission<'b>> {
        let (size, work, phase) = (card.capacity.size, &batch.work, self.phase as usize);
        let begins = !std::mem::replace(&mut self.phase_has_begun, true);
        let argument = (work.blocks[phase].len() as u32) << 6 | files(size) << 1 | u32::from(begins);
        let mut submission = Submission { argument, ..Default::default() };
        if begins {
            submission.uploads.push((BLOCKS[phase], cast_slice(&work.blocks[phase])));
            submission.clears.push((COUNTERS, self.counter_bytes()));
            if self.phase == Phase::Tally {
                submission.uploads.push((ROWS, cast_slice(&work.rows)));
            } else {
                submission.uploads.push((WEIGHTS, &work.weights));
                submission.passes.push(Pass {
                    kernel: card.kernel("weigh".into(), |_| weigh_source())?,
                    buffers: vec![TABLE, ROWS, WEIGHTS],
                    workgroups: (table_cells(size, batch.table_rows) / TABLE_STEP) as u32,
                });
            }
        }
        let variant = self.variants[phase];
        submission.passes.push(Pass {
            kernel: card.kernel(variant.to_string(), |descent| variant.source(size, self.workgroup_size, descent))?,
            buffers: vec![TABLE, ROWS, BLOCKS[phase], PLACEMENTS, COUNTERS, SAVED],
            workgroups: self.workgroups[phase],
        });
        Ok(submission)
    }

    fn absorb(&mut self, report: &Report, card: &mut Card) -> Result<bool, Failure> {
        if report.word(OVERFLOWS) > 0 {
            return Err(Error::from(Breakdown::CellOverflow).into());
        }
        let (lanes, drawn) = (self.lanes(self.phase), report.word(TICKETS_DRAWN));
        // Each lane reports the 256ths of its budget that it used.
        let load = f64::from(report.word(LOAD)) / 256.0 / f64::from(card.lanes.count());
        let were_busy = lanes == card.lanes.count() && (load >= 0.5 || drawn / lanes >= TICKETS_OF_A_BUSY_LANE);
        card.observe(report, load, were_busy);

        self.tickets_drawn = self.tickets_drawn.saturating_add(drawn);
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

    fn fraction_done(&self) -> f64 {
        let phase = self.phase as usize;
        (phase as f64 + f64::from(self.tickets_drawn) / f64::from(self.tickets[phase])) / 2.0
    }
}
