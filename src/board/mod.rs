//! Boards, squares and the rules of attack.

mod check;
mod position;
mod size;
mod solutions;
mod square;

pub use check::{Flaw, check};
pub use position::{Position, members};
pub use size::Size;
pub use solutions::{Solution, Solutions};
pub use square::{Square, place_all};
