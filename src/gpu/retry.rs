//! Restarts the open jobs when a dispatch loses work, a bounded number of times.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;
use std::time::Duration;

use web_time::Instant;

use super::Gpu;
use crate::error::{Breakdown, Error, Result};
use crate::seam::{Feed, Job, JobId, Statistic};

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
    /// The engine has changed its plans, which it can do only a few times, and wants its open jobs again.
    StartOver,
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
    pub async fn run<P: Clone + Send>(
        &mut self,
        gpu: &Gpu,
        feed: &dyn Feed<P>,
        mut attempt: impl AsyncFnMut(&dyn Feed<P>) -> Result<(), Failure>,
    ) -> Result<()> {
        let replay = Replay { feed, open: Mutex::default(), again: Mutex::default() };
        loop {
            match attempt(&replay).await {
                Ok(()) => return Ok(()),
                Err(Failure::Fatal(error)) => return Err(error),
                Err(Failure::StartOver) => {}
                Err(Failure::LostWork) => self.allow_another(gpu).map(|()| feed.record(Statistic::Retry))?,
            }
            gpu.settings.runtime.pause(PAUSE).await;
            *replay.again.lock().unwrap() = replay.open.lock().unwrap().clone();
        }
    }

    /// A retry hides most faults of an engine, so a test of one must see that there was none.
    #[cfg(test)]
    pub fn were_needed(&self) -> bool {
        !self.0.is_empty()
    }

    fn allow_another(&mut self, gpu: &Gpu) -> Result<()> {
        self.0.retain(|failure| failure.elapsed() < WINDOW);
        self.0.push_back(Instant::now());
        if self.0.len() > MOST_RETRIES {
            let (device, times) = (gpu.name.clone(), self.0.len());
            return Err(
                Breakdown::LostWork { device, times, budget_is_forced: gpu.settings.step_budget.is_some() }.into()
            );
        }
        Ok(())
    }
}

/// A feed that remembers which of its jobs are open.
struct Replay<'f, P> {
    feed: &'f dyn Feed<P>,
    open: Mutex<BTreeMap<JobId, P>>,
    again: Mutex<BTreeMap<JobId, P>>,
}

impl<P: Clone + Send> Feed<P> for Replay<'_, P> {
    fn next(&self) -> Option<Job<P>> {
        if let Some((job_id, piece)) = self.again.lock().unwrap().pop_first() {
            return Some(Job { id: job_id, piece });
        }
        let job = self.feed.next()?;
        self.open.lock().unwrap().insert(job.id, job.piece.clone());
        Some(job)
    }

    fn advance(&self, job_id: JobId, done: f64) {
        self.feed.advance(job_id, done);
    }

    fn finish(&self, job_id: JobId, subtotal: u128) {
        self.open.lock().unwrap().remove(&job_id);
        self.feed.finish(job_id, subtotal);
    }

    fn record(&self, statistic: Statistic) {
        self.feed.record(statistic);
    }

    fn stopped(&self) -> bool {
        self.feed.stopped()
    }
}
