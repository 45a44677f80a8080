//! One workload on one device. Another thread can ask for its result at any time.

use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use web_time::Instant;

use super::passes::Passes;
use super::samples::{self, LEAST_SAMPLES, Sample};
use super::sensors::Sensors;
use super::timing::Timing;
use crate::error::{Discrepancy, Result};
use crate::methods::Workload;
use crate::seam::{Settings, Tuning};
use crate::store::{BenchResult, Date, Moment, NOISY_SPREAD, Projection, median};
use crate::tasks::progress::Cancel;
use crate::tasks::target::Target;

/// What the trials of one run have in common.
pub struct Terms<'a> {
    pub settings: &'a Settings,
    /// For each trial.
    pub duration: Duration,
    pub label: Option<&'a str>,
    /// How many devices work at a time.
    pub devices: usize,
    pub cancel: &'a Cancel,
}

pub struct Trial<'a> {
    pub workload: Workload,
    target: &'a Target,
    terms: &'a Terms<'a>,
    began: OnceLock<(Date, Instant)>,
    /// From when the device is open.
    timing: OnceLock<Mutex<Timing>>,
    tuning: Mutex<Tuning>,
    ended: OnceLock<Instant>,
}

impl<'a> Trial<'a> {
    pub fn new(workload: Workload, target: &'a Target, terms: &'a Terms<'a>) -> Self {
        let (began, timing, tuning, ended) = Default::default();
        Self { workload, target, terms, began, timing, tuning, ended }
    }

    /// A wrong pass is an error, and being cancelled is none.
    pub async fn run(&self) -> Result<()> {
        self.began.get_or_init(|| (Date::now(), Instant::now()));
        let _ending = scopeguard::guard((), |()| _ = self.ended.set(Instant::now()));
        let Self { workload, target, terms, .. } = self;
        let settings = terms.settings.fitted(workload.size(), terms.devices)?;
        let method = workload.method.on(workload.size(), None);
        let (pieces, sensors) = (method.workload(), Sensors::watch(target.adapter()));
        let mut engine = target.engine(&method, &settings).await?;
        *self.tuning.lock().unwrap() = engine.tuning();
        let timing = self.timing.get_or_init(|| Mutex::new(Timing::new(Instant::now(), terms.duration)));
        let passes = Passes::new(pieces, workload.signature, timing, sensors, terms.cancel);
        let ran = engine.run(&passes).await;
        *self.tuning.lock().unwrap() = engine.tuning();
        let Some(&found) = passes.wrong_signature.get() else { return ran };
        let (device, expected) = (target.worker().device, workload.signature);
        Err(Discrepancy::Signature { device, workload: workload.name, found, expected }.into())
    }

    /// By the clock. A slow device goes on after that is down to 0.
    pub fn time_left(&self) -> Duration {
        let spent = self.timing.get().map(|timing| timing.lock().unwrap().started.elapsed());
        self.terms.duration.saturating_sub(spent.unwrap_or_default())
    }

    /// What it has measured so far. `None` until it has begun.
    pub fn result(&self) -> Option<BenchResult> {
        let (&(date, began), now) = (self.began.get()?, self.ended.get().copied().unwrap_or_else(Instant::now));
        let (worker, unopened) = (self.target.worker(), Mutex::new(Timing::new(now, self.terms.duration)));
        let os = format!("{} {}", sysinfo::System::long_os_version().unwrap_or_default(), std::env::consts::ARCH);
        let overrides = self.terms.settings.overrides(self.target.adapter().is_some());

        let timing = self.timing.get().unwrap_or(&unopened).lock().unwrap();
        let samples = samples::scored(&timing.samples);
        let score_at = |seconds_per_pass: f64| timing.solutions_per_pass as f64 / seconds_per_pass / 1e6;
        let moment = |sample: &Sample| Moment {
            seconds: sample.ended.as_secs_f64(),
            score: score_at(sample.seconds_per_pass()),
            sensed: sample.sensed,
        };
        let times = || samples.iter().map(Sample::seconds_per_pass);
        let median = (!samples.is_empty()).then(|| median(times()));
        let spread =
            median.map_or(0.0, |median| (times().fold(0.0, f64::max) - times().fold(median, f64::min)) / median);
        Some(BenchResult {
            device: worker.device,
            backend: worker.backend,
            driver: worker.driver,
            os,
            version: worker.version,
            method: self.workload.method,
            workload: self.workload.name.into(),
            signature: self.workload.signature_text(),
            score: median.map_or(0.0, score_at),
            seconds_per_pass: median.unwrap_or(0.0),
            spread,
            noisy: spread > NOISY_SPREAD || samples.len() < LEAST_SAMPLES,
            samples: samples.len(),
            passes: timing.passes,
            compile_seconds: (timing.started - began).as_secs_f64(),
            tuning: self.tuning.lock().unwrap().clone(),
            overrides: overrides.iter().map(|(name, value)| format!("{name} {value}").trim_end().into()).collect(),
            label: self.terms.label.map(String::from),
            interrupted: !timing.is_complete,
            timeline: samples.iter().map(moment).collect(),
            date: Some(date),
            host_cpu: Some(Target::Cpu.worker().device),
            index: worker.index,
            pci: self.target.adapter().and_then(|adapter| adapter.pci_address.clone()),
            projected: median.map(|median| Projection::new(self.workload, score_at(median))),
            overall: None,
            seconds: now.saturating_duration_since(timing.started).as_secs_f64(),
            slowdown: samples::slowdown(&samples),
            retries: timing.retries,
            together: self.terms.devices > 1,
            unfinished: false,
            failure: None,
        })
    }
}
