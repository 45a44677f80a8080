//! The files that users keep: checkpoints and benchmark reports.

mod bench_report;
mod checkpoint;
pub(crate) mod format;
mod merge;
pub mod text;
mod worker;
mod writer;

pub use bench_report::{BenchResult, encode_report, read_report};
pub use checkpoint::Stored;
pub use merge::{Merged, merge};
pub use worker::Worker;
pub use writer::Writer;
