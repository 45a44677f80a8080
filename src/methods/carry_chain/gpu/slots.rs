//! Follows batches through the GPU's reports, and finishes a job once all its items have.

use std::collections::HashMap;

use super::producer::ItemBatch;
use super::shader::{FIRST_SLOT, SLOT_WORDS};
use crate::gpu::{Failure, Report};
use crate::methods::carry_chain::Piece;
use crate::seam::{Feed, JobId, Statistic};

struct OpenBatch {
    slot: u16,
    job_id: JobId,
    items_left: u32,
    fraction_per_item: f64,
}

#[derive(Default)]
struct OpenJob {
    subtotal: u128,
    done: f64,
    open_batches: u32,
    has_all_batches: bool,
}

pub struct Slots<'f> {
    feed: &'f dyn Feed<Piece>,
    most: usize,
    /// Slots from this one on were never used, and need not be read back.
    first_unused: u32,
    /// Used ones that are free again.
    free: Vec<u16>,
    batches: Vec<OpenBatch>,
    jobs: HashMap<JobId, OpenJob>,
}

impl<'f> Slots<'f> {
    /// Batches on the GPU at once: all that an item's tag can name. One long item keeps its batch open, so half a
    /// million lanes need some 30,000.
    pub const MOST: usize = 1 << 16;
    pub const MOST_REPORT_WORDS: usize = FIRST_SLOT + SLOT_WORDS * Self::MOST;

    pub fn new(feed: &'f dyn Feed<Piece>, most: usize) -> Self {
        Self { feed, most, first_unused: 0, free: Vec::new(), batches: Vec::new(), jobs: HashMap::new() }
    }

    pub fn has_room(&self) -> bool {
        self.batches.len() < self.most
    }

    /// The words of a report that the batches so far can add to.
    pub fn report_words(&self) -> usize {
        FIRST_SLOT + SLOT_WORDS * self.first_unused as usize
    }

    pub fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    /// Starts to follow a batch, and marks its items with their slot.
    pub fn admit(&mut self, batch: &mut ItemBatch) {
        self.feed.record(Statistic::Items(batch.job_id, batch.whole_items));
        self.feed.record(Statistic::Steps(batch.host_steps));
        let job = self.jobs.entry(batch.job_id).or_default();
        job.subtotal += u128::from(batch.solved);
        job.has_all_batches = batch.is_last;
        if !batch.items.is_empty() {
            let slot = self.free.pop().unwrap_or_else(|| {
                self.first_unused += 1;
                u16::try_from(self.first_unused - 1).expect("the caller checked for room")
            });
            batch.items.iter_mut().for_each(|item| item.assign_slot(slot));
            let items_left = batch.items.len() as u32;
            let fraction_per_item = batch.fraction / f64::from(items_left);
            self.batches.push(OpenBatch { slot, job_id: batch.job_id, items_left, fraction_per_item });
            job.open_batches += 1;
        }
        self.update(batch.job_id);
    }

    pub fn settle<T>(&mut self, report: &Report<T>) -> Result<(), Failure> {
        for mut batch in std::mem::take(&mut self.batches) {
            let first_word = FIRST_SLOT + SLOT_WORDS * usize::from(batch.slot);
            let finished = report.word(first_word);
            batch.items_left = batch.items_left.checked_sub(finished).ok_or(Failure::LostWork)?;
            let job_id = batch.job_id;
            let job = self.jobs.get_mut(&job_id).expect("a job outlives its batches");
            job.subtotal += u128::from(report.wide(first_word + 1));
            job.done += f64::from(finished) * batch.fraction_per_item;
            if batch.items_left == 0 {
                job.open_batches -= 1;
                self.free.push(batch.slot);
            } else {
                self.batches.push(batch);
            }
            if finished > 0 {
                self.update(job_id);
            }
        }
        Ok(())
    }

    fn update(&mut self, job_id: JobId) {
        let job = &self.jobs[&job_id];
        if job.has_all_batches && job.open_batches == 0 {
            self.feed.finish(job_id, job.subtotal);
            self.jobs.remove(&job_id);
        } else if job.done > 0.0 {
            self.feed.advance(job_id, job.done);
        }
    }
}
