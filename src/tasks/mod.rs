//! What a user can ask for: count, verify, bench, estimate and audit.

mod audit;
mod bench;
mod books;
#[cfg(test)]
mod checkpoint_tests;
mod count;
mod estimate;
mod probes;
mod progress;
mod queue;
mod scheduler;
mod step_rate;
mod target;
mod verify;

pub use audit::Audit;
pub use bench::bench;
pub use books::{Counted, Run};
pub use count::{Count, Counter};
pub use estimate::{Estimate, Interval, estimate};
pub(crate) use progress::Meter;
pub use progress::{Cancel, Event, Progress};
pub use scheduler::Effort;
pub(crate) use scheduler::{Happening, Scheduler};
pub use target::{Device, Selection, Target};
pub(crate) use verify::mismatch;
pub use verify::{Scope, Verdict, verify};

pub use crate::methods::MethodKind;
pub(crate) use crate::methods::with_method;
pub use crate::plan::{Entry, Ledger, Plan, Shard, Summary, Units};
