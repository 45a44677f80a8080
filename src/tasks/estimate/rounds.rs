//! Rounds of timing, each of which gives one independent estimate of a whole count's seconds.

use std::time::Duration;

use fastrand::Rng;
use web_time::Instant;

use super::full_rate::work_per_second;
use crate::error::Result;
use crate::methods::Engines;
use crate::seam::UnitCosts;
use crate::seam::list_feed::solve_awaiting;
use crate::seam::settings::Settings;
use crate::tasks::Target;

/// Fewer, longer rounds waste less on filling and draining a device; more give a tighter interval.
const WANTED_ROUNDS: u32 = 12;
/// Each round on a full GPU first has to fill it.
const WANTED_FULL_ROUNDS: u32 = 8;
const LEAST_ROUNDS: usize = 3;
/// On a small board, more than this adds nothing but waiting.
const MOST_ROUNDS: usize = 64;
/// Microseconds of work even at N = 32.
const FIRST_FRACTION: f64 = 1e-20;

pub struct Rounds {
    /// What each round makes of the whole count.
    pub seconds: Vec<f64>,
    /// That of their samples.
    pub model_error: f64,
}

pub async fn time<M: Engines>(
    method: &M,
    target: &Target,
    settings: &Settings,
    duration: Duration,
    rng: &mut Rng,
) -> Result<Rounds> {
    // A puzzle can be seen to have no solution before it has a unit.
    if method.unit_count() == 0 {
        Ok(Rounds { seconds: vec![0.0; LEAST_ROUNDS], model_error: 0.0 })
    } else if target.adapter().is_some() && !M::COUNTS_STEPS {
        of_real_units(method, target, settings, duration, rng).await
    } else {
        of_samples(method, target, settings, duration, rng).await
    }
}

async fn repeat(started: Instant, duration: Duration, mut round: impl AsyncFnMut() -> Result<f64>) -> Result<Vec<f64>> {
    let mut rounds = Vec::new();
    while rounds.len() < LEAST_ROUNDS || rounds.len() < MOST_ROUNDS && started.elapsed() < duration {
        rounds.push(round().await?);
    }
    Ok(rounds)
}

/// Each round enters the count at a random point of its cost, and scales the pace there to the whole.
async fn of_real_units<M: Engines>(
    method: &M,
    target: &Target,
    settings: &Settings,
    duration: Duration,
    rng: &mut Rng,
) -> Result<Rounds> {
    let mut engine = target.engine(method, settings).await?;
    let costs = UnitCosts::from_iter((0..method.unit_count()).map(|unit| method.cost(unit)));
    let round = async || {
        let first = costs.draw_one(rng);
        Ok(costs.total() / work_per_second(method, engine.as_mut(), first, duration / WANTED_FULL_ROUNDS).await?)
    };
    Ok(Rounds { seconds: repeat(Instant::now(), duration, round).await?, model_error: 0.0 })
}

/// Each round runs a random sample of the work, and scales its time up.
async fn of_samples<M: Engines>(
    method: &M,
    target: &Target,
    settings: &Settings,
    duration: Duration,
    rng: &mut Rng,
) -> Result<Rounds> {
    let mut engine = target.engine(method, settings).await?;
    let started = Instant::now();
    // A GPU's lanes are slow and many, so a sample's time on it is mostly that of its longest item.
    let step_rate = match target.adapter() {
        Some(_) => Some(work_per_second(method, engine.as_mut(), 0, duration / 4).await?),
        None => None,
    };
    let mut model_error = 0.0;
    // The sample's own seconds, and the board's.
    let mut round = async |fraction: f64| -> Result<(f64, f64)> {
        // On a board this small, filling the engine's caches is much of a real run.
        if fraction == 1.0 && matches!(target, Target::Cpu) {
            engine = target.engine(method, settings).await?;
        }
        let (mut own, mut scaled) = (0.0, 0.0);
        let sample = method.sample(fraction, settings.memory, rng);
        model_error = sample.model_error;
        for stratum in sample.strata.into_iter().filter(|stratum| !stratum.pieces.is_empty()) {
            let began = Instant::now();
            let (_, steps) = solve_awaiting(engine.as_mut(), &stratum.pieces, &|| false).await?;
            let seconds = step_rate.map_or(began.elapsed().as_secs_f64(), |rate| steps as f64 / rate);
            (own, scaled) = (own + seconds, scaled + stratum.scale * seconds);
        }
        Ok((own, scaled))
    };

    // The rounds that find the sample's size also warm the device up. They are not counted, since
    // stopping at a long one would favor heavy samples. One long round may be a driver compiling.
    let wanted = (duration / WANTED_ROUNDS).as_secs_f64() * if step_rate.is_some() { 0.5 } else { 1.0 };
    let (mut fraction, mut long_rounds) = (FIRST_FRACTION, 0);
    while fraction < 1.0 && long_rounds < 2 {
        let took = round(fraction).await?.0;
        // A sample can be empty, and then takes no time at all.
        let growth = if took > 0.0 { (wanted / took).clamp(0.5, 4.0) } else { 4.0 };
        fraction = (fraction * growth).min(1.0);
        long_rounds = if took > wanted / 4.0 { long_rounds + 1 } else { 0 };
    }
    let seconds = repeat(started, duration, async || Ok(round(fraction).await?.1)).await?;
    Ok(Rounds { seconds, model_error })
}
