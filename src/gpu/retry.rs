//! Restarts the open jobs when a dispatch loses work, a bounded number of times.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::Gpu;
use crate::error::{Error, Result};
use crate::seam::{Feed, Job, Ticket};

/// A rate and not a total, so that a rare glitch cannot end a run of weeks.
const MOST_RETRIES: usize = 4;
const WINDOW: Duration = Duration::from_secs(600);
/// Lets a driver that is resetting finish.
const PAUSE: Duration = Duration::from_millis(50);

/// Why an attempt ended early.
#[derive(Debug)]
pub enum Failure {
    /// A report did not prove itself whole. Jobs finished before it still stand.
    LostWork,
    Fatal(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

/// The recent failures of one engine.
#[derive(Default)]
pub struct Retries(VecDeque<Instant>);

impl Retries {
    /// Calls `attempt` until it ends well. Each attempt must reset the GPU's state, and gets the
    /// jobs that the last one left open before any new ones.
    pub fn run<P: Clone + Send>(
        &mut self,
        gpu: &Gpu,
        feed: &dyn Feed<P>,
        mut attempt: impl FnMut(&dyn Feed<P>) -> Result<(), Failure>,
    ) -> Result<()> {
        let replay = Replay { feed, open: Mutex::default(), again: Mutex::default() };
        loop {
            match attempt(&replay) {
                Ok(()) => return Ok(()),
                Err(Failure::Fatal(error)) => return Err(error),
                Err(Failure::LostWork) => self.allow_another(gpu)?,
            }
            *replay.again.lock().unwrap() = replay.open.lock().unwrap().clone();
        }
    }

    fn allow_another(&mut self, gpu: &Gpu) -> Result<()> {
        self.0.retain(|failure| failure.elapsed() < WINDOW);
        self.0.push_back(Instant::now());
        if self.0.len() > MOST_RETRIES {
            let advice = match gpu.settings.step_budget {
                Some(_) => "lower --step-budget or leave it out",
                None => "try a small --step-budget, another driver, or --device cpu",
            };
            let (name, times) = (&gpu.name, self.0.len());
            return Err(Error::Device(format!("{name} left a dispatch unfinished {times} times: {advice}")));
        }
        std::thread::sleep(PAUSE);
        Ok(())
    }
}

/// A feed that remembers which of its jobs are open.
struct Replay<'f, P> {
    feed: &'f dyn Feed<P>,
    open: Mutex<BTreeMap<Ticket, P>>,
    again: Mutex<BTreeMap<Ticket, P>>,
}

impl<P: Clone + Send> Feed<P> for Replay<'_, P> {
    fn next(&self) -> Option<Job<P>> {
        if let Some((ticket, piece)) = self.again.lock().unwrap().pop_first() {
            return Some(Job { ticket, piece });
        }
        let job = self.feed.next()?;
        self.open.lock().unwrap().insert(job.ticket, job.piece.clone());
        Some(job)
    }

    fn advance(&self, ticket: Ticket, done: f64) {
        self.feed.advance(ticket, done);
    }

    fn finish(&self, ticket: Ticket, subtotal: u128) {
        self.open.lock().unwrap().remove(&ticket);
        self.feed.finish(ticket, subtotal);
    }

    fn add_items(&self, ticket: Ticket, items: u64) {
        self.feed.add_items(ticket, items);
    }

    fn add_steps(&self, steps: u64) {
        self.feed.add_steps(steps);
    }

    fn stopped(&self) -> bool {
        self.feed.stopped()
    }
}
