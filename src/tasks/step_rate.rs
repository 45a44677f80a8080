//! How many search steps a second a device takes once it is full.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::seam::{Engine, Feed, Job, JobId, Method};

/// The lanes and the budget take this long to settle.
const LEAST_PHASE: Duration = Duration::from_millis(300);

/// Feeds the board's own units without end: half of `duration` fills the device, and half is measured.
pub fn steps_per_second<M: Method>(method: &M, engine: &mut dyn Engine<M::Piece>, duration: Duration) -> Result<f64> {
    let phase = (duration / 2).max(LEAST_PHASE);
    let stream = Stream { method, phase, handed_out: AtomicU64::new(0), meter: Mutex::new(Meter::Waiting) };
    pollster::block_on(engine.run(&stream))?;
    match stream.meter.into_inner().unwrap() {
        Meter::Done(rate) => Ok(rate),
        _ => unreachable!("an endless feed runs until it is stopped"),
    }
}

/// Each phase starts and ends on a report, so that no report's steps are cut in two.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Meter {
    Waiting,
    Filling(Instant),
    Measuring(Instant, u64),
    Done(f64),
}

impl Meter {
    fn after(self, steps: u64, now: Instant, phase: Duration) -> Self {
        match self {
            Self::Waiting => Self::Filling(now),
            Self::Filling(since) if now - since >= phase => Self::Measuring(now, 0),
            Self::Measuring(since, sum) if now - since < phase => Self::Measuring(since, sum + steps),
            Self::Measuring(since, sum) => Self::Done((sum + steps).max(1) as f64 / (now - since).as_secs_f64()),
            Self::Filling(_) | Self::Done(_) => self,
        }
    }
}

struct Stream<'m, M> {
    method: &'m M,
    phase: Duration,
    handed_out: AtomicU64,
    meter: Mutex<Meter>,
}

impl<M: Method> Feed<M::Piece> for Stream<'_, M> {
    fn next(&self) -> Option<Job<M::Piece>> {
        let number = self.handed_out.fetch_add(1, Ordering::Relaxed);
        let unit = number % u64::from(self.method.unit_count());
        Some(Job { id: JobId(number), piece: self.method.unit(unit as u32) })
    }

    fn finish(&self, _job_id: JobId, _subtotal: u128) {}

    fn add_steps(&self, steps: u64) {
        let mut meter = self.meter.lock().unwrap();
        *meter = meter.after(steps, Instant::now(), self.phase);
    }

    fn stopped(&self) -> bool {
        matches!(*self.meter.lock().unwrap(), Meter::Done(_))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_steps_of_a_filling_device_are_left_out() {
        let (start, second) = (Instant::now(), Duration::from_secs(1));
        let reports = [1, 10, 100, 1000, 1000, 5].into_iter().zip(0..);
        let read = |meter: Meter, (steps, at)| meter.after(steps, start + at * second, 2 * second);
        assert_eq!(reports.fold(Meter::Waiting, read), Meter::Done(1000.0));
    }
}
