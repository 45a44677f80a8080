//! The searches for symmetric solutions, which turn a board's total into its unique count.

mod engine;
mod search;

pub use engine::WithSymmetric;
pub use search::{QUARTER_TURN_UNIT, Search, unique, unit_count};
