//! Row sets that are searched together so that they share their lists, and slices of their tables.

use std::ops::Range;
use std::sync::Arc;

use super::search::{Phase, Search, even_columns};
use crate::board::Size;
use crate::methods::bulk::lines::{Parity, members, white_count};
use crate::methods::bulk::quarter::Color;
use crate::methods::bulk::restriction::Pins;
use crate::methods::color_split::axis::{Axis, Reach};
use crate::methods::color_split::piece::Piece;
use crate::methods::color_split::row_set::RowSet;
use crate::seam::JobId;

/// What one table row adds to its job's [`Member::job_measure`]. It is 16!, so that it divides
/// evenly however often [`Slice::split`] cuts the row.
const ROW_MEASURE: u64 = 20_922_789_888_000;

/// What all row sets of one class under one restriction have in common.
pub struct Class {
    pub size: Size,
    pub pins: Pins,
    /// A table has a row for each set of the odd axis, and a cell for each set of the even one.
    pub odd: Axis,
    pub even: Axis,
    /// The color and the kernel of each [`Phase`].
    pub colors: [Color; 2],
    pub searches: [Search; 2],
    piece: Piece,
}

impl Class {
    pub fn of(piece: &Piece) -> Self {
        let (size, pins) = (piece.size, piece.restriction.pins);
        let depth = |color: Color| {
            let white = white_count(size, piece.odd_count, Parity::Even);
            let queens = if color == Color::White { white } else { even_columns(size) - white };
            queens.saturating_sub(even_pins(&pins, color).count() as u32)
        };
        // The color with more queens has fewer placements, and an atomic add costs more than a load.
        let colors = if depth(Color::White) > depth(Color::Black) { Color::BOTH } else { [Color::Black, Color::White] };
        let searches = Phase::BOTH.map(|phase| Search { phase, depth: depth(colors[phase as usize]) });
        let (odd, even) = (piece.axis(Parity::Odd), piece.axis(Parity::Even));
        Self { size, pins, odd, even, colors, searches, piece: piece.clone() }
    }

    pub fn holds(&self, piece: &Piece) -> bool {
        (self.piece.odd_count, self.piece.restriction) == (piece.odd_count, piece.restriction)
    }
}

/// One color's pinned queens on the even columns, as (row, file).
pub fn even_pins(pins: &Pins, color: Color) -> impl Iterator<Item = (u32, u32)> {
    let is_its_own = move |&(row, column): &(u32, u32)| column.is_multiple_of(2) && row % 2 == color as u32;
    pins.squares().filter(is_its_own).map(|(row, column)| (row, column / 2))
}

/// The row sets of a piece, without those in which its pinned queens cannot stand.
pub fn feasible_row_sets(piece: &Piece) -> impl Iterator<Item = RowSet> + use<> {
    let pins = piece.restriction.pins;
    let at_peace = pins.squares().all(|(row, _)| pins.allowed(piece.size, row) != 0);
    let (rows, white) = pins.squares().fold((0, 0), |(rows, white), (row, column)| {
        (rows | 1 << row, white | u32::from((row + column).is_multiple_of(2)) << row)
    });
    piece.row_sets().filter(move |row_set| at_peace && row_set.rows() & rows == white)
}

/// The measure of a job with this many row sets.
pub fn job_measure(class: &Class, row_sets: usize) -> u128 {
    row_sets as u128 * class.odd.sets().len() as u128 * u128::from(ROW_MEASURE)
}

/// A row set, and the job that it belongs to.
#[derive(Clone, Copy)]
pub struct Member {
    pub row_set: RowSet,
    /// The table rows before this one have cells of non-zero weight.
    pub reach: Reach,
    pub job_id: JobId,
    /// The job is done when the measures of its finished table rows add up to exactly this.
    pub job_measure: u128,
}

impl Member {
    pub fn new(class: &Class, row_set: RowSet, job_id: JobId, job_measure: u128) -> Self {
        let has_cells = class.even.reach(row_set).len > 0;
        let reach = if has_cells { class.odd.reach(row_set) } else { Reach { inner: 0, len: 0 } };
        Self { row_set, reach, job_id, job_measure }
    }
}

/// A stretch of the odd axis in the tables of some row sets.
#[derive(Clone)]
pub struct Slice {
    pub class: Arc<Class>,
    /// Those of one job come together.
    pub members: Vec<Member>,
    pub lists: Range<usize>,
    /// The class's pins, and more on the odd columns if a list had to be cut.
    pub pins: Pins,
    pub row_measure: u64,
}

impl Slice {
    pub fn whole(class: Arc<Class>, members: Vec<Member>) -> Self {
        Self { lists: 0..class.odd.sets().len(), pins: class.pins, row_measure: ROW_MEASURE, class, members }
    }

    /// Takes off the first lists: as many as need at most `rows` table rows, and at least one.
    pub fn take_front(&mut self, rows: usize) -> Self {
        let Range { start, end } = self.lists;
        let rows_before = |stop: usize| -> usize {
            self.members.iter().map(|member| member.reach.len.min(stop).saturating_sub(start)).sum()
        };
        let stops: Vec<usize> = (start + 2..=end).collect();
        self.lists.start = start + 1 + stops.partition_point(|&stop| rows_before(stop) <= rows);
        Self { lists: start..self.lists.start, ..self.clone() }
    }

    /// Cuts a slice whose first list is too much for an empty batch: by row sets, then by lists, and
    /// then by the square of one more queen.
    pub fn split(&self) -> Vec<Self> {
        if self.members.len() > 1 {
            let halves = self.members.chunks(self.members.len().div_ceil(2));
            return halves.map(|members| Self { members: members.to_vec(), ..self.clone() }).collect();
        }
        let Range { start, end } = self.lists;
        if self.lists.len() > 1 {
            return [start..start + 1, start + 1..end].map(|lists| Self { lists, ..self.clone() }).into();
        }
        let size = self.class.size;
        let free_rows = |color: Color| -> Vec<u32> {
            let rows = self.members[0].row_set.quarter(color, Parity::Odd).row_order();
            rows.into_iter().filter(|&row| self.pins.column(row).is_none()).collect()
        };
        let color =
            if free_rows(Color::White).len() > free_rows(Color::Black).len() { Color::White } else { Color::Black };
        let row = *free_rows(color).first().expect("a batch has room for one placement of each color");
        let pinned: u32 = self.pins.squares().map(|(_, column)| 1 << column).sum();
        let columns = color.lines(size, self.class.odd.sets()[start]) & Parity::Odd.lines(size) & !pinned;
        let row_measure = self.row_measure / u64::from(columns.count_ones());
        members(columns).map(|column| Self { pins: self.pins.with(row, column), row_measure, ..self.clone() }).collect()
    }
}
