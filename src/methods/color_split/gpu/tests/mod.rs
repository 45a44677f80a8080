//! A software driver takes a fifth of a second to compile each pipeline, so most tests keep to one class, which
//! needs two.

mod counts;
#[cfg(feature = "faults")]
mod faults;
mod kernel;
mod limits;

use super::GpuEngine;
use crate::methods::bulk::gpu::testing::{size, units};
use crate::methods::color_split::{ColorSplit, Piece};
use crate::seam::settings::GpuSettings;

fn piece(text: &str) -> Piece {
    Piece::parse(size(text.find('/').unwrap() as u32), text).unwrap()
}

/// A few row sets of a small board that runs pipelines.
fn pipelined() -> [Piece; 2] {
    ["wwbbxxxxwwbbwbbwb/4", "bwwbwxxxxbwwbwbbb/4"].map(piece)
}
