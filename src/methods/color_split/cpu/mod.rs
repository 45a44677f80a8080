//! The CPU engine: a bit-sliced join of the two quarters of each color.

mod budget;
mod cache;
mod dense;
mod family;
mod join;
mod product;
mod queue;
mod sieve;
mod sliced;
mod sparse;
mod streamed;
mod table;
#[cfg(test)]
mod tests;
mod tile;
mod worker;

use std::sync::Arc;
use std::thread;

use self::budget::Budget;
use self::cache::Cache;
use self::join::Stopped;
use self::queue::Queue;
use self::worker::Worker;
use super::Piece;
use crate::board::Size;
use crate::error::Result;
use crate::seam::settings::Settings;
use crate::seam::{Engine, Feed, Running, Tuning};
use crate::simd::{Simd, with_simd};

pub fn engine(size: Size, settings: &Settings) -> Result<Box<dyn Engine<Piece>>> {
    let budget = Budget::new(size, settings)?;
    with_simd!(settings.instruction_set, |simd| CpuEngine::boxed(simd, budget, settings))
}

struct CpuEngine<S: Simd> {
    workers: Vec<Worker<S>>,
    tuning: Tuning,
}

impl<S: Simd> CpuEngine<S> {
    fn boxed(simd: S, budget: Budget, settings: &Settings) -> Box<dyn Engine<Piece>> {
        let cache = Arc::new(Cache::new(budget.cache_bytes));
        let workers = (0..budget.threads).map(|_| Worker::new(simd, Arc::clone(&cache), budget.family_bytes)).collect();
        let tuning = [
            ("threads", budget.threads.to_string()),
            ("simd", settings.instruction_set.to_string()),
            ("memory", settings.memory.to_string()),
        ];
        Box::new(Self { workers, tuning: tuning.into_iter().map(|(flag, value)| (flag.to_owned(), value)).collect() })
    }
}

impl<S: Simd> Engine<Piece> for CpuEngine<S> {
    fn run<'a>(&'a mut self, feed: &'a dyn Feed<Piece>) -> Running<'a> {
        Box::pin(async move {
            let queue = &Queue::default();
            let (own, others) = self.workers.split_first_mut().expect("a budget has at least one thread");
            thread::scope(|scope| {
                for worker in others {
                    // The threads that did start take over the work of any that could not.
                    let _ = thread::Builder::new().spawn_scoped(scope, move || work(worker, queue, feed));
                }
                work(own, queue, feed);
            });
            Ok(())
        })
    }

    fn tuning(&self) -> Tuning {
        self.tuning.clone()
    }
}

fn work<S: Simd>(worker: &mut Worker<S>, queue: &Queue, feed: &dyn Feed<Piece>) {
    let mut last = None;
    while !feed.stopped() {
        let Some(job) = queue.next_job(feed, last.as_deref()) else { return };
        while let Some(task) = job.take_task() {
            match worker.subtotal(&job, task, &|| feed.stopped()) {
                Ok(subtotal) => job.finish_task(subtotal, feed),
                Err(Stopped) => return,
            }
            if feed.stopped() {
                return;
            }
        }
        last = Some(job);
    }
}
