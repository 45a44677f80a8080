//! How far a machine's speed may drift between an estimate and the count.

use super::interval::relative_scatter;

/// Slow drift, which no round can show, as a relative standard error. Fitted to a shared but steadier machine.
const LEAST: f64 = 0.085;
/// Fitted to a shared virtual machine whose speed swings by half. Rounds that scatter more do so because
/// their samples differ.
const MOST: f64 = 0.15;

/// A machine whose speed wavers from round to round also drifts from minute to minute. More rounds do not
/// average that away, so it counts in full.
pub fn allowance(round_seconds: &[f64]) -> f64 {
    relative_scatter(round_seconds).hypot(LEAST).min(MOST)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steadier_rounds_get_a_smaller_allowance_but_never_none() {
        let [even, wavering, wild] = [0.0, 1.0, 9.0].map(|swing| allowance(&[10.0 - swing, 10.0, 10.0 + swing]));
        assert_eq!((even, wild), (LEAST, MOST));
        assert!(0.12 < wavering && wavering < 0.14, "{wavering}");
    }
}
