//! Cuts jobs into orders: all stretches of a job with one group of odd strands, which share their lists.

use std::ops::Range;
use std::sync::Arc;

use super::batch::JobPart;
use super::homes::{Wanted, groups};
use super::tallied::{Stretch, Tallied};
use super::variant::Search;
use crate::board::members;
use crate::methods::bulk::{Color, Parity, Pins, Quarter, unpack};
use crate::seam::{Feed, Job, JobId};

/// The measure of one turn with one odd strand. It is 16!, so that it divides evenly however often a pin cuts that.
const ROW_MEASURE: u64 = 20_922_789_888_000;

/// What all orders of one job have in common.
pub struct SharedJob {
    pub id: JobId,
    pub piece: Box<dyn Tallied>,
    /// In increasing order, so that neighboring lanes read neighboring cells.
    pub even: Vec<u16>,
    /// By color.
    pub wanted: [Wanted; 2],
    pub searches: [Search; 2],
    /// By color, and then by the number of forced queens: [`Search::steps`].
    pub steps: [[f64; 3]; 2],
    measure: u128,
}

#[derive(Clone)]
pub struct Order {
    pub job: Arc<SharedJob>,
    /// The last is packed first.
    pub stretches: Vec<Stretch>,
    pub odd: Vec<u16>,
    /// The piece's pins, and more on the odd columns if a list had to be cut.
    pub pins: Pins,
    /// What one turn with one odd strand adds to the measure of the job.
    row_measure: u64,
}

/// It finishes a job that needs no search by itself.
pub fn orders<P: Tallied>(feed: &dyn Feed<P>) -> impl Iterator<Item = Order> {
    std::iter::from_fn(|| feed.next()).flat_map(|Job { id, piece }| {
        let mut orders = orders_of(id, Box::new(piece)).peekable();
        if orders.peek().is_none() {
            feed.finish(id, 0);
        }
        orders
    })
}

fn orders_of(id: JobId, piece: Box<dyn Tallied>) -> impl Iterator<Item = Order> {
    let (size, pins, stretches) = (piece.size(), piece.pins(), piece.stretches());
    let mut even = if stretches.is_empty() { Vec::new() } else { piece.strands(Parity::Even) };
    even.sort_unstable();
    let odd = if even.is_empty() { Vec::new() } else { piece.strands(Parity::Odd) };
    let turns: usize = stretches.iter().map(|stretch| stretch.turns.len()).sum();
    let measure = (turns * odd.len()) as u128 * u128::from(ROW_MEASURE);
    let searches = Color::BOTH.map(|color| Search::new(&*piece, color));
    let wanted = Color::BOTH.map(|color| Wanted::new(size, color, searches[color as usize].has_edge_rows, &even));
    let steps = searches.map(|search| [0, 1, 2].map(|forced| search.steps(forced)));
    let job = Arc::new(SharedJob { id, piece, even, wanted, searches, steps, measure });
    let order =
        move |odd| Order { job: Arc::clone(&job), stretches: stretches.clone(), odd, pins, row_measure: ROW_MEASURE };
    groups(size, odd, &pins).into_iter().map(order)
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
        let one_turn = Self { stretches: vec![stretch], ..self.clone() };
        let mut parts: Vec<Self> = if self.odd.len() == 1 {
            one_turn.cut_by_a_pin()
        } else {
            let halves = self.odd.chunks(self.odd.len().div_ceil(2));
            halves.map(|odd| Self { odd: odd.to_vec(), ..one_turn.clone() }).collect()
        };
        parts.extend((!self.stretches.is_empty()).then_some(self));
        parts
    }

    /// For one turn and one odd strand, whose lists are too long. The pin shortens the longer one.
    fn cut_by_a_pin(self) -> Vec<Self> {
        let (size, stretch) = (self.job.piece.size(), &self.stretches[0]);
        let (pinned_rows, pinned_columns) = (self.pins.squares())
            .fold((0u32, 0u32), |(rows, columns), (row, column)| (rows | 1 << row, columns | 1 << column));
        let free_rows = Color::BOTH.map(|color| {
            Quarter::at_turn(size, stretch.rows, stretch.turns.start, color, Parity::Odd).rows & !pinned_rows
        });
        let color = if free_rows[0].count_ones() > free_rows[1].count_ones() { Color::White } else { Color::Black };
        let free_rows = size.center_first(free_rows[color as usize]);
        let row = *free_rows.first().expect("a batch has room for one placement of each color");
        let columns = color.lines(size, unpack(self.odd[0], Parity::Odd)) & Parity::Odd.lines(size) & !pinned_columns;
        let row_measure = self.row_measure / u64::from(columns.count_ones());
        members(columns).map(|column| Self { pins: self.pins.with(row, column), row_measure, ..self.clone() }).collect()
    }
}
