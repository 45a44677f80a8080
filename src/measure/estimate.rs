//! Predicts a board's total and its running time from random samples of its work.
//!
//! Each round runs an independent sample and scales it up, which gives one unbiased estimate of both.
//! Their mean over the rounds is the prediction, and their scatter gives its interval.

use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::board::Size;
use crate::error::Result;
use crate::list_feed::solve_all;
use crate::run::{MethodKind, Target, with_method};
use crate::seam::Method;
use crate::settings::Settings;

/// Fewer, longer rounds waste less on filling and draining a device; more give a tighter interval.
const WANTED_ROUNDS: u32 = 12;
const LEAST_ROUNDS: usize = 3;
/// On a small board, more than this adds nothing but waiting.
const MOST_ROUNDS: usize = 64;
/// Microseconds of work even at N = 32.
const FIRST_FRACTION: f64 = 1e-20;

/// A mean and its 90% confidence interval.
#[derive(Clone, Copy, Debug)]
pub struct Interval {
    pub mean: f64,
    pub low: f64,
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

pub struct Estimate {
    pub seconds: Interval,
    pub total: Interval,
    pub rounds: usize,
}

pub fn estimate(
    size: Size,
    kind: MethodKind,
    target: &Target,
    settings: &Settings,
    duration: Duration,
    seed: u64,
) -> Result<Estimate> {
    with_method!(kind, M => estimate_with(&M::new(size), target, settings, duration, &mut Rng::with_seed(seed)))
}

fn estimate_with<M: Method>(
    method: &M,
    target: &Target,
    settings: &Settings,
    duration: Duration,
    rng: &mut Rng,
) -> Result<Estimate> {
    let mut engine = target.engine(method, settings)?;
    let started = Instant::now();
    // Returns the scaled-up time and total, and the seconds that the round really took.
    let mut round = |fraction: f64| -> Result<[f64; 3]> {
        let (mut seconds, mut total, began) = (0.0, 0.0, Instant::now());
        for stratum in method.sample(fraction, rng).into_iter().filter(|stratum| !stratum.pieces.is_empty()) {
            let began = Instant::now();
            let subtotals = solve_all(engine.as_mut(), &stratum.pieces, &|| false)?;
            seconds += stratum.scale * began.elapsed().as_secs_f64();
            total += stratum.scale * subtotals.iter().sum::<u128>() as f64;
        }
        Ok([seconds, total, began.elapsed().as_secs_f64()])
    };

    // The rounds that find the sample's size also warm the device up. They are not counted, since
    // stopping at the first long one would favour heavy samples.
    let wanted = (duration / WANTED_ROUNDS).as_secs_f64();
    let mut fraction = FIRST_FRACTION;
    while fraction < 1.0 {
        let [.., took] = round(fraction)?;
        fraction = (fraction * (wanted / took).clamp(0.5, 4.0)).min(1.0);
        if took > wanted / 4.0 {
            break;
        }
    }

    let (mut times, mut totals) = (Vec::new(), Vec::new());
    while times.len() < LEAST_ROUNDS || times.len() < MOST_ROUNDS && started.elapsed() < duration {
        let [seconds, total, _] = round(fraction)?;
        times.push(seconds);
        totals.push(total);
    }
    Ok(Estimate { seconds: Interval::of(&times), total: Interval::of(&totals), rounds: times.len() })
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
}
