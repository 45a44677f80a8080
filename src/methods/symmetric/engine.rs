//! Lets any engine take the symmetric searches too, so that they need no queue or feed of their own.

use std::sync::Mutex;

use super::search::Search;
use crate::board::Size;
use crate::methods::work::Work;
use crate::seam::{BoxedEngine, Engine, Feed, Job, JobId, Needs, Running, Statistic, Tuning, workers};

/// Takes turns: a method's engine runs until the feed comes to a symmetric search, and then the host's
/// threads run until it comes to a piece again. Symmetric searches are the last units, so turns are few.
pub struct WithSymmetric<'m, P> {
    pub engine: BoxedEngine<'m, P>,
    pub size: Size,
    pub threads: usize,
}

impl<P: Clone + 'static> Engine<Work> for WithSymmetric<'_, P> {
    fn run<'a>(&'a mut self, feed: &'a dyn Feed<Work>) -> Running<'a> {
        Box::pin(async move {
            let (turns, size) = (Turns { feed, held: Mutex::new(None) }, self.size);
            loop {
                self.engine.run(&turns).await?;
                if turns.are_over() {
                    return Ok(());
                }
                workers::solve_each(self.threads, &turns, || {
                    |job: &Job<Search>| job.piece.solve(size, &|| feed.stopped())
                });
                if turns.are_over() {
                    return Ok(());
                }
            }
        })
    }

    fn tuning(&self) -> Tuning {
        self.engine.tuning()
    }

    fn needs(&mut self, work: &Work) -> Needs {
        work.get().map(|piece| self.engine.needs(piece)).unwrap_or_default()
    }
}

/// As a feed of one kind of work, it is dry from the first job of another kind, which it holds for the next turn.
struct Turns<'a> {
    feed: &'a dyn Feed<Work>,
    held: Mutex<Option<Job<Work>>>,
}

impl Turns<'_> {
    fn are_over(&self) -> bool {
        self.feed.stopped() || self.held.lock().unwrap().is_none()
    }
}

impl<P: Clone + 'static> Feed<P> for Turns<'_> {
    fn next(&self) -> Option<Job<P>> {
        let mut held = self.held.lock().unwrap();
        let job = held.take().or_else(|| self.feed.next())?;
        let wanted = job.piece.get().cloned().map(|piece| Job { id: job.id, piece });
        *held = wanted.is_none().then_some(job);
        wanted
    }

    fn advance(&self, job_id: JobId, done: f64) {
        self.feed.advance(job_id, done);
    }

    fn finish(&self, job_id: JobId, subtotal: u128) {
        self.feed.finish(job_id, subtotal);
    }

    fn record(&self, statistic: Statistic) {
        self.feed.record(statistic);
    }

    fn stopped(&self) -> bool {
        self.feed.stopped()
    }
}
