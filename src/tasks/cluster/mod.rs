//! A count on many machines. To the driver's queue and books, a node is one more device of the run.
//!
//! The driver sends each node an order, and the next one when its report is back. Both are text, which a [`Cluster`]
//! carries.

mod count;
mod driver;
mod list_size;
mod messages;
mod node;
mod rulings;
#[cfg(test)]
mod tests;
mod worklist;

pub use messages::{Arrival, Cluster, NodeSettings};
pub use node::Node;
