//! The simplest feed: a list of pieces, each solved once.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::{Error, Result};
use crate::seam::{Engine, Feed, Job, Ticket};

/// Runs `pieces` through an engine, and returns their subtotals in order.
pub fn solve_all<P: Clone + Sync>(
    engine: &mut dyn Engine<P>,
    pieces: &[P],
    stopped: &(dyn Fn() -> bool + Sync),
) -> Result<Vec<u128>> {
    let feed =
        ListFeed { pieces, taken: AtomicUsize::new(0), subtotals: Mutex::new(vec![None; pieces.len()]), stopped };
    engine.run(&feed)?;
    let subtotals: Option<Vec<u128>> = feed.subtotals.into_inner().unwrap().into_iter().collect();
    subtotals.ok_or_else(|| if stopped() { Error::Cancelled } else { Error::Device("work was left unfinished".into()) })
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
        self.pieces.get(index).map(|piece| Job { ticket: Ticket(index as u64), piece: piece.clone() })
    }

    fn finish(&self, ticket: Ticket, subtotal: u128) {
        let earlier = self.subtotals.lock().unwrap()[ticket.0 as usize].replace(subtotal);
        assert!(earlier.is_none(), "an engine finished one job twice");
    }

    fn stopped(&self) -> bool {
        (self.stopped)()
    }
}
