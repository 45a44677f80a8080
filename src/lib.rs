//! An exact N-Queens counter for any GPU or CPU.

pub mod board;
pub mod color_split;
pub mod error;
pub mod gpu;
pub mod list_feed;
pub mod seam;
pub mod settings;
pub mod simd;
