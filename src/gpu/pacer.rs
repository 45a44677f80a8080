//! Adapts the step budget so that a submission stays far from any watchdog.

use std::time::Duration;

/// Longer wastes less on saving and resuming lanes; macOS has killed work after a few hundred ms.
const TARGET: Duration = Duration::from_millis(30);
/// Whatever the latency, a submission stays well under a desktop's watchdog.
const LONGEST_TARGET: Duration = Duration::from_millis(250);
/// Short on the slowest adapter.
const FIRST_BUDGET: u32 = 256;
const LEAST_BUDGET: u32 = 16;
/// How long work must go well before a lowered ceiling doubles. Each further loss makes that eight
/// times longer, so that testing a real limit again does not use up the retries.
const FIRST_PROBATION: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub struct Pacer {
    target: Duration,
    budget: u32,
    ceiling: u32,
    full_ceiling: u32,
    forced: Option<u32>,
    probation: Duration,
    time_without_loss: Duration,
}

impl Pacer {
    pub const MAX_BUDGET: u32 = crate::seam::GpuSettings::MOST_STEPS;
    /// Under half of the 65,535 loop passes that Mesa 22's lavapipe allows an invocation.
    pub const SOFTWARE_CEILING: u32 = 30_000;

    pub fn new(ceiling: u32, forced: Option<u32>) -> Self {
        Self {
            target: TARGET,
            budget: FIRST_BUDGET.min(ceiling),
            ceiling,
            full_ceiling: ceiling,
            forced: forced.map(|steps| steps.clamp(1, Self::MAX_BUDGET)),
            probation: Duration::ZERO,
            time_without_loss: Duration::ZERO,
        }
    }

    /// No submission seems shorter than the latency, so aiming below that would drive the budget to its least.
    pub fn with_latency(self, latency: Duration) -> Self {
        Self { target: (2 * latency).clamp(TARGET, LONGEST_TARGET), ..self }
    }

    /// How long a submission should take.
    pub fn target(&self) -> Duration {
        self.target
    }

    pub fn budget(&self) -> u32 {
        self.forced.unwrap_or(self.budget)
    }

    /// The budget that would meet the target time, even if another one is forced.
    pub fn paced_budget(&self) -> u32 {
        self.budget
    }

    /// Learns that a submission with `budget` took `elapsed` while its lanes were busy for the
    /// fraction `load` of it. A mostly idle one says nothing about how long a full one would take.
    pub fn observe(&mut self, budget: u32, elapsed: Duration, load: f64) {
        self.recover(elapsed);
        // A forced budget never follows, so the paced one has to get there in one move.
        let (least, most) = if self.forced.is_some() { (0.0, f64::INFINITY) } else { (0.125, 4.0) };
        let factor = self.target.as_secs_f64() / elapsed.as_secs_f64().max(1e-6);
        if factor < 1.0 || load >= 0.5 {
            self.set(f64::from(budget) * (factor * load.max(0.5)).clamp(least, most));
        }
    }

    /// Keeps the time of a submission level when its lanes are doubled.
    pub fn halve(&mut self) {
        self.set(f64::from(self.budget) / 2.0);
    }

    /// After lost work, which a watchdog or a loop cap may have caused, stays lower for a while.
    pub fn back_off(&mut self) {
        self.ceiling = (self.ceiling.min(self.budget * 2) / 4).max(FIRST_BUDGET).min(self.ceiling);
        self.halve();
        self.probation = self.probation.saturating_mul(8).max(FIRST_PROBATION);
        self.time_without_loss = Duration::ZERO;
    }

    fn recover(&mut self, elapsed: Duration) {
        self.time_without_loss += elapsed;
        if self.time_without_loss < self.probation {
            return;
        }
        self.time_without_loss = Duration::ZERO;
        if self.ceiling == self.full_ceiling {
            self.probation = Duration::ZERO;
        }
        self.ceiling = (2 * self.ceiling).min(self.full_ceiling);
    }

    fn set(&mut self, budget: f64) {
        self.budget = (budget as u32).max(LEAST_BUDGET).min(self.ceiling);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settle(pacer: &mut Pacer, nanos_per_step: u64, load: f64) -> u32 {
        for _ in 0..12 {
            let budget = pacer.budget();
            pacer.observe(budget, Duration::from_nanos(u64::from(budget) * nanos_per_step), load);
        }
        pacer.budget()
    }

    #[test]
    fn settles_at_the_target_from_both_sides() {
        let mut pacer = Pacer::new(Pacer::MAX_BUDGET, None);
        assert!(settle(&mut pacer, 1_000, 1.0).abs_diff(30_000) < 5);
        assert!(settle(&mut pacer, 100_000, 1.0).abs_diff(300) < 5);
    }

    #[test]
    fn idle_lanes_do_not_raise_the_budget() {
        assert_eq!(settle(&mut Pacer::new(Pacer::MAX_BUDGET, None), 1, 0.01), FIRST_BUDGET);
    }

    #[test]
    fn respects_the_ceiling_and_a_forced_budget() {
        let mut pacer = Pacer::new(20_000, None);
        assert_eq!(settle(&mut pacer, 1, 1.0), 20_000);
        pacer.back_off();
        assert_eq!(settle(&mut pacer, 1, 1.0), 5_000);
        assert_eq!(settle(&mut Pacer::new(20_000, Some(7)), 1, 1.0), 7);
    }

    #[test]
    fn a_forced_budget_does_not_change_the_paced_one() {
        for forced in [16, 1 << 20] {
            let mut pacer = Pacer::new(Pacer::MAX_BUDGET, Some(forced));
            settle(&mut pacer, 10_000, 1.0);
            assert!(pacer.paced_budget().abs_diff(3_000) < 5, "{pacer:?}");
        }
    }

    #[test]
    fn recovers_from_a_glitch_and_rarely_tests_a_real_limit_again() {
        // Ten minutes at a microsecond a step, after one loss at the start.
        let run = |limit: u32| {
            let (mut pacer, mut micros, mut losses) = (Pacer::new(Pacer::MAX_BUDGET, None), 0, 1);
            pacer.back_off();
            while micros < 600_000_000 {
                let budget = pacer.budget();
                micros += budget;
                if budget > limit {
                    losses += 1;
                    pacer.back_off();
                } else {
                    pacer.observe(budget, Duration::from_micros(budget.into()), 1.0);
                }
            }
            (pacer.budget(), losses)
        };
        let (budget, losses) = run(u32::MAX);
        assert!(budget.abs_diff(30_000) < 5 && losses == 1);
        assert_eq!(run(300), (256, 3));
    }
}
