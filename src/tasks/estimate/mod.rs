//! Predicts a board's total and the time of its count, from random samples.

mod drift;
mod full_rate;
mod interval;
mod paths;
mod rounds;

use std::time::Duration;

use fastrand::Rng;

pub use self::interval::Interval;
use self::rounds::Rounds;
use super::Target;
use crate::board::Size;
use crate::error::Result;
use crate::methods::{MethodKind, with_method};
use crate::seam::Method;
use crate::seam::settings::Settings;

/// Paths for each second that an estimate may take, which comes to about a tenth of it. A fixed number
/// makes the total depend on the seed alone.
const PATHS_PER_SECOND: f64 = 30_000.0;
const LEAST_PATHS: u64 = 5_000;

/// A forecast for a whole board.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The wall time of a count on the device.
    pub seconds: Interval,
    /// The number of solutions.
    pub total: Interval,
    /// How many independent samples were timed.
    pub rounds: usize,
}

/// Describes a forecast of a count, and makes it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Estimator {
    n: u32,
    method: MethodKind,
    duration: Duration,
    seed: u64,
}

impl Estimator {
    /// A forecast for the N x N board, from ten seconds of samples.
    pub fn new(n: u32, method: MethodKind) -> Self {
        Self { n, method, duration: Duration::from_secs(10), seed: 0 }
    }

    /// Sets how long to sample. Three samples are the least, so a very large board can take longer.
    pub fn duration(self, duration: Duration) -> Self {
        Self { duration, ..self }
    }

    /// Picks the samples.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Times the samples on `target`.
    pub fn run(&self, target: &Target, settings: &Settings) -> Result<Estimate> {
        pollster::block_on(self.run_async(target, settings))
    }

    /// The same for a caller that must not block on a GPU.
    pub async fn run_async(&self, target: &Target, settings: &Settings) -> Result<Estimate> {
        let (size, rng) = (Size::new(self.n)?, &mut Rng::with_seed(self.seed));
        let (seconds, rounds) = self.time(target, settings, self.duration.mul_f64(0.9), &mut rng.fork()).await?;
        let paths = (PATHS_PER_SECOND * self.duration.as_secs_f64()) as u64;
        Ok(Estimate { seconds, total: paths::estimate_total(size, paths.max(LEAST_PATHS), rng), rounds })
    }

    /// Only the wall time of a count, which then gets all of the duration.
    pub async fn seconds_async(&self, target: &Target, settings: &Settings) -> Result<Interval> {
        Ok(self.time(target, settings, self.duration, &mut Rng::with_seed(self.seed)).await?.0)
    }

    /// The seconds, and how many rounds they come from.
    async fn time(
        &self,
        target: &Target,
        settings: &Settings,
        duration: Duration,
        rng: &mut Rng,
    ) -> Result<(Interval, usize)> {
        let size = Size::new(self.n)?;
        self.method.require(self.n, &[])?;
        let settings = &settings.fitted(size, 1)?;
        let Rounds { seconds, model_error } =
            with_method!(self.method, M => rounds::time(&M::new(size), target, settings, duration, rng).await)?;
        Ok((Interval::of(&seconds, drift::allowance(&seconds).hypot(model_error)), seconds.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_board_with_no_solution_is_estimated_at_zero() {
        for kind in [MethodKind::CarryChain, MethodKind::ColorSplit] {
            for (n, seed) in [3, 6, 12, 22].into_iter().flat_map(|n| [(n, 1), (n, 2)]) {
                let estimator = Estimator::new(n, kind).duration(Duration::from_nanos(1)).seed(seed);
                let total = estimator.run(&Target::Cpu, &Settings::default()).unwrap().total;
                assert_eq!(total.high > 0.0, n != 3, "N = {n} by {kind}");
            }
        }
    }
}
