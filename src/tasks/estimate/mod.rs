//! Predicts a board's total and the time of its count, from random samples.

mod excerpt;
mod gauge;
mod interval;
mod longest_unit;
mod paths;
mod rounds;

use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;

pub use self::interval::Interval;
use super::{Counter, Target};
use crate::board::Puzzle;
use crate::error::Result;
use crate::methods::MethodKind;
use crate::plan::Units;
use crate::seam::Settings;

/// Paths for each second that an estimate may take, which comes to about a tenth of it. A fixed number
/// makes the total depend on the seed alone.
const PATHS_PER_SECOND: f64 = 30_000.0;
const LEAST_PATHS: u64 = 5_000;

/// A forecast for a whole board, or a puzzle.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The wall time of a count on the device. Its interval comes from the scatter of the rounds alone, and knows
    /// nothing of what may change later: other load, or a device that slows down when hot.
    pub seconds: Interval,
    /// The number of solutions.
    pub total: Interval,
    /// At how many points of the count the device was timed.
    pub rounds: usize,
    /// Whether the time was too short for whole units. Their parts run more slowly, so `seconds` is then too long.
    pub is_from_parts: bool,
    /// The wall time of the longest unit, by the method's model of costs. A run that is killed loses its open units.
    pub longest_unit_seconds: f64,
    /// The [memory](Settings::memory) that this unit would take if it had no limit, in bytes. On a GPU it may be only
    /// the least. It is 0 for a method that holds no tables.
    pub memory: u64,
    /// With less than this, a count is refused.
    pub least_memory: u64,
}

/// Describes a forecast of a count, and makes it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Estimator {
    n: u32,
    method: MethodKind,
    puzzle: Option<Puzzle>,
    duration: Duration,
    seed: u64,
}

impl Estimator {
    /// A forecast for the N x N board, from ten seconds of samples.
    pub fn new(n: u32, method: MethodKind) -> Self {
        Self { n, method, puzzle: None, duration: Duration::from_secs(10), seed: 0 }
    }

    /// Forecasts the count of a puzzle of that size. It needs carry chain.
    pub fn puzzle(self, puzzle: Puzzle) -> Self {
        Self { puzzle: Some(puzzle), ..self }
    }

    /// Sets how long to sample. Three rounds are the least, so a very large board can take longer.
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
        let ((units, settings), rng) = (&self.prepare(settings)?, &mut Rng::with_seed(self.seed));
        let rounds = rounds::time(units, target, settings, self.duration.mul_f64(0.9), &mut rng.fork()).await?;
        let longest = longest_unit::examine(units, target, settings).await?;
        let (seconds, paths) = (rounds.seconds, (PATHS_PER_SECOND * self.duration.as_secs_f64()) as u64);
        Ok(Estimate {
            seconds,
            total: paths::estimate_total(&self.board()?, paths.max(LEAST_PATHS), rng),
            rounds: rounds.count,
            is_from_parts: rounds.has_cuts,
            longest_unit_seconds: seconds.mean * longest.share,
            memory: longest.memory,
            least_memory: longest.least_memory,
        })
    }

    /// Only the wall time of a count, which then gets all of the duration.
    pub async fn seconds_async(&self, target: &Target, settings: &Settings) -> Result<Interval> {
        let (units, settings) = &self.prepare(settings)?;
        let rounds = rounds::time(units, target, settings, self.duration, &mut Rng::with_seed(self.seed)).await?;
        Ok(rounds.seconds)
    }

    fn board(&self) -> Result<Puzzle> {
        self.puzzle.clone().map_or_else(|| Puzzle::new(self.n), Ok)
    }

    fn prepare(&self, settings: &Settings) -> Result<(Arc<Units>, Settings)> {
        let plan = Counter::new(self.n).method(self.method).puzzle(self.board()?).plan()?;
        settings.fitted(plan.size, 1).map(|settings| (Units::of_board(&plan), settings))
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
