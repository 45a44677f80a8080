//! Adapters, paced dispatches and completion tokens. Nothing here knows about queens.
//!
//! An engine opens a [`Gpu`], compiles a kernel that starts with `shaders/report.wgsl`, and sends
//! every submission through a [`Dispatcher`], inside [`Retries::run`].

mod adapter;
mod context;
mod dispatcher;
#[cfg(feature = "faults")]
mod fault;
mod pacer;
mod receipt;
mod retry;
#[cfg(test)]
pub(crate) mod testing;

pub use adapter::{Adapter, AdapterKind, Backend, adapters};
pub use context::{Gpu, Kernel, with_prelude};
pub use dispatcher::{Dispatcher, Report};
#[cfg(feature = "faults")]
pub use fault::Fault;
pub use pacer::Pacer;
pub use retry::{Failure, Retries};
