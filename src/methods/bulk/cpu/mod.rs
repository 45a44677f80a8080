//! The CPU engine of both bulk methods: a bit-sliced join of the two quarters of each color.
//!
//! A method supplies a [`Planner`], which cuts a piece into [`Stage`]s: some families, and the tasks that need no
//! others. The threads build the families side by side and then share the tasks, so the memory that the engine needs
//! depends on the work at hand and hardly on the number of threads.

mod budget;
mod cache;
mod dense;
mod engine;
mod family;
mod join;
mod panel;
mod queue;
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

pub use self::budget::Budget;
pub use self::engine::{Planner, engine};
pub use self::family::{FamilyKey, Form, Lists};
pub use self::join::Extent;
pub use self::recount::count_pairs;
pub use self::sliced::Packing;
pub use self::stage::{Agenda, Context, FamilyId, Stage};
pub use self::table::{FULL, STRIP, Table};

/// The feed said to stop.
#[derive(Debug)]
pub struct Stopped;
