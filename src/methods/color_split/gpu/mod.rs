//! Color split on a GPU. `docs/color-split-gpu.md` explains the design.
//!
//! For each row set and set of odd columns, the GPU tallies one color into a table row, weighs that row, and looks
//! the other color up in it.

mod packer;
mod passes;
mod planner;
mod slice;
#[cfg(test)]
mod tests;
mod variant;
mod weights;
mod work;

pub use self::variant::{runs_pipelines, variant_names};

pub type GpuEngine = crate::methods::bulk::gpu::GpuEngine<packer::SlicePacker>;
