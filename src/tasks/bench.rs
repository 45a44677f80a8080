//! Times passes over a method's fixed workload, and checks every one of them.
//!
//! The passes are one endless stream, so a large GPU has as many in flight as it needs and never
//! drains between them. Time is cut into samples at the moments when passes end. An engine may work on
//! several passes together and end them in a burst, so a sample also counts what is done of the open ones.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::error::{Discrepancy, Result};
use crate::methods::Engines;
use crate::seam::settings::Settings;
use crate::seam::{Feed, Job, JobId, Method, Workload, signature};
use crate::store::BenchResult;
use crate::tasks::{MethodKind, Target, with_method};

/// The time is cut into this many samples, of which the first warms up.
const SAMPLES: u32 = 8;
/// A slow device goes on past its time until it has this many.
const LEAST_SAMPLES: usize = 3;
/// In passes. Engines only estimate their progress, which would blur a smaller sample.
const LEAST_SAMPLE_WORK: f64 = 0.75;
/// The spread above which a result is flagged.
const NOISY_SPREAD: f64 = 0.05;

pub fn bench(kind: MethodKind, target: &Target, settings: &Settings, duration: Duration) -> Result<BenchResult> {
    with_method!(kind, M => bench_with(&M::workload(), kind, target, settings, duration))
}

fn bench_with<M: Engines>(
    workload: &Workload<M>,
    method: MethodKind,
    target: &Target,
    settings: &Settings,
    duration: Duration,
) -> Result<BenchResult> {
    let opened = Instant::now();
    let mut engine = target.engine(&workload.method, settings)?;
    let compile_seconds = opened.elapsed().as_secs_f64();

    let timing = Mutex::new(Timing::new(Instant::now()));
    let passes = Passes { workload, duration, handed_out: AtomicU64::new(0), timing, is_over: AtomicBool::new(false) };
    pollster::block_on(engine.run(&passes))?;
    let timing = passes.timing.into_inner().unwrap();
    if let Some(found) = timing.wrong_signature {
        let (device, expected) = (target.info().name, workload.signature);
        return Err(Discrepancy::Signature { device, workload: workload.name, found, expected }.into());
    }

    let mut samples = timing.seconds_per_pass[1..].to_vec();
    samples.sort_by(f64::total_cmp);
    let median = (samples[(samples.len() - 1) / 2] + samples[samples.len() / 2]) / 2.0;
    let spread = (samples[samples.len() - 1] - samples[0]) / median;
    let info = target.info();
    Ok(BenchResult {
        device: info.name,
        backend: info.backend,
        driver: info.driver,
        os: format!("{} {}", sysinfo::System::long_os_version().unwrap_or_default(), std::env::consts::ARCH),
        version: crate::VERSION.into(),
        method,
        workload: workload.name.into(),
        signature: format!("{:08x}", workload.signature),
        score: timing.solutions_per_pass as f64 / median / 1e6,
        seconds_per_pass: median,
        spread,
        noisy: spread > NOISY_SPREAD,
        samples: samples.len(),
        passes: timing.passes,
        compile_seconds,
        tuning: engine.tuning(),
        overrides: settings
            .overrides(matches!(target, Target::Gpu(_)))
            .iter()
            .map(|(name, value)| format!("--{name} {value}").trim_end().to_owned())
            .collect(),
    })
}

struct Timing {
    started: Instant,
    /// The subtotals so far of each pass that is under way.
    open: HashMap<u64, Vec<Option<u128>>>,
    passes: u64,
    /// Passes' worth of work that is done, and what each open job has added to that.
    work: f64,
    work_of_open_jobs: HashMap<JobId, f64>,
    solutions_per_pass: u128,
    sample_start: Instant,
    work_before_sample: f64,
    seconds_per_pass: Vec<f64>,
    wrong_signature: Option<u32>,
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
            seconds_per_pass: Vec::new(),
            wrong_signature: None,
        }
    }

    /// Books that `job_id`'s job has done `work` so far, in passes.
    fn advance(&mut self, job_id: JobId, work: f64) {
        self.work += work - self.work_of_open_jobs.insert(job_id, work).unwrap_or(0.0);
    }

    /// Returns whether the benchmark has all the samples that it wants.
    fn end_pass(&mut self, now: Instant, duration: Duration) -> bool {
        self.passes += 1;
        let work = self.work - self.work_before_sample;
        if now - self.sample_start < duration / SAMPLES || work < LEAST_SAMPLE_WORK {
            return false;
        }
        let seconds = (now - std::mem::replace(&mut self.sample_start, now)).as_secs_f64();
        self.seconds_per_pass.push(seconds / work);
        self.work_before_sample = self.work;
        self.seconds_per_pass.len() > LEAST_SAMPLES && now - self.started >= duration
    }
}

struct Passes<'w, M: Engines> {
    workload: &'w Workload<M>,
    duration: Duration,
    handed_out: AtomicU64,
    timing: Mutex<Timing>,
    is_over: AtomicBool,
}

impl<M: Engines> Feed<M::Piece> for Passes<'_, M> {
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
        if timing.wrong_signature.is_some() || !self.stopped() && timing.end_pass(Instant::now(), self.duration) {
            self.is_over.store(true, Ordering::Relaxed);
        }
    }

    fn stopped(&self) -> bool {
        self.is_over.load(Ordering::Relaxed)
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
        let samples = timing.seconds_per_pass;
        assert!(samples.len() == 6 && samples.iter().all(|seconds| (seconds - 2.0).abs() < 0.02), "{samples:?}");
    }
}
