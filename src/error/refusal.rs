//! Requests that cannot be met as they stand, and what would do instead.

use std::path::PathBuf;

/// Why a request was turned down.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The memory budget is too small for the board.
    #[error("N = {n} needs at least {} MB of memory by this method on this device", needed.div_ceil(1_000_000))]
    Memory {
        /// The board's side.
        n: u32,
        /// The least budget that works, in bytes.
        needed: u64,
    },
    /// A GPU setting is beyond what the adapter can do for this board.
    #[error("{setting} {given} is out of range for this adapter and board: it must be from 1 to {most}")]
    OutOfRange {
        /// Its name, as [`Settings::overrides`](crate::Settings::overrides) spells it.
        setting: &'static str,
        /// The value that was asked for.
        given: u32,
        /// The largest that works.
        most: u32,
    },
    /// The method cannot do this kind of count.
    #[error("{method} cannot count {what}")]
    Unsupported {
        /// The method's name.
        method: &'static str,
        /// What it lacks.
        what: Ability,
        /// The name of a method that can.
        instead: &'static str,
    },
    /// The reference solver was named as the device to verify.
    #[error("verifying compares a device with the reference, so the reference cannot be that device")]
    VerifyingReference,
    /// The file is something other than a benchmark report.
    #[error("{}: it is not a report of a benchmark ({cause})", path.display())]
    NotAReport {
        /// The file.
        path: PathBuf,
        /// How that shows.
        cause: String,
    },
    /// Any other cause, in words.
    #[error("{0}")]
    Other(String),
}

/// A kind of count that only some methods can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[non_exhaustive]
pub enum Ability {
    /// Boards with an odd side.
    #[display("a board with an odd side")]
    OddSizes,
    /// Counting, or summing, by published chunks.
    #[display("by chunks")]
    Chunks,
    /// Boards with queens already placed, or with blocked squares.
    #[display("a board with placed queens or blocked squares")]
    Completions,
}
