//! Runs several workloads on several devices, one device after another or all at once.

use std::sync::OnceLock;
use std::thread;
use std::time::Duration;

use flume::{RecvTimeoutError, Sender};
use web_time::Instant;

use super::trial::{Terms, Trial};
use crate::error::{Error, Result};
use crate::methods::Workload;
use crate::seam::Settings;
use crate::seam::workers::no_thread;
use crate::store::{BenchFailure, BenchResult, FailureKind, Scorecard};
use crate::tasks::progress::{Cancel, Progress, TICK};
use crate::tasks::target::Target;

const WORKLOAD_TIME: Duration = Duration::from_secs(10);
/// Between two [`BenchEvent::SoFar`].
const RESULTS_INTERVAL: Duration = Duration::from_secs(2);

/// Describes a whole benchmark or a burn-in, and runs it.
///
/// ```no_run
/// use nqueens::{BenchSuite, Scorecard, Settings, Target};
///
/// let outcome = BenchSuite::new().run(&[Target::Cpu], &Settings::default(), |_| {})?;
/// println!("{:?}", Scorecard::pool([&outcome.results[..]])[0].overall);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct BenchSuite {
    workloads: Vec<Workload>,
    duration: Option<Duration>,
    together: bool,
    label: Option<String>,
    cancel: Cancel,
}

/// What a [`BenchSuite`] tells its caller while it runs.
#[derive(Debug)]
#[non_exhaustive]
pub enum BenchEvent<'a> {
    /// About ten times a second.
    Progress(Progress),
    /// Every two seconds: all that is measured, marked as [unfinished](BenchResult::unfinished), for saving.
    SoFar(Vec<BenchResult>),
    /// A device has stopped for this reason. The others go on.
    Stopped(&'a Target, &'a Error),
}

/// What a [`BenchSuite`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct BenchOutcome {
    /// By device, and then by workload. Those of a device that miscounted or was lost have a failure and no score.
    pub results: Vec<BenchResult>,
    /// What stopped any device, which may also be a setting that it refused. If it is empty, all have passed.
    pub errors: Vec<Error>,
}

impl Default for BenchSuite {
    fn default() -> Self {
        Self { workloads: Workload::ALL.to_vec(), duration: None, together: false, label: None, cancel: Cancel::new() }
    }
}

impl BenchSuite {
    /// Ten seconds of every workload, on one device after another.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs only these.
    pub fn workloads(self, workloads: impl IntoIterator<Item = Workload>) -> Self {
        Self { workloads: workloads.into_iter().collect(), ..self }
    }

    /// Sets the time for each device, which its workloads share. A slow device goes on until each has three samples.
    pub fn duration(self, duration: Duration) -> Self {
        Self { duration: Some(duration), ..self }
    }

    /// Whether all the devices work at the same time.
    pub fn together(self, together: bool) -> Self {
        Self { together, ..self }
    }

    /// Gives the results a name of your own, such as a commit or a machine.
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Lets `cancel` end it early, with the results that it has by then.
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    pub(super) fn terms<'a>(&'a self, settings: &'a Settings, devices: usize) -> Terms<'a> {
        Terms {
            settings,
            duration: self.duration.map_or(WORKLOAD_TIME, |whole| whole / self.workloads.len().max(1) as u32),
            label: self.label.as_deref(),
            devices: if self.together { devices.max(1) } else { 1 },
            cancel: &self.cancel,
        }
    }

    /// Runs it, and calls `observe` on this thread. A device's failure is no error: see [`BenchOutcome::errors`].
    pub fn run(
        &self,
        targets: &[Target],
        settings: &Settings,
        mut observe: impl FnMut(BenchEvent),
    ) -> Result<BenchOutcome> {
        settings.validate()?;
        let terms = self.terms(settings, targets.len());
        let courses: Vec<Course> = targets.iter().map(|target| Course::new(&self.workloads, target, &terms)).collect();
        // A thread for each shift, which takes its devices in turn.
        let shifts: Vec<&[Course]> = courses.chunks(if self.together { 1 } else { courses.len().max(1) }).collect();
        let time_left = || shifts.iter().map(|shift| shift.iter().map(Course::time_left).sum::<Duration>()).max();
        let (whole, started) = (time_left().unwrap_or_default(), Instant::now());
        let results = || courses.iter().flat_map(Course::results);

        let mut errors = Vec::new();
        thread::scope(|scope| {
            let (sender, stops) = flume::unbounded();
            for &shift in &shifts {
                let sender = sender.clone();
                let work = move || shift.iter().for_each(|course| course.run(&self.cancel, &sender));
                match thread::Builder::new().spawn_scoped(scope, work.clone()) {
                    // With no thread to be had, there are scores but no progress.
                    Err(_) if shifts.len() == 1 => work(),
                    started => _ = started.map_err(no_thread)?,
                }
            }
            drop(sender);
            let mut last_shown = started;
            loop {
                match stops.recv_timeout(TICK) {
                    Ok((target, error)) => {
                        observe(BenchEvent::Stopped(target, &error));
                        errors.push(error);
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return Ok::<(), Error>(()),
                }
                let left = time_left().unwrap_or_default();
                // A slow device goes on past its time, for nobody knows how long.
                let fraction = (1.0 - left.div_duration_f64(whole).min(1.0)).min(0.99);
                let remaining = (!left.is_zero()).then_some(left);
                observe(BenchEvent::Progress(Progress { fraction, elapsed: started.elapsed(), remaining }));
                if last_shown.elapsed() >= RESULTS_INTERVAL {
                    last_shown = Instant::now();
                    observe(BenchEvent::SoFar(
                        results().map(|result| BenchResult { unfinished: true, ..result }).collect(),
                    ));
                }
            }
        })?;
        let results = results().filter(|result| result.is_scored() || result.failure.is_some()).collect();
        Ok(BenchOutcome { results, errors })
    }
}

/// The trials of one device.
struct Course<'a> {
    target: &'a Target,
    trials: Vec<Trial<'a>>,
    /// Set when it has ended, with the failure if that was why.
    ending: OnceLock<Option<BenchFailure>>,
}

impl<'a> Course<'a> {
    fn new(workloads: &[Workload], target: &'a Target, terms: &'a Terms<'a>) -> Self {
        let trials = workloads.iter().map(|&workload| Trial::new(workload, target, terms)).collect();
        Self { target, trials, ending: OnceLock::new() }
    }

    fn run(&self, cancel: &Cancel, stops: &Sender<(&'a Target, Error)>) {
        let started = Instant::now();
        let mut trials = self.trials.iter().take_while(|_| !cancel.is_cancelled());
        let stop = trials.find_map(|trial| Some((trial.workload, pollster::block_on(trial.run()).err()?)));
        let failure = |(workload, error): &(Workload, Error)| {
            let kind = match error {
                Error::Miscount(_) => FailureKind::Miscounted,
                Error::Device(_) => FailureKind::Lost,
                _ => return None,
            };
            let (seconds, workload) = (started.elapsed().as_secs_f64(), workload.name.into());
            Some(BenchFailure { kind, seconds, workload, message: error.to_string() })
        };
        self.ending.get_or_init(|| stop.as_ref().and_then(failure));
        if let Some((_, error)) = stop {
            // Nobody listens if the run was given up in the meantime.
            let _ = stops.send((self.target, error));
        }
    }

    fn time_left(&self) -> Duration {
        self.trials.iter().filter(|_| self.ending.get().is_none()).map(Trial::time_left).sum()
    }

    fn results(&self) -> Vec<BenchResult> {
        let mut results: Vec<BenchResult> = self.trials.iter().filter_map(Trial::result).collect();
        if let Some(Some(failure)) = self.ending.get() {
            results.iter_mut().for_each(|result| result.fail(failure.clone()));
        }
        Scorecard::set_overall(&mut results);
        results
    }
}
