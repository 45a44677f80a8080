//! An exact N-Queens counter for any GPU or CPU.
//!
//! ```
//! let count = nqueens::Counter::new(8).count()?;
//! assert_eq!((count.total, count.unique), (92, Some(12)));
//! # Ok::<(), nqueens::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Count, with checkpoints, shards and several devices | [`Counter`] |
//! | Count on many machines | [`Counter::run_on_cluster`], [`Node`] |
//! | Hand out the work yourself | [`Plan::units`], [`Counter::units`], [`Summary::units_left`] |
//! | Find devices | [`Target::find`], [`adapters`], [`obstacles`] |
//! | Check, score or time a device | [`Verifier`], [`BenchSuite`], [`Scorecard`], [`Estimator`] |
//! | Read, combine or recompute checkpoints | [`Checkpoint`], [`Merged`], [`Campaign`], [`Auditor`], [`ChunkSums`] |
//! | List or find the boards themselves | [`Solutions`], [`Puzzle`], [`HeatMap`], [`solve`], [`solve_at_random`] |
//! | Read and check boards | [`BoardReader`], [`check`], [`Census`] |
//! | Do that in a browser, or wherever nothing may block | [`find_adapters`], and each task's `run_async` |
//!
//! The `nqueens` command is built on this API alone. The library never prints or exits. Turn off the
//! default feature `cli` to leave out what only the command needs.

#![warn(missing_docs, unnameable_types)]

// From the bottom up. Each imports only those before it, which `tests/layers.rs` checks.
mod error;

mod board;

mod notation;

mod simd;

mod seam;

mod gpu;

mod methods;

mod plan;

mod store;

mod tasks;

// The command is here so that the Python package can hold it too. It names the library as any other program would.
#[cfg(feature = "cli")]
extern crate self as nqueens;
#[cfg(feature = "cli")]
#[doc(hidden)]
#[allow(unreachable_patterns, reason = "it matches the library's growing enums as if from outside")]
pub mod cli;

pub use board::published::Published;
pub use board::{Flaw, HeatMap, Puzzle, Solution, Solutions, Square, check, solve, solve_at_random};
pub use error::{Ability, Breakdown, CardMaker, Discrepancy, Error, Mismatch, Obstacle, Refusal, Result};
pub use gpu::{Adapter, AdapterKind, Backend, adapters, find_adapters, obstacles};
pub use methods::{MethodKind as Method, Workload};
pub use notation::{BoardReader, Census, MOST_QUEENS, Reading, WrittenBoard};
pub use plan::{Counts, Effort, Entry, NumberList, Plan, Shard, Summary, Unit, Worker};
pub use seam::profile::{Profile, Profiler};
pub use seam::{GpuSettings, Settings};
pub use simd::InstructionSet;
pub use store::{
    AuditDraw, AuditScore, BenchFailure, BenchResult, Campaign, Cause, Checkpoint, ChunkSums, Contribution, Credits,
    Date, FailureKind, Finding, Merged, Moment, Neighbor, Note, Output, Projection, Score, Scorecard, Sensed,
};
pub use tasks::{
    Arbiter, Arrival, Audit, Auditor, BenchEvent, BenchOutcome, BenchSuite, Benchmark, Cancel, Cluster, Count, Counter,
    Device, Dispute, Estimate, Estimator, Event, Interval, Node, NodeSettings, Progress, SquareCounts, Target, Verdict,
    Verifier, cpu_first,
};

/// The largest side of a board that can be counted or listed.
pub const MAX_N: u32 = board::Size::MAX;
