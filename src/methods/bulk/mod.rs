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
pub mod ring;
pub mod solution;
pub mod spread;

/// The `model_error` of a sample that is less than whole units. It is fitted to counts of N = 20, whose time such samples
/// overstate by up to this much.
pub const ERROR_OF_PARTS: f64 = 0.17;
