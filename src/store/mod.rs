//! The files that users keep. `docs/checkpoint-format.md` describes a checkpoint's bytes.

mod author;
mod bench_report;
mod campaign;
mod checkpoint;
mod chunk_sums;
mod credits;
mod distrust;
mod doubts;
mod file;
pub mod format;
mod journal;
mod merge;
mod note;
#[cfg(test)]
mod tests;
mod text;
mod worker;
mod writer;

pub use author::{AuditScore, Author};
pub use bench_report::{BenchResult, Moment};
pub use campaign::Campaign;
pub use checkpoint::Checkpoint;
pub use chunk_sums::ChunkSums;
pub use credits::{Contribution, Credits};
pub use journal::Journal;
pub use merge::Merged;
pub use note::Note;
pub use worker::Worker;
pub use writer::Writer;
