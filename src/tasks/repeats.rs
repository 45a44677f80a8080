//! Which units a run computes twice. Probes are too small a share of a fast device's work to meet a rare fault.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::plan::Units;

/// One unit in this many. Of 5,000 units that makes 125, which meet a fault that spoils 3% of all units 98 times in
/// 100, even if only one of their two computations is on the faulty device.
const ONE_IN: usize = 40;

/// A random one from each stretch of `todo`, but never more than the same share of its cost.
pub fn draw(units: &Units, todo: &[u32], rng: &mut Rng) -> BTreeSet<u32> {
    let own: Vec<u32> = todo.iter().copied().filter(|&unit| !units.is_symmetric(unit)).collect();
    let mut drawn: Vec<u32> =
        own.chunks(ONE_IN).filter_map(|stretch| stretch.get(rng.usize(..ONE_IN)).copied()).collect();
    rng.shuffle(&mut drawn);
    let mut budget = own.iter().map(|&unit| units.cost(unit)).sum::<f64>() / ONE_IN as f64;
    drawn.retain(|&unit| {
        let fits = units.cost(unit) <= budget;
        budget -= if fits { units.cost(unit) } else { 0.0 };
        fits
    });
    drawn.into_iter().collect()
}
