//! The necklace method: color split that searches each shape once. `docs/necklaces.md` explains it.
//!
//! The queens of one color can slide across the board without any change in how they attack each other. So row sets
//! that are rotations of each other share their tables, and within a table, so do column sets.

mod bracelets;
mod cpu;
mod gpu;
mod piece;
mod probe;
mod sample;
#[cfg(test)]
mod tests;
mod tile;
mod turns;
mod units;
mod workload;

use fastrand::Rng;

pub use self::piece::Piece;
use self::units::Numbering;
use crate::board::Size;
use crate::error::Result;
use crate::gpu::Adapter;
use crate::methods::Engines;
use crate::methods::bulk::gpu::{GpuEngine, class_variant_names, variant_names};
use crate::seam::{Aptitude, BoxedEngine, Method, Sample, Settings};

/// The necklace method on one board with an even side.
#[derive(Debug)]
pub struct Necklaces {
    units: Numbering,
}

impl Method for Necklaces {
    type Piece = Piece;

    const APTITUDE: Aptitude = Aptitude { abilities: &[], fastest_from: 16 };

    fn new(size: Size) -> Self {
        assert!(size.get().is_multiple_of(2), "an odd board is refused before its method is made");
        Self { units: Numbering::new(size) }
    }

    fn size(&self) -> Size {
        self.units.size()
    }

    fn unit_count(&self) -> u32 {
        self.units.count()
    }

    fn unit(&self, unit: u32) -> Piece {
        self.units.piece(unit)
    }

    fn cost(&self, unit: u32) -> f64 {
        self.units.costs()[unit as usize]
    }

    fn probe(&self, unit: u32, rng: &mut Rng) -> Option<Piece> {
        probe::draw(&self.units, unit, rng)
    }

    fn variants(&self, piece: &Piece) -> Vec<String> {
        variant_names(piece)
    }

    fn variants_like(&self, unit: u32) -> Vec<String> {
        class_variant_names(&self.unit(unit))
    }

    fn variant_units(&self) -> Vec<u32> {
        probe::variant_units(&self.units)
    }

    fn narrow(&self, probe: &Piece) -> Vec<Piece> {
        probe::narrow(probe)
    }

    fn parse_piece(&self, text: &str) -> Result<Piece> {
        Piece::parse(self.size(), text)
    }

    fn sample(&self, unit: u32, cuts: u32, rng: &mut Rng) -> Sample<Piece> {
        sample::draw(self.unit(unit), cuts, rng)
    }

    fn workload(&self) -> Vec<Piece> {
        workload::pieces(self.size())
    }

    fn reference(&self, piece: &Piece, stopped: &dyn Fn() -> bool) -> Option<u128> {
        piece.parts_for_the_reference().iter().map(|part| part.reference(stopped)).sum()
    }
}

impl Engines for Necklaces {
    fn cpu_engine(&self, settings: &Settings) -> Result<BoxedEngine<'_, Piece>> {
        cpu::engine(self.size(), settings)
    }

    async fn gpu_engine(&self, adapter: &Adapter, settings: &Settings) -> Result<BoxedEngine<'_, Piece>> {
        Ok(Box::new(GpuEngine::new(self.size(), adapter, settings).await?))
    }
}
