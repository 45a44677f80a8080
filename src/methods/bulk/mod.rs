//! What the two bulk methods, color split and necklace, have in common.
//!
//! Both count the white and the black queens apart. `docs/color-split.md` has the terms.

pub mod cpu;
pub mod gpu;
pub mod lines;
pub mod probe;
pub mod quarter;
pub mod reference;
pub mod restriction;
pub mod solution;
pub mod spread;

/// Fitted to whole counts of N = 20. `docs/performance.md` says how often the intervals then hold.
pub const SAMPLING_ERROR: f64 = 0.17;
