//! The submissions that take a batch through its tallies, and then through the products.
//!
//! A workgroup runs its task to the end and keeps nothing. So it is the host that keeps a submission short, by
//! sending only as many tasks as the step budget allows for all lanes together.

use bytemuck::cast_slice;

use super::variant::{self, multiply_source, row_words, tally_source};
use super::work::Work;
use crate::board::Size;
use crate::error::{Breakdown, Error, Result};
use crate::gpu::{AdapterKind, Failure};
use crate::methods::bulk::gpu::batch::Batch;
use crate::methods::bulk::gpu::card::Card;
use crate::methods::bulk::gpu::report::OVERFLOWS;
use crate::methods::bulk::gpu::walk::files;
use crate::methods::bulk::gpu::workspace::{FIRST_OWN_BUFFER, PLACEMENTS, Pass, Submission, TABLE};
use crate::methods::bulk::gpu::{Passes, Report};

const ROUTES: usize = FIRST_OWN_BUFFER;
const PRODUCTS: usize = ROUTES + 1;
const STRANDS: usize = ROUTES + 2;
/// Each tally has its own from here on.
const FIRST_TASKS: usize = ROUTES + 3;

/// WebGPU's default limit for a pass.
pub const MOST_WORKGROUPS: usize = 65_535;

pub struct Tallies {
    /// For each tally: how many of its tasks were sent.
    sent: Vec<usize>,
    has_begun: bool,
    has_multiplied: bool,
    /// Guessed, for all lanes together: in the whole batch, sent so far, and in the last submission.
    steps: f64,
    steps_sent: f64,
    last_steps: f64,
    /// Whether the last submission counted in 16-bit cells.
    had_short_cells: bool,
}

impl Passes for Tallies {
    type Work = Work;

    fn workgroup_size(size: Size, kind: AdapterKind) -> u32 {
        variant::workgroup_size(size, kind)
    }

    fn saved_bytes_per_lane(_: Size) -> usize {
        0
    }

    fn new(batch: &Batch<Work>, _: &Card) -> Self {
        let tallies = &batch.work.tallies;
        let steps = tallies
            .iter()
            .flat_map(|tally| tally.tasks.iter().map(|task| f64::from(task.placements()) * tally.steps_per_placement));
        Self {
            sent: vec![0; tallies.len()],
            has_begun: false,
            has_multiplied: false,
            steps: steps.sum(),
            steps_sent: 0.0,
            last_steps: 0.0,
            had_short_cells: false,
        }
    }

    fn buffer_bytes(&self, work: &Work) -> Vec<usize> {
        let tasks = work.tallies.iter().map(|tally| size_of_val(&*tally.tasks));
        [size_of_val(&*work.routes), size_of_val(&*work.products), size_of_val(&*work.strands)]
            .into_iter()
            .chain(tasks)
            .collect()
    }

    fn next_submission<'b>(&mut self, batch: &'b Batch<Work>, card: &mut Card) -> Result<Submission<'b>> {
        let (capacity, work) = (card.capacity, &batch.work);
        let mut submission = Submission { argument: files(capacity.size), ..Default::default() };
        if !std::mem::replace(&mut self.has_begun, true) {
            submission.uploads.push((ROUTES, cast_slice(&work.routes)));
        }

        let allowed = f64::from(card.dispatcher.pacer.budget()) * f64::from(card.lanes.count());
        (self.last_steps, self.had_short_cells) = (0.0, false);
        for ((tally, sent), buffer) in work.tallies.iter().zip(&mut self.sent).zip(FIRST_TASKS..) {
            let first = *sent;
            while *sent < tally.tasks.len().min(first + MOST_WORKGROUPS) && self.last_steps < allowed {
                self.last_steps += f64::from(tally.tasks[*sent].placements()) * tally.steps_per_placement;
                *sent += 1;
            }
            if *sent > first {
                let words = row_words(capacity.size, tally.walk, capacity.workgroup_bytes);
                self.had_short_cells |= words.is_some();
                let name = variant::name(tally.walk) + if words.is_some() { "" } else { " in the table" };
                let source = |descent| tally_source(tally.walk, words, capacity.workgroup_size, descent);
                submission.uploads.push((buffer, cast_slice(&tally.tasks[first..*sent])));
                submission.passes.push(Pass {
                    kernel: card.kernel(name, source)?,
                    buffers: vec![TABLE, buffer, ROUTES, PLACEMENTS],
                    workgroups: (*sent - first) as u32,
                });
            }
        }
        self.steps_sent += self.last_steps;

        self.has_multiplied = work.tallies.iter().zip(&self.sent).all(|(tally, &sent)| sent == tally.tasks.len());
        if self.has_multiplied {
            submission.uploads.extend([(PRODUCTS, cast_slice(&work.products)), (STRANDS, cast_slice(&work.strands))]);
            submission.passes.push(Pass {
                kernel: card.kernel("multiply".into(), |_| multiply_source(capacity.workgroup_size))?,
                buffers: vec![TABLE, PRODUCTS, STRANDS],
                workgroups: work.products.len() as u32,
            });
        }
        Ok(submission)
    }

    fn absorb(&mut self, report: &Report, card: &mut Card) -> Result<bool, Failure> {
        if report.word(OVERFLOWS) > 0 && self.had_short_cells {
            // The table's own cells have 32 bits.
            card.capacity.workgroup_bytes = 0;
            return Err(Failure::StartOver);
        } else if report.word(OVERFLOWS) > 0 {
            return Err(Error::from(Breakdown::CellOverflow).into());
        }
        card.observe(report, self.last_steps / f64::from(report.step_budget) / f64::from(card.lanes.count()), false);
        Ok(self.has_multiplied)
    }

    fn fraction_done(&self) -> f64 {
        (self.steps_sent - self.last_steps) / self.steps.max(1.0)
    }
}
