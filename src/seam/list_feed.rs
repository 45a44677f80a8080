//! The simplest feed: a list of pieces, each solved once.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::{Error, Result};
use crate::seam::{Engine, Feed, Job, JobId};

/// [`solve_awaiting`], blocking.
#[cfg(test)]
pub fn solve_all<P: Clone + Sync>(
    engine: &mut dyn Engine<P>,
    pieces: &[P],
    stopped: &(dyn Fn() -> bool + Sync),
) -> Result<Vec<u128>> {
    pollster::block_on(solve_awaiting(engine, pieces, stopped))
}

/// Runs `pieces` through an engine. Returns their subtotals in order.
pub async fn solve_awaiting<P: Clone + Sync>(
    engine: &mut dyn Engine<P>,
    pieces: &[P],
    stopped: &(dyn Fn() -> bool + Sync),
) -> Result<Vec<u128>> {
    let subtotals = Mutex::new(vec![None; pieces.len()]);
    let feed = ListFeed { pieces, taken: AtomicUsize::new(0), subtotals, stopped };
    engine.run(&feed).await?;
    match feed.subtotals.into_inner().unwrap().into_iter().collect() {
        Some(subtotals) => Ok(subtotals),
        None if stopped() => Err(Error::Cancelled),
        None => Err(Error::device("work was left unfinished")),
    }
}

struct ListFeed<'a, P> {
    pieces: &'a [P],
    taken: AtomicUsize,
    subtotals: Mutex<Vec<Option<u128>>>,
    stopped: &'a (dyn Fn() -> bool + Sync),
}

impl<P: Clone + Sync> Feed<P> for ListFeed<'_, P> {
    fn next(&self) -> Option<Job<P>> {
        let index = self.taken.fetch_add(1, Ordering::Relaxed);
        self.pieces.get(index).map(|piece| Job { id: JobId(index as u64), piece: piece.clone() })
    }

    fn finish(&self, job_id: JobId, subtotal: u128) {
        let earlier = self.subtotals.lock().unwrap()[job_id.0 as usize].replace(subtotal);
        assert!(earlier.is_none(), "an engine finished one job twice");
    }

    fn stopped(&self) -> bool {
        (self.stopped)()
    }
}
