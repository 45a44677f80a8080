//! Cuts jobs into orders: all necklaces of a job with one group of odd strands, which share their lists.

use std::ops::Range;
use std::sync::Arc;

use super::homes::groups;
use crate::methods::bulk::gpu::batch::{JobPart, ROW_MEASURE, cut_by_a_pin};
use crate::methods::bulk::lines::{Parity, unpack};
use crate::methods::bulk::quarter::Color;
use crate::methods::bulk::restriction::Pins;
use crate::methods::necklace::Piece;
use crate::methods::necklace::turns::Necklace;
use crate::seam::{Feed, Job, JobId};

/// What all orders of one job have in common.
pub struct SharedJob {
    pub id: JobId,
    pub piece: Piece,
    /// White's even strands, in increasing order, so that neighboring lanes read neighboring cells.
    pub even: Vec<u16>,
    measure: u128,
}

/// Consecutive turns of a necklace.
#[derive(Clone)]
pub struct Stretch {
    pub necklace: Necklace,
    pub weight: u32,
    pub turns: Range<u32>,
    /// Bit t is set unless the spread bound rules turn t out.
    pub live_turns: u32,
}

/// The necklaces of a piece that can hold a solution, with all their turns.
pub fn stretches(piece: &Piece) -> Vec<Stretch> {
    let stretch = |necklace: Necklace| {
        let live = (0..necklace.turns).filter(|&turn| necklace.may_have_solutions(turn));
        let live_turns = live.fold(0, |all, turn| all | 1 << turn);
        let is_feasible = live_turns != 0 && piece.restriction.pins.can_stand(piece.size, necklace.rows);
        is_feasible.then(|| Stretch { necklace, weight: necklace.weight(), turns: 0..necklace.turns, live_turns })
    };
    piece.necklaces().into_iter().filter_map(stretch).collect()
}

#[derive(Clone)]
pub struct Order {
    pub job: Arc<SharedJob>,
    /// The last is packed first.
    pub stretches: Vec<Stretch>,
    /// White's odd strands.
    pub odd: Vec<u16>,
    /// The piece's pins, and more on the odd columns if a list had to be cut.
    pub pins: Pins,
    /// What one turn with one odd strand adds to the measure of the job.
    row_measure: u64,
}

pub fn orders(feed: &dyn Feed<Piece>) -> impl Iterator<Item = Order> {
    std::iter::from_fn(|| feed.next()).flat_map(|Job { id, piece }| {
        let (stretches, pins) = (stretches(&piece), piece.restriction.pins);
        let mut even = piece.strands(Parity::Even);
        even.sort_unstable();
        let groups = if even.is_empty() || stretches.is_empty() { Vec::new() } else { groups(&piece) };
        if groups.is_empty() {
            feed.finish(id, 0);
        }
        let turns: usize = stretches.iter().map(|stretch| stretch.turns.len()).sum();
        let measure = (turns * groups.iter().flatten().count()) as u128 * u128::from(ROW_MEASURE);
        let job = Arc::new(SharedJob { id, piece, even, measure });
        groups.into_iter().map(move |odd| Order {
            job: Arc::clone(&job),
            stretches: stretches.clone(),
            odd,
            pins,
            row_measure: ROW_MEASURE,
        })
    })
}

impl Order {
    /// What one of its stretches adds to the job.
    pub fn part(&self, stretch: &Stretch) -> JobPart {
        let measure = (stretch.turns.len() * self.odd.len()) as u128 * u128::from(self.row_measure);
        JobPart { job_id: self.job.id, measure, job_measure: self.job.measure }
    }

    /// Cuts an order whose next stretch is too much for an empty batch: by turns, then by odd strands, and then by
    /// the square of one more queen. Each cut makes some searches or lists repeat.
    pub fn split(mut self) -> Vec<Self> {
        let stretch = self.stretches.pop().expect("an order has a stretch");
        let Range { start, end } = stretch.turns;
        if stretch.turns.len() > 1 {
            let middle = start.midpoint(end);
            self.stretches.extend([middle..end, start..middle].map(|turns| Stretch { turns, ..stretch.clone() }));
            return vec![self];
        }
        let rows = Color::BOTH.map(|color| stretch.necklace.quarter(start, color, Parity::Odd).rows);
        let one_turn = Self { stretches: vec![stretch], ..self.clone() };
        let mut parts: Vec<Self> = match self.odd[..] {
            [strand] => {
                let cuts = cut_by_a_pin(self.job.piece.size, rows, unpack(strand, Parity::Odd), self.pins);
                let row_measure = self.row_measure / cuts.len() as u64;
                cuts.into_iter().map(|pins| Self { pins, row_measure, ..one_turn.clone() }).collect()
            }
            _ => {
                let halves = self.odd.chunks(self.odd.len().div_ceil(2));
                halves.map(|odd| Self { odd: odd.to_vec(), ..one_turn.clone() }).collect()
            }
        };
        parts.extend((!self.stretches.is_empty()).then_some(self));
        parts
    }
}
