//! The necklace method on a GPU. `docs/necklace-gpu.md` explains the design.
//!
//! For one necklace and a group of odd strands, the GPU tallies those rows of all the necklace's tables. A pass of
//! its own then multiplies the two colors' cells, turn by turn.

mod homes;
mod order;
mod packer;
mod passes;
#[cfg(test)]
mod tests;
mod variant;
mod work;

pub use self::variant::{runs_pipelines, variant_names};

pub type GpuEngine = crate::methods::bulk::gpu::GpuEngine<packer::NecklacePacker>;
