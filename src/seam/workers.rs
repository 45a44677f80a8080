//! CPU threads that each solve one job at a time.

use std::thread;

use crate::error::{Breakdown, Error, Result};
use crate::seam::{Feed, Job};

/// Drains a feed. Each thread gets its own solver, which answers `None` when it was stopped.
pub fn solve_each<P, S>(threads: usize, feed: &dyn Feed<P>, new_solver: impl Fn() -> S + Sync) -> Result<()>
where
    S: FnMut(&Job<P>) -> Option<u128>,
{
    let work = || {
        let mut solve = new_solver();
        while !feed.stopped()
            && let Some(job) = feed.next()
            && let Some(subtotal) = solve(&job)
        {
            feed.finish(job.id, subtotal);
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            thread::Builder::new().spawn_scoped(scope, work).map_err(no_thread)?;
        }
        work();
        Ok(())
    })
}

pub fn no_thread(error: std::io::Error) -> Error {
    Breakdown::NoThread(error.to_string()).into()
}
