//! The seam between the counting methods and everything built on them.
//!
//! A [`Method`] cuts one board into numbered units. An [`Engine`] is a method on a device: it pulls
//! pieces of work from a [`Feed`] and reports their subtotals in any order. Counting, checkpoints,
//! shards, verification, estimates and benchmarks are all feeds, written once for every method.

mod engine;
pub mod list_feed;
mod memory;
mod method;
pub mod profile;
pub mod runtime;
mod settings;
pub mod workers;

pub use engine::{BoxedEngine, Engine, Feed, Job, JobId, Needs, Running, Statistic, Tuning, tuning};
pub use method::{Aptitude, MOST_CUTS, Method, Sample, signature};
pub use settings::{GpuSettings, Settings};
