//! A feed that enters a count at some unit, and goes on from there until its gauge has the pace.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use fastrand::Rng;
use web_time::Instant;

use super::gauge::{Gauge, Pace, Timetable};
use crate::methods::{AnyMethod, Work};
use crate::seam::{Feed, Job, JobId, Sample};

/// Where and how a round enters the count.
#[derive(Clone, Copy, Debug)]
pub struct Start {
    pub unit: u32,
    pub cuts: u32,
    pub seed: u64,
}

pub struct Excerpt<'a> {
    method: &'a AnyMethod,
    /// Of the board, by unit.
    shares: &'a [f64],
    start: Start,
    timetable: Timetable,
    began: Instant,
    /// Jobs go back and forth over the units. Going round would time the start of the count as if it were the end.
    next_job: AtomicU64,
    open_jobs: Mutex<HashMap<JobId, Share>>,
    gauge: Mutex<Gauge>,
}

struct Share {
    of_board: f64,
    done: f64,
}

impl<'a> Excerpt<'a> {
    pub fn new(method: &'a AnyMethod, shares: &'a [f64], start: Start, timetable: Timetable) -> Self {
        let (next_job, open_jobs, gauge) = (AtomicU64::new(start.unit.into()), Mutex::default(), Gauge::START.into());
        Self { method, shares, start, timetable, began: Instant::now(), next_job, open_jobs, gauge }
    }

    /// `None` if the device was too slow for work of this size.
    pub fn into_pace(self) -> Option<Pace> {
        if let Gauge::Done(pace) = self.gauge.into_inner().unwrap() { Some(pace) } else { None }
    }
}

impl Feed<Work> for Excerpt<'_> {
    fn next(&self) -> Option<Job<Work>> {
        let id = JobId(self.next_job.fetch_add(1, Ordering::Relaxed));
        let there_and_back = 2 * self.shares.len() as u64;
        let unit = (id.0 % there_and_back).min(there_and_back - 1 - id.0 % there_and_back) as u32;
        let rng = &mut Rng::with_seed(self.start.seed.wrapping_add(id.0));
        let Sample { piece, share } = self.method.sample(unit, self.start.cuts, rng);
        let share = share * self.shares[unit as usize];
        self.open_jobs.lock().unwrap().insert(id, Share { of_board: share, done: 0.0 });
        Some(Job { id, piece })
    }

    fn advance(&self, job_id: JobId, done: f64) {
        let mut open_jobs = self.open_jobs.lock().unwrap();
        // Another thread may have finished it since.
        let Some(job) = open_jobs.get_mut(&job_id).filter(|job| done > job.done) else { return };
        let work = job.of_board * (done - std::mem::replace(&mut job.done, done));
        let mut gauge = self.gauge.lock().unwrap();
        *gauge = gauge.after_report(work, self.began.elapsed(), &self.timetable);
    }

    fn finish(&self, job_id: JobId, _subtotal: u128) {
        self.advance(job_id, 1.0);
        self.open_jobs.lock().unwrap().remove(&job_id);
    }

    fn stopped(&self) -> bool {
        self.gauge.lock().unwrap().has_ended(self.began.elapsed(), &self.timetable)
    }
}
