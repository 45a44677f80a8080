//! Adapters, paced dispatches and completion tokens. Nothing here knows about queens.
//!
//! An engine opens a [`Gpu`], compiles a kernel that starts with `shaders/report.wgsl`, and sends
//! every submission through a [`Dispatcher`], inside [`Retries::run`]. A [`Crew`] of producers prepares its batches,
//! and [`Lanes`] finds how many lanes fill the card.
//!
//! Whatever waits here is awaited. Threads appear only in `producers.rs`, `timer.rs` and `waiter.rs`. An event loop
//! needs none, and each of the three does without when none can be started.

mod adapter;
#[cfg(test)]
pub(crate) mod amd_compiler;
mod context;
mod diagnosis;
mod dispatcher;
#[cfg(feature = "faults")]
mod fault;
mod lanes;
mod linux;
mod pacer;
mod producers;
mod receipt;
mod retry;
mod stopwatch;
#[cfg(test)]
pub(crate) mod testing;
mod timer;
mod waiter;

pub use adapter::{Adapter, AdapterKind, Backend, adapters, find_adapters};
pub use context::{Gpu, Kernel, with_prelude};
pub use diagnosis::obstacles;
pub use dispatcher::{Dispatcher, Report};
#[cfg(feature = "faults")]
pub use fault::Fault;
pub use lanes::Lanes;
pub use pacer::Pacer;
pub use producers::{Batches, Crew, Producer, Supply};
pub use retry::{Failure, Retries};
