//! What a way of counting must say about a board, whatever device it then runs on.

use std::fmt::Display;

use fastrand::Rng;

use crate::board::{Puzzle, Size};
use crate::error::{Ability, Result};

/// One way to count the solutions of one board. Its engines come from `methods::Engines`.
pub trait Method: Sync + Sized {
    /// A unit or a part of one. Its text is one shell word that [`Method::parse_piece`] reads back.
    type Piece: Clone + Send + Sync + Display + 'static;

    const APTITUDE: Aptitude;

    /// Takes well under a second at any size that its abilities allow.
    fn new(size: Size) -> Self;

    /// The same for a board with placed queens or blocked squares. `None` unless it has [`Ability::Completions`].
    fn completing(_puzzle: &Puzzle) -> Option<Self> {
        None
    }

    fn size(&self) -> Size;

    /// Whether its engines report search steps that all cost the same.
    fn counts_steps(&self) -> bool {
        false
    }

    /// At most about a million. Units are part of the checkpoint format: their number and content
    /// depend only on the board and the method, and can never change. They run in numerical order.
    fn unit_count(&self) -> u32;

    /// The subtotals of all units add up to the board's total.
    fn unit(&self, unit: u32) -> Self::Piece;

    /// Its running time relative to the other units, for the share done and the time left. Quick to compute.
    fn cost(&self, _unit: u32) -> f64 {
        1.0
    }

    /// The published chunk that holds a unit. `None` unless it has [`Ability::Chunks`].
    fn chunk(&self, _unit: u32) -> Option<u32> {
        None
    }

    /// A random part of a unit that the reference solves in tens of milliseconds and that usually
    /// holds solutions. `None` if this draw found nothing; the caller then tries another unit.
    fn probe(&self, unit: u32, rng: &mut Rng) -> Option<Self::Piece>;

    /// The names of the shader variants that a GPU runs for a piece.
    fn variants(&self, _piece: &Self::Piece) -> Vec<String> {
        Vec::new()
    }

    /// Those that a unit, or any other unit that it stands for in [`Method::variant_units`], may run.
    fn variants_like(&self, _unit: u32) -> Vec<String> {
        Vec::new()
    }

    /// Units whose probes, together, run every variant that any unit of the board runs.
    fn variant_units(&self) -> Vec<u32> {
        Vec::new()
    }

    /// Probes that cover the whole board, if it is small enough to verify whole in seconds.
    fn all_probes(&self) -> Option<Vec<Self::Piece>> {
        (self.size().get() <= 16).then(|| (0..self.unit_count()).map(|unit| self.unit(unit)).collect())
    }

    /// Smaller pieces that add up to a probe, to narrow a mismatch. Empty once it cannot shrink.
    fn narrow(&self, probe: &Self::Piece) -> Vec<Self::Piece>;

    fn parse_piece(&self, text: &str) -> Result<Self::Piece>;

    /// Real work that stands for a unit in an estimate, and whose progress keeps step with its running time. Each
    /// of up to [`MOST_CUTS`] `cuts` leaves a random part of it, for a device that would take too long over the whole.
    fn sample(&self, unit: u32, cuts: u32, rng: &mut Rng) -> Sample<Self::Piece>;

    /// The pieces of the benchmark's workload on this board. It is asked only on the boards that have one.
    fn workload(&self) -> Vec<Self::Piece>;

    /// Solves a piece with the plain reference solver. `None` if `stopped` said so on the way.
    fn reference(&self, piece: &Self::Piece, stopped: &dyn Fn() -> bool) -> Option<u128>;
}

/// The boards that a method is good for.
pub struct Aptitude {
    /// What it can do besides counting a whole board with an even side.
    pub abilities: &'static [Ability],
    /// The smallest side from which it outruns the methods that are listed before it.
    pub fastest_from: u32,
}

/// With this many, even the reference solver finishes a sample of the largest board in seconds.
pub const MOST_CUTS: u32 = 8;

/// On average, its subtotal over its `share` is that of the unit, and roughly so is its running time.
pub struct Sample<P> {
    pub piece: P,
    pub share: f64,
}

/// A checksum of the subtotals of a workload's pieces, in order.
pub fn signature(subtotals: &[u128]) -> u32 {
    crc32fast::hash(&subtotals.iter().flat_map(|subtotal| subtotal.to_le_bytes()).collect::<Vec<_>>())
}
