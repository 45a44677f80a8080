//! The GPU engine of the two bulk methods. `docs/bulk-gpu.md` explains the design.
//!
//! Host threads list each color's placements on the odd columns, and pack them into batches. The GPU completes them
//! on the even columns, tallies both colors into table rows, and multiplies those. A method only says, through
//! [`Tallied`], which rows and columns a piece has and how much each cell counts.
//!
//! `host` describes work, and knows no GPU. `device` runs it.

mod device;
mod host;
#[cfg(test)]
mod tests;

pub use self::device::engine::GpuEngine;
pub use self::host::reach::{class_variant_names, runs_own_variants, variant_names};
pub use self::host::tallied::{Stretch, Tallied};
