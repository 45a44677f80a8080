//! From a piece to a batch. Each file imports only those before it.

pub mod tallied;

pub mod table;

pub mod homes;

pub mod variant;

pub mod reach;

pub mod task;

pub mod lister;

pub mod room;

pub mod batch;

pub mod order;

pub mod packer;

pub mod producer;

pub use batch::{Batch, JobPart, MOST_JOBS, MOST_WORKGROUPS};
pub use order::orders;
pub use packer::Packer;
pub use producer::{BatchProducer, Stock};
pub use room::{LEAST_LISTER_BYTES, Room, Rooms};
pub use table::files;
pub use tallied::Tallied;
pub use variant::{LARGEST_SMALL_BOARD, Variant, WorkgroupSizes, level_widths};
