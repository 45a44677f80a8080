//! Boards, squares and the rules of attack.

mod size;

pub use size::Size;
