//! The color-split method, which counts solutions in bulk. `docs/color-split.md` explains it.
//!
//! Queens on squares of different colors never share a diagonal. So the solutions whose white
//! queens use the rows R and the columns C number W(R, C) * B(~R, ~C), where W and B count the
//! placements on one color alone.

mod axis;
mod cost;
mod cpu;
mod gpu;
mod piece;
mod probe;
mod row_set;
mod sample;
#[cfg(test)]
mod tests;
mod units;

use std::sync::OnceLock;

use fastrand::Rng;

pub use self::piece::Piece;
use self::probe::Example;
use self::units::Numbering;
use crate::board::Size;
use crate::error::{Ability, Result};
use crate::gpu::Adapter;
use crate::methods::Engines;
use crate::methods::bulk::gpu::{GpuEngine, class_variant_names, variant_names};
use crate::seam::{Aptitude, BoxedEngine, Method, Sample, Settings};

/// The color-split method on one board.
#[derive(Debug)]
pub struct ColorSplit {
    size: Size,
    units: Numbering,
    /// Found when the first probe is drawn.
    examples: OnceLock<Vec<Example>>,
}

impl ColorSplit {
    fn examples(&self) -> &[Example] {
        self.examples.get_or_init(|| probe::examples(&self.units))
    }
}

impl Method for ColorSplit {
    type Piece = Piece;

    const APTITUDE: Aptitude = Aptitude { abilities: &[Ability::OddSizes, Ability::Chunks], fastest_from: 14 };

    fn new(size: Size) -> Self {
        Self { size, units: Numbering::new(size), examples: OnceLock::new() }
    }

    fn size(&self) -> Size {
        self.size
    }

    fn unit_count(&self) -> u32 {
        self.units.count()
    }

    fn unit(&self, unit: u32) -> Piece {
        self.units.piece(unit)
    }

    fn cost(&self, unit: u32) -> f64 {
        cost::of_unit(&self.unit(unit))
    }

    fn chunk(&self, unit: u32) -> Option<u32> {
        Some(row_set::chunk(self.size, self.unit(unit).rows.white))
    }

    fn probe(&self, unit: u32, rng: &mut Rng) -> Option<Piece> {
        probe::draw(&self.units, self.examples(), unit, rng)
    }

    fn variants(&self, piece: &Piece) -> Vec<String> {
        variant_names(piece)
    }

    fn variants_like(&self, unit: u32) -> Vec<String> {
        class_variant_names(&self.unit(unit))
    }

    fn variant_units(&self) -> Vec<u32> {
        self.examples().iter().map(|example| example.unit).collect()
    }

    fn narrow(&self, probe: &Piece) -> Vec<Piece> {
        probe::narrow(probe)
    }

    fn parse_piece(&self, text: &str) -> Result<Piece> {
        Piece::parse(self.size, text)
    }

    fn sample(&self, unit: u32, cuts: u32, rng: &mut Rng) -> Sample<Piece> {
        sample::draw(self.unit(unit), cuts, rng)
    }

    /// Units of the class that holds 97% of the solutions of N = 22. On a smaller board, a large GPU
    /// would wait for the host.
    fn workload(&self) -> Vec<Piece> {
        const PIECES: usize = 2;
        let units = (0..self.unit_count()).map(|unit| self.unit(unit));
        let class: Vec<Piece> = units.filter(|piece| piece.odd_count == 5).collect();
        let stride = class.len() / PIECES;
        class.into_iter().skip(stride / 2).step_by(stride).take(PIECES).collect()
    }

    fn reference(&self, piece: &Piece, stopped: &dyn Fn() -> bool) -> Option<u128> {
        piece.reference(stopped)
    }
}

impl Engines for ColorSplit {
    fn cpu_engine(&self, settings: &Settings) -> Result<BoxedEngine<'_, Piece>> {
        cpu::engine(self.size, settings)
    }

    async fn gpu_engine(&self, adapter: &Adapter, settings: &Settings) -> Result<BoxedEngine<'_, Piece>> {
        Ok(Box::new(GpuEngine::new(self.size, adapter, settings).await?))
    }
}
