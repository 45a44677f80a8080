//! How fast a GPU works once it is full. A sample that runs from start to end mostly shows how long
//! the card waits for the host, so this feeds it the board's own units without end, as a count does.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use web_time::Instant;

use crate::error::Result;
use crate::seam::{Engine, Feed, Job, JobId, Method};

/// The lanes and the budget take this long to settle.
const LEAST_PHASE: Duration = Duration::from_millis(300);

/// The work done in a second, from unit `first` on: in search steps if the method counts them, and else
/// in the costs of units. Half of `duration` fills the device, and half is measured.
pub async fn work_per_second<M: Method>(
    method: &M,
    engine: &mut dyn Engine<M::Piece>,
    first: u32,
    duration: Duration,
) -> Result<f64> {
    let (phase, next_job) = ((duration / 2).max(LEAST_PHASE), AtomicU64::new(first.into()));
    let stream = Stream { method, phase, next_job, done: Mutex::default(), gauge: Mutex::new(Gauge::Waiting) };
    engine.run(&stream).await?;
    match stream.gauge.into_inner().unwrap() {
        Gauge::Done(rate) => Ok(rate),
        _ => unreachable!("an endless feed runs until it is stopped"),
    }
}

/// Each phase starts and ends on a report, so that no report's work is cut in two.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Gauge {
    Waiting,
    Filling(Instant),
    Measuring(Instant, f64),
    Done(f64),
}

impl Gauge {
    fn after(self, work: f64, now: Instant, phase: Duration) -> Self {
        match self {
            Self::Waiting => Self::Filling(now),
            Self::Filling(since) if now - since >= phase => Self::Measuring(now, 0.0),
            Self::Measuring(since, sum) if now - since < phase || sum + work <= 0.0 => {
                Self::Measuring(since, sum + work)
            }
            Self::Measuring(since, sum) => Self::Done((sum + work) / (now - since).as_secs_f64()),
            Self::Filling(_) | Self::Done(_) => self,
        }
    }
}

struct Stream<'m, M> {
    method: &'m M,
    phase: Duration,
    /// Jobs go round and round the units.
    next_job: AtomicU64,
    /// How far each open job has come.
    done: Mutex<HashMap<JobId, f64>>,
    gauge: Mutex<Gauge>,
}

impl<M: Method> Stream<'_, M> {
    fn unit(&self, job_id: JobId) -> u32 {
        (job_id.0 % u64::from(self.method.unit_count())) as u32
    }

    fn add(&self, work: f64) {
        let mut gauge = self.gauge.lock().unwrap();
        *gauge = gauge.after(work, Instant::now(), self.phase);
    }
}

impl<M: Method> Feed<M::Piece> for Stream<'_, M> {
    fn next(&self) -> Option<Job<M::Piece>> {
        let id = JobId(self.next_job.fetch_add(1, Ordering::Relaxed));
        Some(Job { id, piece: self.method.unit(self.unit(id)) })
    }

    fn advance(&self, job_id: JobId, done: f64) {
        if !M::COUNTS_STEPS {
            let before = self.done.lock().unwrap().insert(job_id, done).unwrap_or(0.0);
            self.add((done - before) * self.method.cost(self.unit(job_id)));
        }
    }

    fn finish(&self, job_id: JobId, _subtotal: u128) {
        self.advance(job_id, 1.0);
        self.done.lock().unwrap().remove(&job_id);
    }

    fn add_steps(&self, steps: u64) {
        if M::COUNTS_STEPS {
            // A board too small to need a step must still end the measurement.
            self.add(steps.max(1) as f64);
        }
    }

    fn stopped(&self) -> bool {
        matches!(*self.gauge.lock().unwrap(), Gauge::Done(_))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_work_of_a_filling_device_is_left_out() {
        let (start, second) = (Instant::now(), Duration::from_secs(1));
        let reports = [1.0, 10.0, 100.0, 1000.0, 1000.0, 5.0].into_iter().zip(0..);
        let read = |gauge: Gauge, (work, at)| gauge.after(work, start + at * second, 2 * second);
        assert_eq!(reports.fold(Gauge::Waiting, read), Gauge::Done(1000.0));
    }
}
