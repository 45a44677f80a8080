//! Random samples of a board's work, from which its time is estimated.

use fastrand::Rng;

/// Scaling each stratum's subtotal and adding them up gives an unbiased estimate of the board's total. The same goes for
/// their running times, as far as `model_error` says.
pub struct WorkSample<P> {
    pub strata: Vec<Stratum<P>>,
    /// A relative standard error of the time that no number of samples reduces. It comes from work that a count shares
    /// within its units, and that parts of units can only allow for by a model.
    pub model_error: f64,
}

/// Sampled pieces that are run and timed together.
pub struct Stratum<P> {
    pub pieces: Vec<P>,
    /// How many times as much work they stand for.
    pub scale: f64,
}

/// The [cost](super::Method::cost) of every unit of a board, to draw units by.
#[derive(Debug)]
pub struct UnitCosts {
    costs: Vec<f64>,
    total: f64,
}

impl FromIterator<f64> for UnitCosts {
    fn from_iter<I: IntoIterator<Item = f64>>(costs: I) -> Self {
        let costs = Vec::from_iter(costs);
        Self { total: costs.iter().sum(), costs }
    }
}

impl UnitCosts {
    pub fn of(&self, unit: u32) -> f64 {
        self.costs[unit as usize]
    }

    pub fn total(&self) -> f64 {
        self.total
    }

    /// The unit in which a random moment of the count falls.
    pub fn draw_one(&self, rng: &mut Rng) -> u32 {
        let mut moment = rng.f64() * self.total;
        let unit = self.costs.iter().position(|cost| {
            moment -= cost;
            moment < 0.0
        });
        unit.unwrap_or(self.costs.len() - 1) as u32
    }

    /// The share of the whole cost that such a unit has, on average.
    pub fn usual_share(&self) -> f64 {
        self.costs.iter().map(|cost| (cost / self.total).powi(2)).sum()
    }

    /// About `fraction` of the units, but at least one: one from each run of consecutive ones.
    ///
    /// They are scaled by their share of the cost, so drawing heavy or light ones makes little difference. That alone
    /// would be biased for few units. Drawing one of them by its cost makes each sample as likely as it is costly, which
    /// cancels the bias exactly, however poor the costs are (Midzuno's design).
    pub fn draw<P>(&self, fraction: f64, piece: impl FnMut(u32) -> P, rng: &mut Rng) -> Stratum<P> {
        let count = self.costs.len() as u32;
        let (run, by_cost) = ((fraction.recip().round() as u32).clamp(1, count), self.draw_one(rng));
        let of_run = |first| if first / run == by_cost / run { by_cost } else { first + rng.u32(..run) };
        let units = Vec::from_iter((0..count).step_by(run as usize).map(of_run).filter(|&unit| unit < count));
        let scale = self.total / units.iter().map(|&unit| self.of(unit)).sum::<f64>();
        Stratum { pieces: units.into_iter().map(piece).collect(), scale }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COSTS: [f64; 7] = [1.0, 50.0, 2.0, 1.0, 20.0, 0.5, 8.0];
    const FRACTIONS: [f64; 4] = [1e-20, 0.2, 0.5, 1.0];

    fn scaled_sum(seconds: [f64; 7], fraction: f64, rng: &mut Rng) -> f64 {
        let Stratum { pieces, scale } = UnitCosts::from_iter(COSTS).draw(fraction, |unit| seconds[unit as usize], rng);
        scale * pieces.iter().sum::<f64>()
    }

    #[test]
    fn with_true_costs_every_draw_is_exact() {
        let mut rng = Rng::with_seed(1);
        for fraction in FRACTIONS.repeat(20) {
            assert!((scaled_sum(COSTS, fraction, &mut rng) - 82.5).abs() < 1e-9, "fraction {fraction}");
        }
    }

    #[test]
    fn with_wrong_costs_the_mean_is_still_right() {
        let (seconds, mut rng) = ([3.0, 10.0, 5.0, 0.0, 30.0, 2.0, 50.0], Rng::with_seed(1));
        for fraction in FRACTIONS {
            let mean = (0..50_000).map(|_| scaled_sum(seconds, fraction, &mut rng)).sum::<f64>() / 50_000.0;
            assert!((mean - 100.0).abs() < 2.0, "fraction {fraction}: {mean}");
        }
    }
}
