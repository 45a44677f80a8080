//! CPU threads that each solve one job at a time.

use std::thread;

use crate::error::{Breakdown, Error};
use crate::seam::{Feed, Job};

/// Drains a feed. Each thread gets its own solver, which answers `None` when it was stopped.
pub fn solve_each<P, S>(threads: usize, feed: &dyn Feed<P>, new_solver: impl Fn() -> S + Sync)
where
    S: FnMut(&Job<P>) -> Option<u128>,
{
    on_threads(threads, &|| {
        let mut solve = new_solver();
        while !feed.stopped()
            && let Some(job) = feed.next()
            && let Some(subtotal) = solve(&job)
        {
            feed.finish(job.id, subtotal);
        }
    });
}

/// Runs `work` on the caller's thread and on others, `threads` in all.
pub fn on_threads(threads: usize, work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        for _ in 1..threads {
            // The threads that did start take over the work of any that could not.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}

pub fn no_thread(error: std::io::Error) -> Error {
    Breakdown::NoThread(error.to_string()).into()
}
