//! Questions about a device that need no whole count: is it right, how fast is it, how long would it take?

mod bench;
mod bench_report;
mod estimate;
mod step_rate;
mod verify;

pub use bench::bench;
pub use bench_report::{BenchResult, encode_report, read_report};
pub use estimate::{Estimate, Interval, estimate};
pub(crate) use verify::reproduction;
pub use verify::{Mismatch, Scope, Verdict, verify};
