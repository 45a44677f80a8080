//! The files that users keep: checkpoints and benchmark reports.

mod bench_report;
pub(crate) mod format;
mod merge;
mod stored;
pub mod text;
mod worker;
mod writer;

pub use bench_report::{BenchResult, encode_report, read_report};
pub use merge::{Merged, merge};
pub use stored::Stored;
pub use worker::Worker;
pub use writer::Writer;
