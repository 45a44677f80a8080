//! Confidence intervals for the mean of independent, positive estimates.

/// A mean and its 90% confidence interval.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Interval {
    /// The estimate.
    pub mean: f64,
    /// The truth is below this in about one run of twenty.
    pub low: f64,
    /// And above this in another.
    pub high: f64,
}

impl Interval {
    /// Student's interval, taken on the scale of ratios: a few heavy samples hold most of such a mean, so
    /// it errs further upwards than downwards, and it is never 0.
    pub(super) fn of(values: &[f64]) -> Self {
        Self::around(values.iter().sum::<f64>() / values.len() as f64, values)
    }

    /// For samples of a curve over 0 to 1, each after its place. A sample stands for the stretch that is nearest to
    /// it, since a plain mean of so few would swing with how many fall on a peak.
    pub(super) fn of_curve(mut samples: Vec<(f64, f64)>) -> Self {
        samples.sort_by(|(one, _), (other, _)| one.total_cmp(other));
        let (places, values): (Vec<f64>, Vec<f64>) = samples.into_iter().unzip();
        let mut edges = vec![0.0];
        edges.extend(places.windows(2).map(|pair| pair[0].midpoint(pair[1])).chain([1.0]));
        Self::around(edges.windows(2).zip(&values).map(|(ends, value)| (ends[1] - ends[0]) * value).sum(), &values)
    }

    fn around(mean: f64, values: &[f64]) -> Self {
        let count = values.len() as f64;
        let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let relative_error = if mean > 0.0 { (variance / count).sqrt() / mean } else { 0.0 };
        let factor = (student_95th_percentile(count - 1.0) * relative_error).exp();
        Self { mean, low: mean / factor, high: mean * factor }
    }
}

/// Fisher's expansion about the normal percentile: within about 1% from two degrees of freedom on.
fn student_95th_percentile(freedom: f64) -> f64 {
    1.6449 + 1.5238 / freedom + 1.4202 / freedom.powi(2) + 0.9830 / freedom.powi(3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_students_and_never_starts_at_zero() {
        for (freedom, tabulated) in [(2.0, 2.920), (5.0, 2.015), (11.0, 1.796), (60.0, 1.671)] {
            assert!((student_95th_percentile(freedom) / tabulated - 1.0).abs() < 0.013);
        }
        // On a linear scale it would reach 0.901 each way.
        let Interval { mean, low, high } = Interval::of(&[9.0, 11.0, 9.0, 11.0, 9.0, 11.0]);
        assert!(mean == 10.0 && (low.ln() - 10f64.ln() + 0.0901).abs() < 0.001 && (low * high - 100.0).abs() < 1e-9);
        assert!(Interval::of(&[0.0, 0.0, 30.0]).low > 0.0);
    }

    #[test]
    fn two_samples_on_one_peak_count_no_more_than_its_width() {
        let Interval { mean, low, high } =
            Interval::of_curve(vec![(0.8, 10.0), (0.0, 110.0), (0.3, 10.0), (0.1, 110.0)]);
        assert!((mean - 30.0).abs() < 1e-9 && (low * high - 900.0).abs() < 1e-6 && low < 29.0, "{low} {mean} {high}");
    }
}
