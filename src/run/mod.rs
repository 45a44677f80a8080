//! A count from start to end: what to compute, on which devices, and what came of it.
//! Nothing here knows a method's insides.

mod count;
mod device;
mod ledger;
mod plan;
mod probes;
mod progress;
mod queue;
mod scheduler;
mod units;

pub use count::{Counted, Run};
pub use device::{Device, Selection, Target};
pub use ledger::{Entry, Ledger, Summary};
pub(crate) use plan::with_method;
pub use plan::{ChunkList, MethodKind, Plan, Shard, parse_range, ranges};
pub(crate) use progress::Meter;
pub use progress::{Cancel, Event, Progress};
pub use scheduler::Effort;
pub(crate) use scheduler::{Happening, Scheduler};
pub use units::Units;
