//! Boards, squares and the rules of attack.

pub mod backtrack;
mod check;
mod heat_map;
mod lines;
mod position;
pub mod published;
mod puzzle;
mod size;
mod solutions;
mod solve;
mod square;

pub use check::{Flaw, check, check_squares};
pub use heat_map::HeatMap;
pub use lines::members;
pub use position::{Blocked, Position};
pub use puzzle::Puzzle;
pub use size::Size;
pub use solutions::{Solution, Solutions};
pub use solve::{solve, solve_at_random};
pub use square::{Square, place_all};
