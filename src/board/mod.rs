//! Boards, squares and the rules of attack.

pub mod backtrack;
mod check;
mod position;
pub mod published;
mod size;
mod solutions;
mod square;

pub use check::{Flaw, check};
pub use position::{Position, members};
pub use size::Size;
pub use solutions::{Solution, Solutions};
pub use square::{Square, place_all};
