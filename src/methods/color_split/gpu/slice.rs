//! Row sets that are searched together so that they share their lists, and slices of their tables.

use std::ops::Range;
use std::sync::Arc;

use super::variant::{Variant, phases};
use crate::board::Size;
use crate::methods::bulk::gpu::batch::{ROW_MEASURE, cut_by_a_pin};
use crate::methods::bulk::lines::Parity;
use crate::methods::bulk::quarter::Color;
use crate::methods::bulk::restriction::Pins;
use crate::methods::color_split::axis::{Axis, Reach};
use crate::methods::color_split::piece::Piece;
use crate::methods::color_split::row_set::RowSet;
use crate::seam::JobId;

/// What all row sets of one class under one restriction have in common.
pub struct Class {
    pub size: Size,
    pub pins: Pins,
    /// A table has a row for each set of the odd axis, and a cell for each set of the even one.
    pub odd: Axis,
    pub even: Axis,
    /// The color and the kernel of each phase.
    pub colors: [Color; 2],
    pub variants: [Variant; 2],
    piece: Piece,
}

impl Class {
    pub fn of(piece: &Piece) -> Self {
        let (size, pins) = (piece.size, piece.restriction.pins);
        let (colors, variants) = phases(piece);
        let (odd, even) = (piece.axis(Parity::Odd), piece.axis(Parity::Even));
        Self { size, pins, odd, even, colors, variants, piece: piece.clone() }
    }

    pub fn holds(&self, piece: &Piece) -> bool {
        (self.piece.odd_count, self.piece.restriction) == (piece.odd_count, piece.restriction)
    }
}

/// The row sets of a piece, without those that the spread bound or its pinned queens rule out.
pub fn feasible_row_sets(piece: &Piece) -> impl Iterator<Item = RowSet> + use<> {
    let (size, pins) = (piece.size, piece.restriction.pins);
    piece.row_sets().filter(move |row_set| row_set.may_have_solutions() && pins.can_stand(size, row_set.rows()))
}

/// The measure of a job with this many row sets.
pub fn job_measure(class: &Class, row_sets: usize) -> u128 {
    row_sets as u128 * class.odd.sets().len() as u128 * u128::from(ROW_MEASURE)
}

/// A row set, and the job that it belongs to.
#[derive(Clone, Copy)]
pub struct Member {
    pub row_set: RowSet,
    /// How far its rectangle reaches on the odd axis. Sets from `reach.len` on have weight 0, and get no table row.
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
    /// Places on the odd axis.
    pub odd_sets: Range<usize>,
    /// The class's pins, and more on the odd columns if a list had to be cut.
    pub pins: Pins,
    /// What one row set with one set of odd columns adds to the measure of its job.
    pub row_measure: u64,
}

impl Slice {
    pub fn whole(class: Arc<Class>, members: Vec<Member>) -> Self {
        Self { odd_sets: 0..class.odd.sets().len(), pins: class.pins, row_measure: ROW_MEASURE, class, members }
    }

    /// Takes off the first odd sets: as many as need at most `rows` table rows, and at least one.
    pub fn take_front(&mut self, rows: usize) -> Self {
        let Range { start, end } = self.odd_sets;
        let rows_before = |stop: usize| -> usize {
            self.members.iter().map(|member| member.reach.len.min(stop).saturating_sub(start)).sum()
        };
        let stops: Vec<usize> = (start + 2..=end).collect();
        self.odd_sets.start = start + 1 + stops.partition_point(|&stop| rows_before(stop) <= rows);
        Self { odd_sets: start..self.odd_sets.start, ..self.clone() }
    }

    /// Cuts a slice whose first odd set is too much for an empty batch: by row sets, then by odd sets, and
    /// then by the square of one more queen.
    pub fn split(&self) -> Vec<Self> {
        if self.members.len() > 1 {
            let halves = self.members.chunks(self.members.len().div_ceil(2));
            return halves.map(|members| Self { members: members.to_vec(), ..self.clone() }).collect();
        }
        let Range { start, end } = self.odd_sets;
        if self.odd_sets.len() > 1 {
            return [start..start + 1, start + 1..end].map(|odd_sets| Self { odd_sets, ..self.clone() }).into();
        }
        let rows = Color::BOTH.map(|color| self.members[0].row_set.quarter(color, Parity::Odd).rows);
        let parts = cut_by_a_pin(self.class.size, rows, self.class.odd.sets()[start], self.pins);
        let row_measure = self.row_measure / parts.len() as u64;
        parts.into_iter().map(|pins| Self { pins, row_measure, ..self.clone() }).collect()
    }
}
