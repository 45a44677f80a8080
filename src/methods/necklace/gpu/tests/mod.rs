//! A software driver takes a fifth of a second to compile each pipeline, so most tests keep to one class.

mod counts;
mod homes;
mod kernel;
mod limits;

use super::GpuEngine;
use crate::methods::bulk::gpu::testing::{size, units};
use crate::methods::necklace::{Necklaces, Piece};
use crate::seam::settings::GpuSettings;

fn piece(n: u32, text: &str) -> Piece {
    Piece::parse(size(n), text).unwrap()
}

/// A whole necklace that runs pipelines of two depths.
fn pipelined() -> [Piece; 1] {
    [piece(18, "wwwbwwwwbbbbbbbwbb/18/0-7/4-5")]
}
