//! Cuts jobs into tasks, and shares them among threads.
//!
//! A thread keeps to a job of its own, whose row sets share their families. Once the feed is dry it
//! helps with the jobs of others, so that all threads finish together.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, RwLock};

use super::table::BATCH;
use crate::methods::bulk::lines::Parity;
use crate::methods::bulk::restriction::Restriction;
use crate::methods::color_split::axis::{Axis, Reach};
use crate::methods::color_split::piece::Piece;
use crate::methods::color_split::row_set::RowSet;
use crate::seam::{Feed, Job, JobId};

/// The cells of a row set's rectangle in one batch of odd column sets.
pub struct Task {
    pub row_set: RowSet,
    pub reach: [Reach; 2],
    pub batch: Range<usize>,
}

pub struct OpenJob {
    job_id: JobId,
    pub restriction: Restriction,
    odd_count: u32,
    pub axes: Arc<[Axis; 2]>,
    tasks: Vec<Task>,
    taken: AtomicUsize,
    /// How many tasks are done, and their sum.
    done: Mutex<(usize, u128)>,
}

impl OpenJob {
    fn new(Job { id: job_id, piece }: Job<Piece>, last: Option<&Self>) -> Self {
        let Piece { restriction, odd_count, .. } = piece;
        let axes = match last {
            Some(last) if (last.restriction, last.odd_count) == (restriction, odd_count) => Arc::clone(&last.axes),
            _ => Arc::new(Parity::BOTH.map(|parity| piece.axis(parity))),
        };
        let mut tasks = Vec::new();
        for row_set in piece.row_sets().filter(|&row_set| row_set.may_have_solutions()) {
            let reach = axes.each_ref().map(|axis| axis.reach(row_set));
            let batches = (0..reach[1].len).step_by(BATCH).map(|start| start..reach[1].len.min(start + BATCH));
            tasks.extend(batches.map(|batch| Task { row_set, reach, batch }));
        }
        Self { job_id, restriction, odd_count, axes, tasks, taken: AtomicUsize::new(0), done: Mutex::default() }
    }

    pub fn take_task(&self) -> Option<&Task> {
        self.tasks.get(self.taken.fetch_add(1, Ordering::Relaxed))
    }

    pub fn finish_task(&self, subtotal: u128, feed: &dyn Feed<Piece>) {
        // The lock is held while reporting, so that no progress follows the finish.
        let mut done = self.done.lock().unwrap();
        *done = (done.0 + 1, done.1 + subtotal);
        if done.0 == self.tasks.len() {
            feed.finish(self.job_id, done.1);
        } else {
            feed.advance(self.job_id, done.0 as f64 / self.tasks.len() as f64);
        }
    }

    fn untaken(&self) -> usize {
        self.tasks.len().saturating_sub(self.taken.load(Ordering::Relaxed))
    }
}

#[derive(Default)]
pub struct Queue {
    open: Mutex<Vec<Arc<OpenJob>>>,
    /// Read while a job is on its way from the feed to `open`.
    opening: RwLock<()>,
}

impl Queue {
    /// A new job, or else the one with the most tasks left. `None` once every task is taken.
    /// A new job borrows the axes of the thread's `last` one if it can.
    pub fn next_job(&self, feed: &dyn Feed<Piece>, last: Option<&OpenJob>) -> Option<Arc<OpenJob>> {
        self.open_job(feed, last).or_else(|| {
            let _none_on_the_way = self.opening.write().unwrap();
            self.open.lock().unwrap().iter().filter(|job| job.untaken() > 0).max_by_key(|job| job.untaken()).cloned()
        })
    }

    fn open_job(&self, feed: &dyn Feed<Piece>, last: Option<&OpenJob>) -> Option<Arc<OpenJob>> {
        let _on_the_way = self.opening.read().unwrap();
        let job = Arc::new(OpenJob::new(feed.next()?, last));
        if job.tasks.is_empty() {
            feed.finish(job.job_id, 0);
        }
        let mut open = self.open.lock().unwrap();
        open.retain(|job| job.untaken() > 0);
        open.push(Arc::clone(&job));
        Some(job)
    }
}
