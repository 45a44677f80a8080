//! A batch: table rows that are on the GPU together, with all that their searches read.

use super::lister::Placements;
use super::report::MOST_JOBS;
use super::room::Room;
use crate::board::Size;
use crate::methods::bulk::lines::{Parity, center_first, members};
use crate::methods::bulk::quarter::Color;
use crate::methods::bulk::restriction::Pins;
use crate::seam::JobId;

/// The measure of one row set with one set of odd columns. It is 16!, so that it divides evenly however often
/// [`cut_by_a_pin`] cuts that.
pub const ROW_MEASURE: u64 = 20_922_789_888_000;

/// The part of a job that a batch holds. The job is done when the measures of its finished parts add up to exactly
/// its own, so work that is dropped or repeated cannot pass.
#[derive(Clone, Copy, Debug)]
pub struct JobPart {
    pub job_id: JobId,
    pub measure: u128,
    pub job_measure: u128,
}

/// What a method's own kernels read.
pub trait Work: Default + Send + 'static {
    /// Keeps its memory for the next batch.
    fn clear(&mut self);
}

pub struct Batch<W> {
    pub room: Room,
    /// In the order of their subtotals in the report. A job may have several.
    pub parts: Vec<JobPart>,
    pub table_rows: usize,
    pub placements: Placements,
    pub work: W,
    /// Whether a larger batch would have held more.
    pub is_full: bool,
}

impl<W: Work> Batch<W> {
    pub fn new(room: Room) -> Self {
        let placements = Placements::with_room_for(room.placements);
        Self { room, parts: Vec::new(), table_rows: 0, placements, work: W::default(), is_full: false }
    }

    pub fn clear(&mut self) {
        self.parts.clear();
        self.placements.truncate(0);
        self.work.clear();
        (self.table_rows, self.is_full) = (0, false);
    }

    pub fn can_take_jobs(&self, jobs: usize) -> bool {
        self.parts.len() + jobs <= MOST_JOBS
    }

    /// The place in the report that a part of this job would get.
    pub fn place_of(&self, job_id: JobId) -> u32 {
        (self.parts.len() - usize::from(self.parts.last().is_some_and(|last| last.job_id == job_id))) as u32
    }

    pub fn add_part(&mut self, part: JobPart) {
        let place = self.place_of(part.job_id) as usize;
        match self.parts.get_mut(place) {
            Some(last) => last.measure += part.measure,
            None => self.parts.push(part),
        }
    }
}

/// Cuts the work on one row set and one set of odd columns, whose lists are too long for a batch, by the square of
/// one more queen on those columns. `rows` has each color's rows for them, and `white` is white's columns.
pub fn cut_by_a_pin(size: Size, rows: [u32; 2], white: u32, pins: Pins) -> Vec<Pins> {
    let (pinned_rows, pinned_columns) =
        pins.squares().fold((0u32, 0u32), |(rows, columns), (row, column)| (rows | 1 << row, columns | 1 << column));
    let free_rows = rows.map(|rows| rows & !pinned_rows);
    let color = if free_rows[0].count_ones() > free_rows[1].count_ones() { Color::White } else { Color::Black };
    let free_rows = center_first(size, free_rows[color as usize]);
    let row = *free_rows.first().expect("a batch has room for one placement of each color");
    let columns = color.lines(size, white) & Parity::Odd.lines(size) & !pinned_columns;
    members(columns).map(|column| pins.with(row, column)).collect()
}
