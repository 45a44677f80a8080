//! Rounds of timing. Each enters the count at another moment, and scales the device's pace there to the whole board.

use std::time::Duration;

use fastrand::Rng;
use web_time::Instant;

use super::excerpt::{Excerpt, Start};
use super::gauge::Timetable;
use super::interval::Interval;
use crate::error::Result;
use crate::plan::Units;
use crate::seam::{MOST_CUTS, Settings};
use crate::tasks::Target;

/// Fewer, longer rounds waste less on filling a device; more see more of the board.
const WANTED_ROUNDS: u32 = 8;
const LEAST_ROUNDS: usize = 3;
/// On a small board, more than this adds nothing but waiting.
const MOST_ROUNDS: usize = 64;
/// A GPU's lanes and batches take this long to fill.
const LEAST_GPU_PHASE: Duration = Duration::from_millis(300);
const LEAST_PATIENCE: Duration = Duration::from_secs(1);
/// The golden ratio. Steps of this share of the count leave no large gap, however many are taken.
const STEP: f64 = 0.618_033_988_749_895;

pub struct Rounds {
    /// Of the whole count.
    pub seconds: Interval,
    pub count: usize,
    /// Whether some were timed on parts of units.
    pub has_cuts: bool,
}

pub async fn time(
    units: &Units,
    target: &Target,
    settings: &Settings,
    duration: Duration,
    rng: &mut Rng,
) -> Result<Rounds> {
    let (method, shares) = (&units.method, &units.shares());
    // A puzzle can be seen to have no solution before it has a unit.
    if shares.is_empty() {
        return Ok(Rounds { seconds: Interval::of(&[0.0; LEAST_ROUNDS]), count: LEAST_ROUNDS, has_cuts: false });
    }
    let least_phase = if target.adapter().is_some() { LEAST_GPU_PHASE } else { Duration::ZERO };
    let [filling, measuring] = [1, 2].map(|thirds| (duration / WANTED_ROUNDS / 3 * thirds).max(least_phase));
    let patience = (8 * filling).max(LEAST_PATIENCE);

    let mut engine = target.engine(method, settings).await?;
    let (began, mut moment, mut cuts, mut rounds) = (Instant::now(), rng.f64(), 0, Vec::new());
    while rounds.len() < LEAST_ROUNDS || rounds.len() < MOST_ROUNDS && began.elapsed() < duration {
        let start = Start { unit: unit_at(moment, shares), cuts, seed: rng.u64(..) };
        let timetable = Timetable { filling, measuring, patience: (cuts < MOST_CUTS).then_some(patience) };
        let excerpt = Excerpt::new(method, shares, start, timetable);
        engine.run(&excerpt).await?;
        let Some(pace) = excerpt.into_pace() else {
            // The same moment again, or slow ones would never be timed.
            cuts += 1;
            continue;
        };
        rounds.push(((moment, pace.seconds), cuts));
        moment = (moment + STEP).fract();
        // A cut costs speed, and what called for it may have been one slow unit, or a driver that compiled.
        if pace.filled_after < patience / 5 {
            cuts = cuts.saturating_sub(1);
        }
    }
    // In the first round a device still compiles, tunes itself and fills its caches.
    let counted = &rounds[usize::from(rounds.len() > LEAST_ROUNDS)..];
    let seconds = Interval::of_curve(counted.iter().map(|&(sample, _)| sample).collect());
    Ok(Rounds { seconds, count: counted.len(), has_cuts: counted.iter().any(|&(_, cuts)| cuts > 0) })
}

/// The unit that a count is at when this share of it is done.
fn unit_at(mut moment: f64, shares: &[f64]) -> u32 {
    let unit = shares.iter().position(|share| {
        moment -= share;
        moment < 0.0
    });
    unit.unwrap_or(shares.len() - 1) as u32
}
