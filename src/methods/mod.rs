//! The ways of counting. A method is a folder here and a line in `list.rs` and in `workloads.rs`; no other code names it.
//! `bulk` is what two of them share, and `symmetric` and `reference` serve them all.

mod any;
mod bulk;
pub mod carry_chain;
pub mod color_split;
#[cfg(test)]
mod event_loop_tests;
mod list;
pub mod necklace;
pub mod reference;
pub mod symmetric;
#[cfg(test)]
mod testing;
mod work;
mod workloads;

pub use list::{AnyMethod, MethodKind};
pub use work::Work;
pub use workloads::Workload;

use crate::error::Result;
use crate::gpu::Adapter;
use crate::seam::{BoxedEngine, Method, Settings};

/// The tuned engines of a method. They are apart from [`Method`] because the seam knows no GPU.
trait Engines: Method {
    fn cpu_engine(&self, settings: &Settings) -> Result<BoxedEngine<'_, Self::Piece>>;

    /// Opens the adapter.
    async fn gpu_engine(&self, adapter: &Adapter, settings: &Settings) -> Result<BoxedEngine<'_, Self::Piece>>;
}
