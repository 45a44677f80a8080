//! Orders a piece's work so that each family is built once, or as few times as the memory allows.
//!
//! A row set's four families each depend on only its even or only its odd rows. So g by g row sets need just 4 g
//! families, and they are taken together. Their sliced families stay while the odd column sets pass by in batches.

use std::ops::Range;
use std::sync::Arc;

use crate::methods::bulk::cpu::{Agenda, Budget, FamilyId, FamilyKey, Form, Lists, Stage};
use crate::methods::bulk::{Color, Parity, Restriction, pack, white_count};
use crate::methods::color_split::axis::{Axis, Reach};
use crate::methods::color_split::piece::Piece;
use crate::methods::color_split::row_set::RowSet;

/// The most odd column sets that are joined at once.
pub const BATCH: usize = 256;
/// The side g of a group. Cutting the even axis slows the join, but below the least it costs less than building more
/// often would. Above the most, building is too rare to matter.
const GROUP_SIDES: Range<usize> = 4..16;

/// The cells of a row set's rectangle in one segment of each axis.
pub struct Task {
    pub columns: Arc<Columns>,
    pub row_set: RowSet,
    pub reach: [Reach; 2],
    pub block: [Range<usize>; 2],
    /// By color: the sliced family and the streamed one.
    pub families: [[FamilyId; 2]; 2],
}

/// The axes of a class, and how they are cut to fit in memory.
pub struct Columns {
    pub axes: [Axis; 2],
    pub restriction: Restriction,
    odd_count: u32,
    group_side: usize,
    /// By axis, and then by segment.
    segments: [Vec<Segment>; 2],
    batches_per_stage: usize,
}

/// A part of an axis that has families of its own.
struct Segment {
    span: Range<usize>,
    /// For each color, the lists of the whole span, of its first quarter, of the first quarter of that, and so on.
    /// A row set takes the shortest that it can, and with so few to choose from, row sets still share them.
    prefixes: Vec<[Lists; 2]>,
}

impl Columns {
    pub fn new(piece: &Piece, budget: Budget) -> Self {
        let size = piece.size;
        let axes = Parity::BOTH.map(|parity| piece.axis(parity));
        // One list of each color.
        let [sliced, streamed] =
            [(Form::ANY_SLICED, Parity::Even), (Form::Streamed, Parity::Odd)].map(|(form, parity)| {
                let white = white_count(size, piece.odd_count, parity);
                let black = parity.lines(size).count_ones() - white;
                form.list_bytes(size, white) + form.list_bytes(size, black)
            });
        // The shorter prefixes add up to a third.
        let [sliced_lists, streamed_lists] =
            [budget.sliced_bytes() / sliced, budget.streamed_bytes() / streamed].map(|lists| (lists / 4 * 3).max(1));
        let group_side = (sliced_lists / axes[0].sets().len().max(1)).clamp(GROUP_SIDES.start, GROUP_SIDES.end);
        let group_side = group_side.min(sliced_lists).min(streamed_lists);
        let batch = (streamed_lists / group_side).min(budget.stream_bytes / streamed).clamp(1, BATCH);
        let segments = [(Parity::Even, sliced_lists / group_side), (Parity::Odd, batch)].map(|(parity, most)| {
            let sets = axes[parity as usize].sets();
            let segment = |start: usize| {
                let span = start..sets.len().min(start.saturating_add(most));
                let lens = std::iter::successors(Some(span.len()), |len| Some(len / 4).filter(|&len| len > 0));
                let lists = |len: usize, color: Color| {
                    sets[start..][..len].iter().map(|&set| u32::from(pack(color.lines(size, set), parity))).collect()
                };
                Segment { span, prefixes: lens.map(|len| Color::BOTH.map(|color| lists(len, color))).collect() }
            };
            (0..sets.len()).step_by(most).map(segment).collect()
        });
        let batches_per_stage = (streamed_lists / group_side / batch).max(1);
        Self {
            axes,
            restriction: piece.restriction,
            odd_count: piece.odd_count,
            group_side,
            segments,
            batches_per_stage,
        }
    }

    pub fn are_of(&self, piece: &Piece) -> bool {
        (self.restriction, self.odd_count) == (piece.restriction, piece.odd_count)
    }

    /// How many segments of each axis a rectangle reaches into.
    fn segments_within(&self, reach: [Reach; 2]) -> [usize; 2] {
        [0, 1].map(|axis| self.segments[axis].partition_point(|segment| segment.span.start < reach[axis].len))
    }
}

pub fn plan(piece: &Piece, columns: Arc<Columns>) -> Agenda<Task> {
    let row_sets = piece.row_sets().filter(|row_set| row_set.may_have_solutions());
    let row_sets: Vec<_> =
        row_sets.map(|row_set| (row_set, columns.axes.each_ref().map(|axis| axis.reach(row_set)))).collect();
    let steps = row_sets.iter().map(|&(_, reach)| columns.segments_within(reach).iter().product::<usize>()).sum();
    let stages = groups(row_sets, columns.group_side).into_iter().flat_map(move |group| {
        let reached = group.iter().map(|&(_, reach)| columns.segments_within(reach));
        let [parts, batches] = reached.fold([0; 2], |[a, b], [parts, batches]| [a.max(parts), b.max(batches)]);
        let (columns, each) = (Arc::clone(&columns), columns.batches_per_stage);
        let starts = (0..parts).flat_map(move |part| (0..batches).step_by(each).map(move |batch| (part, batch)));
        starts.map(move |(part, batch)| stage(&columns, &group, part, batch..batches.min(batch.saturating_add(each))))
    });
    Agenda { stages: Box::new(stages), steps, worth_keeping: usize::MAX }
}

type Group = Vec<(RowSet, [Reach; 2])>;

/// Cuts the row sets into groups that have at most `side` choices of even rows, and as many of odd ones.
fn groups(mut row_sets: Group, side: usize) -> Vec<Group> {
    let half = |row_set: RowSet, parity: Parity| row_set.rows() & parity.lines(row_set.size());
    let choices = Parity::BOTH.map(|parity| {
        let mut halves: Vec<u32> = row_sets.iter().map(|&(row_set, _)| half(row_set, parity)).collect();
        halves.sort_unstable();
        halves.dedup();
        halves
    });
    let place = |&(row_set, _): &(RowSet, _)| {
        Parity::BOTH.map(|parity| {
            let choices = &choices[parity as usize];
            choices.partition_point(|&other| other < half(row_set, parity)) * choices.len().div_ceil(side)
                / choices.len()
        })
    };
    row_sets.sort_by_cached_key(place);
    row_sets.chunk_by(|one, other| place(one) == place(other)).map(<[_]>::to_vec).collect()
}

fn stage(columns: &Arc<Columns>, group: &Group, part: usize, batches: Range<usize>) -> Stage<Task> {
    let mut stage = Stage::default();
    for &(row_set, reach) in group {
        for batch in batches.clone() {
            let segments = [&columns.segments[0][part], &columns.segments[1][batch]];
            let block = [0, 1].map(|axis| segments[axis].span.start..segments[axis].span.end.min(reach[axis].len));
            if block.iter().any(Range::is_empty) {
                continue;
            }
            let families = Color::BOTH.map(|color| {
                let rows = Parity::BOTH.map(|parity| row_set.quarter(color, parity).rows);
                let sliced =
                    Form::Sliced { partner_rows: rows[1].count_ones(), partner_lists: columns.axes[1].sets().len() };
                [(0, sliced), (1, Form::Streamed)].map(|(axis, form)| {
                    let prefixes = segments[axis].prefixes.iter().map(|lists| &lists[color as usize]);
                    let lists =
                        prefixes.rev().find(|lists| lists.len() >= block[axis].len()).expect("the whole span").clone();
                    stage.need(FamilyKey {
                        size: row_set.size(),
                        rows: rows[axis],
                        form,
                        lists,
                        pins: columns.restriction.pins,
                    })
                })
            });
            stage.tasks.push(Task { columns: Arc::clone(columns), row_set, reach, block, families });
        }
    }
    stage
}
