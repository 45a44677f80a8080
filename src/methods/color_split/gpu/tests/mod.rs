//! A software driver takes a fifth of a second to compile each variant of the kernel, so most tests
//! keep to one class, which needs two.

mod counts;
#[cfg(feature = "faults")]
mod faults;
mod kernel;
mod limits;

use super::GpuEngine;
use super::capacity::Capacity;
use super::kernels::Descent;
use crate::board::Size;
use crate::error::Result;
use crate::gpu::testing::{adapter, open};
use crate::methods::color_split::{ColorSplit, Piece};
use crate::seam::Method;
use crate::seam::list_feed::solve_all;
use crate::seam::settings::{GpuSettings, Settings};

fn size(n: u32) -> Size {
    Size::new(n).unwrap()
}

/// `None` if GPU tests are switched off.
fn engine(n: u32, gpu: GpuSettings) -> Option<GpuEngine> {
    Some(pollster::block_on(GpuEngine::new(size(n), &adapter()?, &Settings { gpu, ..Default::default() })).unwrap())
}

fn adjusted_engine(n: u32, gpu: GpuSettings, adjust: impl FnOnce(&mut Capacity)) -> Option<GpuEngine> {
    let adapter = adapter()?;
    let device = open(&gpu)?;
    let settings = Settings { gpu, ..Default::default() };
    let mut capacity = Capacity::new(size(n), device.kind, &device.device.limits(), &settings).unwrap();
    adjust(&mut capacity);
    Some(GpuEngine::with_capacity(size(n), device, capacity, Descent::suiting(&adapter)).unwrap())
}

fn units(n: u32) -> Vec<Piece> {
    let method = ColorSplit::new(size(n));
    (0..method.unit_count()).map(|unit| method.unit(unit)).collect()
}

fn class(n: u32, odd_count: u32) -> Vec<Piece> {
    units(n).into_iter().filter(|unit| unit.odd_count == odd_count).collect()
}

fn solve(engine: &mut GpuEngine, pieces: &[Piece]) -> Result<Vec<u128>> {
    solve_all(engine, pieces, &|| false)
}

fn reference(pieces: &[Piece]) -> Vec<u128> {
    pieces.iter().map(|piece| piece.reference(&|| false).unwrap()).collect()
}

#[track_caller]
fn assert_matches_reference(engine: &mut GpuEngine, pieces: &[Piece]) {
    let expected = reference(pieces);
    assert!(expected.iter().any(|&subtotal| subtotal > 0), "these pieces hold no solution");
    for ((piece, found), expected) in pieces.iter().zip(solve(engine, pieces).unwrap()).zip(expected) {
        assert_eq!(found, expected, "{piece}");
    }
}
