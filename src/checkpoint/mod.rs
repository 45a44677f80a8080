//! Checkpoint files, and what can be done with them. `docs/checkpoint-format.md` describes the bytes.

mod audit;
mod format;
mod merge;
mod stored;
#[cfg(test)]
mod tests;
mod worker;
mod writer;

pub use audit::Audit;
pub use merge::{Merged, merge};
pub use stored::Stored;
pub use worker::Worker;
pub use writer::Writer;
