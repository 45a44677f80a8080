//! Turns jobs into batches of packed items, ahead of the GPU.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::{iter, mem, vec};

use super::item::PackedItem;
use crate::gpu::Producer;
use crate::methods::carry_chain::item::{Item, Subdivider};
use crate::methods::carry_chain::{CarryChain, Piece};
use crate::seam::{Feed, Job, JobId};

/// Larger batches need fewer report slots; smaller ones show progress sooner.
pub const BATCH_ITEMS: usize = 1024;

/// Items of one job.
pub struct ItemBatch {
    pub job_id: JobId,
    pub items: Vec<PackedItem>,
    /// The weighted count of items that came with no open row.
    pub solved: u64,
    /// Roughly what fraction of the job it is.
    pub fraction: f64,
    /// The job's items before any was subdivided, in its first batch, and 0 in the others.
    pub whole_items: u64,
    /// Queens that the host placed to make it.
    pub host_steps: u64,
    pub is_last: bool,
}

/// The feed's jobs, a few at a time. Up to N = 20 a unit is about one batch, and waking the engine for each would
/// hold the producers up. Larger ones go singly, so that no probe waits behind many.
pub fn orders(method: &CarryChain, feed: &dyn Feed<Piece>) -> impl Iterator<Item = Vec<Job<Piece>>> {
    let jobs_per_order = if method.size.get() <= 20 { 32 } else { 1 };
    let mut jobs = iter::from_fn(|| feed.next()).fuse();
    iter::from_fn(move || {
        Some(jobs.by_ref().take(jobs_per_order).collect::<Vec<_>>()).filter(|order| !order.is_empty())
    })
}

pub struct ItemProducer {
    method: Arc<CarryChain>,
    /// The jobs of the current order that are not begun.
    order: vec::IntoIter<Job<Piece>>,
    job: Option<JobInHand>,
}

struct JobInHand {
    id: JobId,
    items: vec::IntoIter<Item>,
    fraction_per_item: f64,
    subdivider: Subdivider,
}

impl ItemProducer {
    pub fn new(method: Arc<CarryChain>) -> Self {
        Self { method, order: Vec::new().into_iter(), job: None }
    }
}

impl Producer for ItemProducer {
    type Order = Vec<Job<Piece>>;
    type Batch = ItemBatch;

    fn next_batch(&mut self, orders: &mut dyn Iterator<Item = Self::Order>, _: &AtomicBool) -> Option<ItemBatch> {
        let method = &*self.method;
        let (mut job, whole_items) = match self.job.take() {
            Some(job) => (job, 0),
            None => {
                while self.order.as_slice().is_empty() {
                    self.order = orders.next()?.into_iter();
                }
                let Job { id, piece } = self.order.next()?;
                let items = method.items(&piece).into_owned().into_iter();
                let (count, subdivider) =
                    (items.len(), Subdivider::new(method.size, method.blocked, method.kernel_rows()));
                (JobInHand { id, items, fraction_per_item: 1.0 / count as f64, subdivider }, count as u64)
            }
        };

        let (mut items, mut solved) = (Vec::with_capacity(job.items.len().min(BATCH_ITEMS)), 0);
        let mut pack = |part: Item, _| {
            if part.position.open_rows == 0 {
                solved += u64::from(part.weight);
            } else {
                items.extend(PackedItem::new(method.size, method.layout, &part.position, part.weight));
            }
            if items.len() < BATCH_ITEMS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let done_before = job.subdivider.done;
        let is_last = job.subdivider.resume(&mut pack).is_continue()
            && job.items.all(|item| job.subdivider.split(item, job.fraction_per_item, &mut pack).is_continue());

        let (fraction, host_steps) = (job.subdivider.done - done_before, mem::take(&mut job.subdivider.steps));
        let batch = ItemBatch { job_id: job.id, items, solved, fraction, whole_items, host_steps, is_last };
        self.job = (!is_last).then_some(job);
        Some(batch)
    }
}
