//! The files that users keep. `docs/checkpoint-format.md` describes a checkpoint's bytes.

mod bench_report;
mod checkpoint;
pub mod format;
mod merge;
mod note;
mod text;
mod worker;
mod writer;

pub use bench_report::{BenchResult, Moment};
pub use checkpoint::{Checkpoint, Contribution};
pub use merge::Merged;
pub use note::Note;
pub use worker::Worker;
pub use writer::Writer;
