//! Lets any engine take the symmetric searches too, so that they need no queue or feed of their own.

use std::sync::Mutex;

use crate::board::Size;
use crate::seam::{Engine, Feed, Job, JobId, Running, Tuning, workers};

/// The work of one unit of a board.
#[derive(Clone)]
pub enum Work<P> {
    /// A piece of the counting method.
    Method(P),
    /// The symmetric search with this number.
    Symmetric(u32),
}

/// Takes turns: a method's engine runs until the feed comes to a symmetric search, and then the host's
/// threads run until it comes to a piece again. Symmetric searches are the last units, so turns are few.
pub struct WithSymmetric<'m, P> {
    pub engine: Box<dyn Engine<P> + 'm>,
    pub size: Size,
    pub threads: usize,
}

impl<P: Send> Engine<Work<P>> for WithSymmetric<'_, P> {
    fn run<'a>(&'a mut self, feed: &'a dyn Feed<Work<P>>) -> Running<'a> {
        Box::pin(async move {
            let (held, size) = (&Mutex::new(None), self.size);
            let pieces =
                Turn { feed, held, select: |work| if let Work::Method(piece) = work { Ok(piece) } else { Err(work) } };
            let searches = Turn {
                feed,
                held,
                select: |work| if let Work::Symmetric(number) = work { Ok(number) } else { Err(work) },
            };
            loop {
                self.engine.run(&pieces).await?;
                if feed.stopped() || held.lock().unwrap().is_none() {
                    return Ok(());
                }
                workers::solve_each(self.threads, &searches, || {
                    |job| super::solve(size, job.piece, &|| feed.stopped())
                });
                if feed.stopped() || held.lock().unwrap().is_none() {
                    return Ok(());
                }
            }
        })
    }

    fn tuning(&self) -> Tuning {
        self.engine.tuning()
    }
}

/// The jobs of one kind. It is dry from the first job of the other kind, which it holds for the next turn.
struct Turn<'a, W, P> {
    feed: &'a dyn Feed<W>,
    held: &'a Mutex<Option<Job<W>>>,
    /// Hands work of the other kind back.
    select: fn(W) -> Result<P, W>,
}

impl<W: Send, P> Feed<P> for Turn<'_, W, P> {
    fn next(&self) -> Option<Job<P>> {
        let mut held = self.held.lock().unwrap();
        let Job { id, piece } = held.take().or_else(|| self.feed.next())?;
        (self.select)(piece).map(|piece| Job { id, piece }).map_err(|piece| *held = Some(Job { id, piece })).ok()
    }

    fn advance(&self, job_id: JobId, done: f64) {
        self.feed.advance(job_id, done);
    }

    fn finish(&self, job_id: JobId, subtotal: u128) {
        self.feed.finish(job_id, subtotal);
    }

    fn add_items(&self, job_id: JobId, items: u64) {
        self.feed.add_items(job_id, items);
    }

    fn add_steps(&self, steps: u64) {
        self.feed.add_steps(steps);
    }

    fn stopped(&self) -> bool {
        self.feed.stopped()
    }
}
