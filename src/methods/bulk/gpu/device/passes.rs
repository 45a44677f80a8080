//! The submissions that take a batch through its tallies, and then through the products.
//!
//! A workgroup runs its task to the end and keeps nothing. So it is the host that keeps a submission short, by
//! sending only as many tasks as the step budget allows for all lanes together.

use bytemuck::cast_slice;

use super::card::Card;
use super::workspace::{FIRST_TASKS, PLACEMENTS, PRODUCTS, Pass, STRANDS, Submission, TABLE};
use crate::error::Result;
use crate::methods::bulk::gpu::host::{Batch, MOST_WORKGROUPS};

/// How far one batch has come.
#[derive(Default)]
pub struct BatchPasses {
    /// For each variant: how many of its tasks were sent.
    sent: Vec<usize>,
    has_begun: bool,
    has_multiplied: bool,
    /// Guessed, for all lanes together: in the whole batch, sent so far, and in the last submission.
    steps: u64,
    steps_sent: u64,
    last_steps: u64,
    longest_last_task: u32,
}

impl BatchPasses {
    pub fn new(batch: &Batch) -> Self {
        let steps = batch.tasks.values().flatten().map(|task| u64::from(task.steps)).sum();
        Self { sent: vec![0; batch.tasks.len()], steps, ..Default::default() }
    }

    pub fn next_submission<'b>(&mut self, batch: &'b Batch, card: &mut Card) -> Result<Submission<'b>> {
        let mut submission = Submission::default();
        if !std::mem::replace(&mut self.has_begun, true) {
            submission.uploads = vec![(PLACEMENTS, cast_slice(batch.placements.as_slice()))];
            submission.table_bytes_to_clear = batch.table_bytes(card.capacity.size);
        }

        let allowed = u64::from(card.dispatcher.pacer.budget()) * u64::from(card.capacity.lanes);
        (self.last_steps, self.longest_last_task) = (0, 0);
        for (((&variant, tasks), sent), buffer) in batch.tasks.iter().zip(&mut self.sent).zip(FIRST_TASKS..) {
            let first = *sent;
            while *sent < tasks.len().min(first + MOST_WORKGROUPS) && self.last_steps < allowed {
                self.last_steps += u64::from(tasks[*sent].steps);
                self.longest_last_task = self.longest_last_task.max(tasks[*sent].placements());
                *sent += 1;
            }
            if *sent > first {
                submission.uploads.push((buffer, cast_slice(&tasks[first..*sent])));
                let buffers = vec![TABLE, buffer, PLACEMENTS];
                submission.passes.push(Pass {
                    kernel: card.tally(variant)?,
                    buffers,
                    workgroups: (*sent - first) as u32,
                });
            }
        }
        self.steps_sent += self.last_steps;

        self.has_multiplied = batch.tasks.values().zip(&self.sent).all(|(tasks, &sent)| sent == tasks.len());
        if self.has_multiplied {
            submission.uploads.extend([(PRODUCTS, cast_slice(&batch.products)), (STRANDS, cast_slice(&batch.strands))]);
            let buffers = vec![TABLE, PRODUCTS, STRANDS];
            submission.passes.push(Pass { kernel: card.multiply()?, buffers, workgroups: batch.products.len() as u32 });
        }
        Ok(submission)
    }

    pub fn are_all_sent(&self) -> bool {
        self.has_multiplied
    }

    pub fn last_steps(&self) -> f64 {
        self.last_steps as f64
    }

    /// The most placements of any task in the last submission.
    pub fn longest_last_task(&self) -> u32 {
        self.longest_last_task
    }

    /// Roughly, from 0 to 1.
    pub fn fraction_done(&self) -> f64 {
        (self.steps_sent - self.last_steps) as f64 / self.steps.max(1) as f64
    }
}
