//! The carry-chain method: backtracking from the two outer rings inwards. See `docs/carry-chain.md`.

mod cpu;
mod gpu;
mod item;
mod layout;
mod sample;
mod splitter;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use fastrand::Rng;

use crate::board::{Blocked, Position, Puzzle, Size, backtrack};
use crate::error::{Ability, Error, Result};
use crate::gpu::Adapter;
use crate::methods::Engines;
use crate::seam::{Aptitude, BoxedEngine, Method, Sample, Settings};
use item::{Item, MAX_KERNEL_ROWS};
use layout::Layout;
use splitter::{Splitter, Triples};

#[derive(Clone, Debug, derive_more::Display)]
pub enum Piece {
    #[display("{}/{}", _0.first, _0.stride)]
    Rings(Triples),
    #[display("{}", Vec::from_iter(_0.iter().map(Item::to_string)).join(","))]
    Items(Vec<Item>),
}

#[derive(Clone)]
enum UnitSource {
    /// Unit `u` of `count` is every `count`-th triple from `u` on.
    Rings { splitter: Splitter, count: u32 },
    /// One item each, where there is no symmetry to use.
    Items(Vec<Item>),
}

#[derive(Clone)]
pub struct CarryChain {
    size: Size,
    layout: Layout,
    blocked: Blocked,
    units: UnitSource,
}

impl CarryChain {
    fn from_position(size: Size, position: Position) -> Self {
        Self::with_blocked(size, position, Blocked::NONE)
    }

    /// Counts the completions of a partly filled board. How it is cut into units is part of the checkpoint format.
    fn with_blocked(size: Size, position: Position, blocked: Blocked) -> Self {
        const ENOUGH_UNITS: usize = 4096;
        const ROWS_WORTH_SPLITTING: u32 = 8;
        let mut items = vec![Item { position, weight: 1 }];
        while items.len() < ENOUGH_UNITS
            && items.first().is_some_and(|item| item.position.rows_left() > ROWS_WORTH_SPLITTING)
        {
            items = items.into_iter().flat_map(|item| item.children(size, &blocked)).collect();
        }
        // Mixed, the units done so far say how long the rest will take.
        let mut numbered: Vec<(u32, Item)> = (0..).zip(items).collect();
        numbered.sort_by_cached_key(|(number, _)| number.wrapping_mul(0x9E37_79B9));
        let units = UnitSource::Items(numbered.into_iter().map(|(_, item)| item).collect());
        // The kernels look blocked squares up only in their wider form.
        let layout = if blocked == Blocked::NONE { Layout::new(size, 0) } else { Layout::TwoWords };
        Self { size, layout, blocked, units }
    }

    fn items<'p>(&self, piece: &'p Piece) -> Cow<'p, [Item]> {
        match (piece, &self.units) {
            (Piece::Items(items), _) => items.into(),
            (Piece::Rings(triples), UnitSource::Rings { splitter, .. }) => {
                let mut items = Vec::new();
                splitter.split(*triples, |item| items.push(item));
                items.into()
            }
            (Piece::Rings(_), UnitSource::Items(_)) => unreachable!("only a splitter makes pieces of rings"),
        }
    }

    /// The most open rows that the kernels get. Most rings hold 8 queens, and the few with under 6
    /// are hundreds of times the work: whole, they would keep one lane busy long after the rest.
    fn kernel_rows(&self) -> u32 {
        self.size.get().saturating_sub(6).clamp(8, MAX_KERNEL_ROWS)
    }
}

impl Method for CarryChain {
    type Piece = Piece;

    const APTITUDE: Aptitude = Aptitude { abilities: &[Ability::OddSizes, Ability::Completions], fastest_from: 1 };

    fn new(size: Size) -> Self {
        if size.get() < Splitter::MIN_SIZE {
            return Self::from_position(size, Position::empty(size));
        }
        let splitter = Splitter::new(size);
        let count = splitter.unit_count();
        Self {
            size,
            layout: Layout::new(size, 2),
            blocked: Blocked::NONE,
            units: UnitSource::Rings { splitter, count },
        }
    }

    fn completing(puzzle: &Puzzle) -> Option<Self> {
        Some(Self::with_blocked(puzzle.size, puzzle.position(), puzzle.blocked))
    }

    fn size(&self) -> Size {
        self.size
    }

    fn counts_steps(&self) -> bool {
        true
    }

    fn unit_count(&self) -> u32 {
        match &self.units {
            UnitSource::Rings { count, .. } => *count,
            UnitSource::Items(items) => items.len() as u32,
        }
    }

    fn unit(&self, unit: u32) -> Piece {
        match &self.units {
            UnitSource::Rings { count, .. } => Piece::Rings(Triples { first: unit.into(), stride: (*count).into() }),
            UnitSource::Items(items) => Piece::Items(vec![items[unit as usize]]),
        }
    }

    fn probe(&self, unit: u32, rng: &mut Rng) -> Option<Piece> {
        let mut item = *rng.choice(self.items(&self.unit(unit)).iter())?;
        while item.position.rows_left() > MAX_KERNEL_ROWS {
            item = rng.choice(item.children(self.size, &self.blocked).collect::<Vec<_>>())?;
        }
        Some(Piece::Items(vec![item]))
    }

    fn all_probes(&self) -> Option<Vec<Piece>> {
        let items = (0..self.unit_count()).flat_map(|unit| self.items(&self.unit(unit)).into_owned());
        (self.size.get() <= 13).then(|| items.map(|item| Piece::Items(vec![item])).collect())
    }

    fn narrow(&self, probe: &Piece) -> Vec<Piece> {
        let items = self.items(probe);
        if items.len() == 1 { Vec::new() } else { items.iter().map(|&item| Piece::Items(vec![item])).collect() }
    }

    fn parse_piece(&self, text: &str) -> Result<Piece> {
        let all = self.size.all_lines();
        let lines = if matches!(self.units, UnitSource::Rings { .. }) { all >> 2 & all << 2 } else { all };
        let fits = |item: &Item| (item.position.open_rows | item.position.open_columns) & !lines == 0;
        let items = text.split(',').map(|item| Item::parse(item).filter(fits)).collect::<Option<_>>();
        items.map(Piece::Items).ok_or_else(|| {
            Error::input(format!("'{text}' is not a work item of N = {}: copy it from a mismatch report", self.size))
        })
    }

    fn sample(&self, _unit: u32, cuts: u32, rng: &mut Rng) -> Sample<Piece> {
        sample::draw(self, cuts, rng)
    }

    /// About 1/56,000 of N = 21: the smallest board that needs the kernel that records are set with.
    fn workload(&self) -> Vec<Piece> {
        const PIECES: u64 = 8;
        const STRIDE: u64 = 450_001;
        (0..PIECES).map(|index| Piece::Rings(Triples { first: index * 56_237, stride: STRIDE })).collect()
    }

    fn reference(&self, piece: &Piece, stopped: &dyn Fn() -> bool) -> Option<u128> {
        let weighted = |item: &Item| {
            Some(u128::from(item.weight) * backtrack::completions(&item.position, &self.blocked, stopped)?)
        };
        self.items(piece).iter().map(weighted).sum()
    }
}

impl Engines for CarryChain {
    fn cpu_engine(&self, settings: &Settings) -> Result<BoxedEngine<'_, Piece>> {
        Ok(Box::new(cpu::CpuEngine::new(self, settings)))
    }

    async fn gpu_engine(&self, adapter: &Adapter, settings: &Settings) -> Result<BoxedEngine<'_, Piece>> {
        Ok(Box::new(gpu::GpuEngine::new(self, adapter, settings).await?))
    }
}
