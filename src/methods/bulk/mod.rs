//! What the two bulk methods, color split and necklace, have in common.
//!
//! Both count the white and the black queens apart. `docs/color-split.md` has the terms.

pub mod cpu;
pub mod gpu;
mod lines;
pub mod probe;
mod quarter;
pub mod reference;
mod restriction;
mod ring;
pub mod solution;
pub mod spread;

pub use lines::{Parity, Pattern, binomial, complement, mirror, pack, subsets, unpack, white_count};
pub use quarter::{Color, Placement, Quarter};
pub use restriction::{Pins, Restriction};
pub use ring::Ring;
