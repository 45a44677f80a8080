//! The benchmark of one workload on one device.

use std::time::Duration;

use super::suite::{BenchEvent, BenchOutcome, BenchSuite};
use super::trial::Trial;
use crate::error::{Error, Result};
use crate::methods::Workload;
use crate::seam::Settings;
use crate::store::BenchResult;
use crate::tasks::progress::{Cancel, Progress};
use crate::tasks::target::Target;

/// Describes a benchmark of one workload on one device, and runs it. A [`BenchSuite`] runs several.
#[derive(Clone, Debug)]
#[must_use]
pub struct Benchmark {
    workload: Workload,
    suite: BenchSuite,
}

impl Benchmark {
    /// Ten seconds of a workload, or of a method's first one.
    pub fn new(workload: impl Into<Workload>) -> Self {
        let workload = workload.into();
        Self { workload, suite: BenchSuite::new().workloads([workload]) }
    }

    /// Sets how long to run. A slow device goes on until it has three samples.
    pub fn duration(self, duration: Duration) -> Self {
        Self { suite: self.suite.duration(duration), ..self }
    }

    /// Gives the result a name of your own, such as a commit or a machine.
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { suite: self.suite.label(label), ..self }
    }

    /// Lets `cancel` end the benchmark early. If a pass has been timed by then, there is still a result.
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Self { suite: self.suite.cancel_with(cancel), ..self }
    }

    /// Runs it, and calls `on_progress` on this thread about ten times a second. A wrong pass is an error.
    pub fn run(
        &self,
        target: &Target,
        settings: &Settings,
        mut on_progress: impl FnMut(Progress),
    ) -> Result<BenchResult> {
        let BenchOutcome { mut results, mut errors } =
            self.suite.run(std::slice::from_ref(target), settings, |event| {
                if let BenchEvent::Progress(progress) = event {
                    on_progress(progress);
                }
            })?;
        errors.pop().map_or_else(|| results.pop().ok_or(Error::Cancelled), Err)
    }

    /// The same with no progress, for a caller that must not block on a GPU.
    pub async fn run_async(&self, target: &Target, settings: &Settings) -> Result<BenchResult> {
        let terms = self.suite.terms(settings, 1);
        let trial = Trial::new(self.workload, target, &terms);
        trial.run().await?;
        trial.result().filter(BenchResult::is_scored).ok_or(Error::Cancelled)
    }
}
