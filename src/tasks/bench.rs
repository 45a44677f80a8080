//! Scores a device by the time that it takes for a pass over a method's fixed workload.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use web_time::Instant;

use super::passes::{Passes, Sample};
use super::progress::TICK;
use super::{Cancel, Progress, Target};
use crate::error::{Discrepancy, Error, Result};
use crate::methods::{Engines, MethodKind, with_method};
use crate::seam::settings::Settings;
use crate::seam::{Method, Tuning};
use crate::store::{BenchResult, Moment};

/// The spread above which a result is flagged.
const NOISY_SPREAD: f64 = 0.05;
/// Neighboring samples of a long run are joined until there are no more than this.
const MOST_SAMPLES: usize = 120;

/// Describes a benchmark, and runs it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Benchmark {
    method: MethodKind,
    duration: Duration,
    label: Option<String>,
    cancel: Cancel,
}

impl Benchmark {
    /// Ten seconds of the method's workload.
    pub fn new(method: MethodKind) -> Self {
        Self { method, duration: Duration::from_secs(10), label: None, cancel: Cancel::new() }
    }

    /// Sets how long to run. A slow device goes on until it has three samples.
    pub fn duration(self, duration: Duration) -> Self {
        Self { duration, ..self }
    }

    /// Gives the result a name of your own, such as a commit or a machine.
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Lets `cancel` end the benchmark early. If a pass has been timed by then, there is still a result.
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// Runs it, and calls `on_progress` on this thread about ten times a second. A wrong pass is an error.
    pub fn run(
        &self,
        target: &Target,
        settings: &Settings,
        mut on_progress: impl FnMut(Progress),
    ) -> Result<BenchResult> {
        with_method!(self.method, M => {
            let workload = &M::workload();
            let passes = Passes::new(workload, self.duration, &self.cancel);
            let setup = self.watch(&passes, target, &settings.fitted(workload.method.size(), 1)?, &mut on_progress)?;
            self.score(passes, target, settings, setup)
        })
    }

    /// The same with no progress, for a caller that must not block on a GPU.
    pub async fn run_async(&self, target: &Target, settings: &Settings) -> Result<BenchResult> {
        with_method!(self.method, M => {
            let workload = &M::workload();
            let passes = Passes::new(workload, self.duration, &self.cancel);
            let setup = run_passes(&passes, target, &settings.fitted(workload.method.size(), 1)?).await?;
            self.score(passes, target, settings, setup)
        })
    }

    fn score<M: Engines>(
        &self,
        passes: Passes<M>,
        target: &Target,
        settings: &Settings,
        Setup { compile_seconds, tuning }: Setup,
    ) -> Result<BenchResult> {
        let (workload, worker) = (passes.workload, target.worker());
        let timing = passes.into_timing();
        if let Some(found) = timing.wrong_signature {
            let (device, expected) = (worker.device, workload.signature);
            return Err(Discrepancy::Signature { device, workload: workload.name, found, expected }.into());
        }

        // The first sample only warms up, unless an interruption left no other.
        let samples = joined(timing.samples.get(1..).filter(|rest| !rest.is_empty()).unwrap_or(&timing.samples));
        let mut seconds: Vec<f64> = samples.iter().map(Sample::seconds_per_pass).collect();
        seconds.sort_by(f64::total_cmp);
        let (fastest, slowest) = seconds.first().zip(seconds.last()).ok_or(Error::Cancelled)?;
        let median = (seconds[(seconds.len() - 1) / 2] + seconds[seconds.len() / 2]) / 2.0;
        let spread = (slowest - fastest) / median;
        let score = |seconds_per_pass: f64| timing.solutions_per_pass as f64 / seconds_per_pass / 1e6;
        let moment =
            |sample: &Sample| Moment { seconds: sample.ended.as_secs_f64(), score: score(sample.seconds_per_pass()) };
        Ok(BenchResult {
            device: worker.device,
            backend: worker.backend,
            driver: worker.driver,
            os: format!("{} {}", sysinfo::System::long_os_version().unwrap_or_default(), std::env::consts::ARCH),
            version: worker.version,
            method: self.method,
            workload: workload.name.into(),
            signature: format!("{:08x}", workload.signature),
            score: score(median),
            seconds_per_pass: median,
            spread,
            noisy: spread > NOISY_SPREAD,
            samples: samples.len(),
            passes: timing.passes,
            compile_seconds,
            tuning,
            overrides: BenchResult::spell_overrides(&settings.overrides(target.adapter().is_some())),
            label: self.label.clone(),
            interrupted: !timing.is_complete,
            timeline: samples.iter().map(moment).collect(),
        })
    }

    /// Runs the passes on another thread, and reports progress meanwhile.
    fn watch<M: Engines>(
        &self,
        passes: &Passes<M>,
        target: &Target,
        settings: &Settings,
        on_progress: &mut dyn FnMut(Progress),
    ) -> Result<Setup> {
        let work = || pollster::block_on(run_passes(passes, target, settings));
        thread::scope(|scope| {
            let (sender, ended) = mpsc::channel::<()>();
            let device = thread::Builder::new().spawn_scoped(scope, move || (work(), sender).0);
            // With no thread to be had, there is a score but no progress.
            let Ok(device) = device else { return work() };
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let elapsed = passes.elapsed();
                let fraction = elapsed.div_duration_f64(self.duration).min(1.0);
                on_progress(Progress { fraction, elapsed, remaining: self.duration.checked_sub(elapsed) });
            }
            device.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}

/// How the device was set up for its passes.
struct Setup {
    compile_seconds: f64,
    /// As it was at the end.
    tuning: Tuning,
}

async fn run_passes<M: Engines>(passes: &Passes<'_, M>, target: &Target, settings: &Settings) -> Result<Setup> {
    let opened = Instant::now();
    let mut engine = target.engine(&passes.workload.method, settings).await?;
    let compile_seconds = opened.elapsed().as_secs_f64();
    passes.start();
    engine.run(passes).await?;
    Ok(Setup { compile_seconds, tuning: engine.tuning() })
}

/// Keeps the report of a day's run small.
fn joined(samples: &[Sample]) -> Vec<Sample> {
    let groups = samples.chunks(samples.len().div_ceil(MOST_SAMPLES).max(1));
    groups.filter_map(|group| group.iter().copied().reduce(Sample::followed_by)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_few_samples_and_still_shows_a_slowdown() {
        let sample = |second| Sample {
            ended: Duration::from_secs(second),
            seconds: 1.0,
            passes: if second <= 6000 { 4.0 } else { 2.0 },
        };
        let kept = joined(&(1..=12_000).map(sample).collect::<Vec<_>>());
        assert_eq!((kept.len(), kept[0].seconds_per_pass(), kept[119].seconds_per_pass()), (120, 0.25, 0.5));
        assert_eq!(kept[119].ended, Duration::from_secs(12_000));
    }
}
