//! Predicts a board's total and its running time from random samples of its work.
//!
//! Each round runs an independent sample and scales it up, which gives one unbiased estimate of both.
//! Their mean over the rounds is the prediction, and their scatter gives its interval.

use std::time::{Duration, Instant};

use fastrand::Rng;

use super::Target;
use super::step_rate::steps_per_second;
use crate::board::Size;
use crate::error::Result;
use crate::methods::{Engines, MethodKind, with_method};
use crate::seam::Method;
use crate::seam::list_feed::solve_counting_steps;
use crate::seam::settings::Settings;

/// Fewer, longer rounds waste less on filling and draining a device; more give a tighter interval.
const WANTED_ROUNDS: u32 = 12;
const LEAST_ROUNDS: usize = 3;
/// On a small board, more than this adds nothing but waiting.
const MOST_ROUNDS: usize = 64;
/// Microseconds of work even at N = 32.
const FIRST_FRACTION: f64 = 1e-20;

/// A mean and its 90% confidence interval.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Interval {
    /// The estimate.
    pub mean: f64,
    /// The truth is below this in one run of twenty.
    pub low: f64,
    /// And above this in another.
    pub high: f64,
}

impl Interval {
    fn of(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let reach = student_95th_percentile(count - 1.0) * (variance / count).sqrt();
        Self { mean, low: (mean - reach).max(0.0), high: mean + reach }
    }
}

/// Fisher's expansion about the normal percentile: within about 1% from two degrees of freedom on.
fn student_95th_percentile(freedom: f64) -> f64 {
    1.6449 + 1.5238 / freedom + 1.4202 / freedom.powi(2) + 0.9830 / freedom.powi(3)
}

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

/// What one sample says of the whole board, and the time that it stands for itself.
#[derive(Default)]
struct Round {
    seconds: f64,
    total: f64,
    own_seconds: f64,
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
        let (size, rng) = (Size::new(self.n)?, &mut Rng::with_seed(self.seed));
        self.method.require(self.n, &[])?;
        with_method!(self.method, M => estimate_with(&M::new(size), target, settings, self.duration, rng))
    }
}

fn estimate_with<M: Engines>(
    method: &M,
    target: &Target,
    settings: &Settings,
    duration: Duration,
    rng: &mut Rng,
) -> Result<Estimate> {
    let mut engine = target.engine(method, settings)?;
    let started = Instant::now();
    // A GPU's lanes are slow and many, so a sample's time on it is mostly that of its longest item.
    let step_rate = match target {
        Target::Gpu(_) if M::COUNTS_STEPS => Some(steps_per_second(method, engine.as_mut(), duration / 4)?),
        _ => None,
    };
    let mut round = |fraction: f64| -> Result<Round> {
        let mut round = Round::default();
        // On a board this small, filling the engine's caches is much of a real run.
        if fraction == 1.0 && matches!(target, Target::Cpu) {
            engine = target.engine(method, settings)?;
        }
        for stratum in method.sample(fraction, rng).into_iter().filter(|stratum| !stratum.pieces.is_empty()) {
            let began = Instant::now();
            let (subtotals, steps) = solve_counting_steps(engine.as_mut(), &stratum.pieces, &|| false)?;
            let seconds = step_rate.map_or(began.elapsed().as_secs_f64(), |rate| steps as f64 / rate);
            round.own_seconds += seconds;
            round.seconds += stratum.scale * seconds;
            round.total += stratum.scale * subtotals.iter().sum::<u128>() as f64;
        }
        Ok(round)
    };

    // The rounds that find the sample's size also warm the device up. They are not counted, since
    // stopping at a long one would favor heavy samples. One long round may be a driver compiling.
    let wanted = (duration / WANTED_ROUNDS).as_secs_f64() * if step_rate.is_some() { 0.5 } else { 1.0 };
    let (mut fraction, mut long_rounds) = (FIRST_FRACTION, 0);
    while fraction < 1.0 && long_rounds < 2 {
        let took = round(fraction)?.own_seconds;
        fraction = (fraction * (wanted / took).clamp(0.5, 4.0)).min(1.0);
        long_rounds = if took > wanted / 4.0 { long_rounds + 1 } else { 0 };
    }

    let mut rounds = Vec::new();
    while rounds.len() < LEAST_ROUNDS || rounds.len() < MOST_ROUNDS && started.elapsed() < duration {
        rounds.push(round(fraction)?);
        // Samples that all miss every solution would claim a total of exactly 0.
        if rounds.len() == LEAST_ROUNDS && fraction < 1.0 && rounds.iter().all(|round| round.total == 0.0) {
            fraction = (2.0 * fraction).min(1.0);
            rounds.clear();
        }
    }
    let interval = |of: fn(&Round) -> f64| Interval::of(&rounds.iter().map(of).collect::<Vec<_>>());
    Ok(Estimate {
        seconds: interval(|round| round.seconds),
        total: interval(|round| round.total),
        rounds: rounds.len(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_students() {
        for (freedom, tabulated) in [(2.0, 2.920), (5.0, 2.015), (11.0, 1.796), (60.0, 1.671)] {
            assert!((student_95th_percentile(freedom) / tabulated - 1.0).abs() < 0.013);
        }
        let Interval { mean, low, high } = Interval::of(&[9.0, 11.0, 9.0, 11.0, 9.0, 11.0]);
        assert!(mean == 10.0 && (low - 9.099).abs() < 0.01 && (high - 10.901).abs() < 0.01);
    }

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
