//! An exact N-Queens counter for any GPU or CPU.
//!
//! - [`Counter`] counts a board with a chosen [`Method`] and [`Device`], with progress and cancellation.
//! - [`Solutions`] iterates over the boards themselves.
//! - [`check`] says whether a board is a solution.
//!
//! ```
//! let count = nqueens::Counter::new(8).count()?;
//! assert_eq!((count.total, count.unique), (92, Some(12)));
//! # Ok::<(), nqueens::Error>(())
//! ```
//!
//! The library never prints or exits. Turn off the default feature `cli` to leave out what only the
//! `nqueens` command needs.

// Checkpoints, benchmarks and the like are reached only through the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod board;
mod error;
mod gpu;
mod methods;
mod plan;
mod seam;
mod simd;
mod store;
mod tasks;

pub use board::{Flaw, Solution, Solutions, Square, check};
pub use error::{Ability, Breakdown, Discrepancy, Error, Mismatch, Refusal, Result};
pub use gpu::Backend;
pub use seam::settings::{GpuSettings, Settings};
pub use simd::InstructionSet;
pub use tasks::{Cancel, Count, Counter, Device, MethodKind as Method, Progress};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What this package's own command and benchmarks need beyond the API. It may change in any release.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod internal {
    pub use crate::board::published::Published;
    pub use crate::board::{Size, place_all};
    pub use crate::gpu::adapters;
    pub use crate::plan::{ChunkList, Plan, Shard, Summary, Units, parse_range, ranges};
    pub use crate::seam::settings::{GpuSettings, Settings};
    pub use crate::simd::InstructionSet;
    pub use crate::store::text::decoded;
    pub use crate::store::{BenchResult, Merged, Stored, encode_report, merge, read_report};
    pub use crate::tasks::{
        Audit, Counted, Estimate, Event, Interval, Run, Scope, Selection, Target, Verdict, bench, estimate, verify,
    };
}
