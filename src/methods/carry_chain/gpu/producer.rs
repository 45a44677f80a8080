//! Turns jobs into batches of packed items, on threads that work ahead of the GPU.

use std::ops::ControlFlow;
use std::sync::mpsc::SyncSender;

use super::item::Item;
use crate::methods::carry_chain::item::Subdivider;
use crate::methods::carry_chain::{CarryChain, Piece};
use crate::seam::{Feed, Job, JobId};

/// Larger batches need fewer report slots; smaller ones show progress sooner.
pub const BATCH_ITEMS: usize = 1024;

pub struct Batch {
    pub job_id: JobId,
    pub items: Vec<Item>,
    /// The weighted count of items that came with no open row.
    pub solved: u64,
    /// Its rough share of the job.
    pub share: f64,
    pub is_last: bool,
}

/// Works until the feed is dry or nobody takes the batches any more.
pub fn produce(method: &CarryChain, feed: &dyn Feed<Piece>, batches: &SyncSender<Batch>) {
    while !feed.stopped()
        && let Some(job) = feed.next()
        && produce_job(method, feed, &job, batches).is_continue()
    {}
}

fn produce_job(
    method: &CarryChain,
    feed: &dyn Feed<Piece>,
    job: &Job<Piece>,
    batches: &SyncSender<Batch>,
) -> ControlFlow<()> {
    let (mut packed, mut solved, mut sent) = (Vec::new(), 0, 0.0);
    let mut send = |items, solved, done: f64, is_last| {
        let share = done - std::mem::replace(&mut sent, done);
        match batches.send(Batch { job_id: job.id, items, solved, share, is_last }) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        }
    };
    let items = method.items(&job.piece);
    feed.add_items(job.id, items.len() as u64);
    let mut subdivider = Subdivider::new(method.size, method.kernel_rows());
    for &item in items.iter() {
        subdivider.split(item, 1.0 / items.len() as f64, |part, done| {
            if part.position.open_rows == 0 {
                solved += u64::from(part.weight);
            } else {
                packed.extend(Item::pack(method.size, method.layout, &part.position, part.weight));
            }
            if packed.len() < BATCH_ITEMS {
                return ControlFlow::Continue(());
            }
            send(std::mem::replace(&mut packed, Vec::with_capacity(BATCH_ITEMS)), 0, done, false)
        })?;
    }
    feed.add_steps(subdivider.steps);
    send(packed, solved, 1.0, true)
}
