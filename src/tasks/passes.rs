//! A feed that repeats a workload without end, times its passes, and checks every one of them.
//!
//! The passes are one stream, so a large GPU has as many in flight as it needs and never drains
//! between them. Time is cut into samples at the moments when passes end. An engine may work on several
//! passes together and end them in a burst, so a sample also counts what is done of the open ones.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use web_time::Instant;

use super::Cancel;
use crate::seam::{Feed, Job, JobId, Method, Workload, signature};

/// The time is cut into this many samples, or into more if they would exceed [`LONGEST_SAMPLE`].
const SAMPLES: u32 = 8;
const LONGEST_SAMPLE: Duration = Duration::from_secs(2);
/// A slow device goes on past its time until it has this many, besides the one that warms it up.
const LEAST_SAMPLES: usize = 3;
/// In passes. Engines only estimate their progress, which would blur a smaller sample.
const LEAST_SAMPLE_WORK: f64 = 0.75;

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// Counted from the start.
    pub ended: Duration,
    pub seconds: f64,
    pub passes: f64,
}

impl Sample {
    pub fn seconds_per_pass(&self) -> f64 {
        self.seconds / self.passes
    }

    pub fn followed_by(self, next: Self) -> Self {
        Self { ended: next.ended, seconds: self.seconds + next.seconds, passes: self.passes + next.passes }
    }
}

pub struct Timing {
    started: Instant,
    /// The subtotals so far of each pass that is under way.
    open: HashMap<u64, Vec<Option<u128>>>,
    pub passes: u64,
    /// Passes' worth of work that is done, and what each open job has added to that.
    work: f64,
    work_of_open_jobs: HashMap<JobId, f64>,
    pub solutions_per_pass: u128,
    sample_start: Instant,
    work_before_sample: f64,
    pub samples: Vec<Sample>,
    /// Whether it has all the samples that it wants.
    pub is_complete: bool,
    pub wrong_signature: Option<u32>,
}

impl Timing {
    fn new(started: Instant) -> Self {
        Self {
            started,
            open: HashMap::new(),
            passes: 0,
            work: 0.0,
            work_of_open_jobs: HashMap::new(),
            solutions_per_pass: 0,
            sample_start: started,
            work_before_sample: 0.0,
            samples: Vec::new(),
            is_complete: false,
            wrong_signature: None,
        }
    }

    /// Books that `job_id`'s job has done `work` so far, in passes.
    fn advance(&mut self, job_id: JobId, work: f64) {
        self.work += work - self.work_of_open_jobs.insert(job_id, work).unwrap_or(0.0);
    }

    fn end_pass(&mut self, now: Instant, duration: Duration) {
        self.passes += 1;
        let work = self.work - self.work_before_sample;
        if now - self.sample_start < (duration / SAMPLES).min(LONGEST_SAMPLE) || work < LEAST_SAMPLE_WORK {
            return;
        }
        let seconds = (now - std::mem::replace(&mut self.sample_start, now)).as_secs_f64();
        self.samples.push(Sample { ended: now - self.started, seconds, passes: work });
        self.work_before_sample = self.work;
        self.is_complete = self.samples.len() > LEAST_SAMPLES && now - self.started >= duration;
    }
}

pub struct Passes<'w, M: Method> {
    pub workload: &'w Workload<M>,
    duration: Duration,
    cancel: &'w Cancel,
    handed_out: AtomicU64,
    timing: Mutex<Timing>,
    is_over: AtomicBool,
}

impl<'w, M: Method> Passes<'w, M> {
    pub fn new(workload: &'w Workload<M>, duration: Duration, cancel: &'w Cancel) -> Self {
        let timing = Mutex::new(Timing::new(Instant::now()));
        Self { workload, duration, cancel, handed_out: AtomicU64::new(0), timing, is_over: AtomicBool::new(false) }
    }

    /// Starts the clock, once the device is open.
    pub fn start(&self) {
        *self.timing.lock().unwrap() = Timing::new(Instant::now());
    }

    pub fn elapsed(&self) -> Duration {
        self.timing.lock().unwrap().started.elapsed()
    }

    pub fn into_timing(self) -> Timing {
        self.timing.into_inner().unwrap()
    }
}

impl<M: Method> Feed<M::Piece> for Passes<'_, M> {
    fn next(&self) -> Option<Job<M::Piece>> {
        let (number, pieces) = (self.handed_out.fetch_add(1, Ordering::Relaxed), &self.workload.pieces);
        Some(Job { id: JobId(number), piece: pieces[(number % pieces.len() as u64) as usize].clone() })
    }

    fn advance(&self, job_id: JobId, done: f64) {
        self.timing.lock().unwrap().advance(job_id, done / self.workload.pieces.len() as f64);
    }

    fn finish(&self, job_id @ JobId(number): JobId, subtotal: u128) {
        let pieces = self.workload.pieces.len();
        let (pass, index) = (number / pieces as u64, (number % pieces as u64) as usize);
        let mut timing = self.timing.lock().unwrap();
        timing.advance(job_id, 1.0 / pieces as f64);
        timing.work_of_open_jobs.remove(&job_id);
        let subtotals = timing.open.entry(pass).or_insert_with(|| vec![None; pieces]);
        subtotals[index] = Some(subtotal);
        let Some(subtotals) = subtotals.iter().copied().collect::<Option<Vec<_>>>() else { return };
        timing.open.remove(&pass);
        timing.solutions_per_pass = subtotals.iter().sum();
        if signature(&subtotals) != self.workload.signature {
            timing.wrong_signature = Some(signature(&subtotals));
        }
        if !self.stopped() {
            timing.end_pass(Instant::now(), self.duration);
        }
        if timing.wrong_signature.is_some() || timing.is_complete {
            self.is_over.store(true, Ordering::Relaxed);
        }
    }

    fn stopped(&self) -> bool {
        self.is_over.load(Ordering::Relaxed) || self.cancel.is_cancelled()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passes_that_end_in_bursts_of_any_size_get_their_true_time() {
        let mut now = Instant::now();
        let mut timing = Timing::new(now);
        let mut first = 0;
        for burst in [1, 3, 2, 5, 1, 4] {
            let job_ids = (first..first + burst).map(JobId);
            now += Duration::from_secs(2 * burst);
            job_ids.clone().for_each(|job_id| timing.advance(job_id, 0.999));
            for job_id in job_ids {
                timing.advance(job_id, 1.0);
                timing.end_pass(now, Duration::from_secs(8));
            }
            first += burst;
        }
        let samples: Vec<f64> = timing.samples.iter().map(Sample::seconds_per_pass).collect();
        assert!(samples.len() == 6 && samples.iter().all(|seconds| (seconds - 2.0).abs() < 0.02), "{samples:?}");
    }
}
