//! The CPU engine of both bulk methods: a bit-sliced join of the two quarters of each color.
//!
//! A method supplies a [`Planner`], which cuts a piece into [`Stage`]s: some families, and the tasks that need no
//! others. The threads build the families side by side and then share the tasks, so the memory that the engine needs
//! depends on the work at hand and hardly on the number of threads.
//!
//! Up to N = 32, no counter can wrap:
//!
//! | Counter | Bits | Why |
//! |---|---|---|
//! | Hits of one byte lane | 8 | It saturates. A block with a 255 in it is counted again, straight into the cells |
//! | Cell | 16 | It saturates. A cell at 65,535 is counted again, pair by pair, in 128 bits |
//! | Products for one odd strand | 2 x 32 | The 16-bit halves are summed apart, over at most 12,870 even strands |
//! | Number of a list | 16 | A necklace's extra column at most doubles those 12,870 |
//! | Diagonals of a placement | 2 x 32 | A color has N in each direction, with the extra column too |
//! | Subtotal | 128 | A solution counts at most 8 times, and 8 x 32! is below 2^121 |
//! | Cell of the reference | 64 | It grows by one for each search step, and 2^64 steps take centuries |

mod budget;
mod cache;
mod chores;
mod dense;
mod engine;
mod family;
mod join;
mod kernels;
mod key;
mod panel;
mod recount;
mod sieve;
mod sliced;
mod slicer;
mod sparse;
mod stage;
mod streamed;
mod table;
#[cfg(test)]
mod tests;
mod tree;

pub use self::budget::Budget;
pub use self::engine::CpuEngine;
pub use self::join::Extent;
pub use self::key::{FamilyKey, Form, Lists};
pub use self::recount::count_pairs;
pub use self::stage::{Agenda, Context, FamilyId, Planner, Stage};
pub use self::table::{FULL, STRIP, Table};
pub use self::tree::Packing;

/// The feed said to stop.
#[derive(Debug)]
pub struct Stopped;
