//! Quarter boards and their families of placements.
//!
//! Each color falls into two quarters by column parity. The two share no row and no column, so a
//! placement on one fits a placement on the other exactly when their diagonal masks are disjoint.

use std::ops::ControlFlow;

use super::lines::{Parity, complement, pack};
use super::restriction::Pins;
use super::ring::Ring;
use crate::board::{Size, members};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    White = 0,
    Black = 1,
}

impl Color {
    pub const BOTH: [Self; 2] = [Self::White, Self::Black];

    /// This color's share of the lines, given white's.
    pub fn lines(self, size: Size, white: u32) -> u32 {
        match self {
            Self::White => white,
            Self::Black => complement(size, white),
        }
    }

    /// Its pinned queens on the even columns, as (row, file).
    pub fn even_pins(self, pins: &Pins) -> impl Iterator<Item = (u32, u32)> {
        let is_its_own = move |&(row, column): &(u32, u32)| column.is_multiple_of(2) && row % 2 == self as u32;
        pins.squares().filter(is_its_own).map(|(row, column)| (row, column / 2))
    }
}

/// The squares of one color in some rows and in the columns of one parity.
/// Many row sets share it, so it is the key for caching a family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Quarter {
    pub size: Size,
    pub color: Color,
    /// A mask of the board. All have the same parity.
    pub rows: u32,
    pub columns: Parity,
}

/// One queen in each row of a quarter, none attacking another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The union of [`Quarter::diagonals`] over its queens.
    pub diagonals: u64,
    /// Four bits for each row in [`Quarter::row_order`], lowest first: its queen's column / 2.
    pub files: u64,
    /// The index of its column set.
    pub list: u16,
}

impl Quarter {
    pub fn new(size: Size, white_rows: u32, color: Color, columns: Parity) -> Self {
        Self::at_turn(size, white_rows, 0, color, columns)
    }

    /// At a turn of a necklace. Its rows are numbered from the top of the turn's board, but its color is the strip's.
    pub fn at_turn(size: Size, white_rows: u32, turn: u32, color: Color, columns: Parity) -> Self {
        let parity = Parity::BOTH[(turn + color as u32 + columns as u32) as usize % 2];
        let white_rows = Ring { len: size.get() }.rotate(white_rows, turn);
        Self { size, color, rows: color.lines(size, white_rows) & parity.lines(size), columns }
    }

    /// Central rows attack the most, so they prune best when they come first.
    pub fn row_order(self) -> Vec<u32> {
        self.size.center_first(self.rows)
    }

    /// How many columns it has. Its file f is the board's column `2 * f + parity`.
    pub fn files(self) -> u32 {
        self.columns.lines(self.size).count_ones()
    }

    /// The bits of the two diagonals through a row's file 0: (row + column) / 2 and
    /// 32 + (column - row + N - 1) / 2. Each further file adds one to both.
    pub fn diagonal_bits(self, row: u32) -> [u32; 2] {
        let column = self.columns as u32;
        [(row + column) / 2, 32 + (column + self.size.get() - 1 - row) / 2]
    }

    pub fn diagonals(self, row: u32, file: u32) -> u64 {
        let [rising, falling] = self.diagonal_bits(row);
        (1 << rising | 1 << falling) << file
    }

    /// Visits the family: every placement that obeys the pins and whose columns are this color's
    /// share of one of `sets`, a stretch of an axis. Placements that agree on their first rows come
    /// together. `poll` is called every few thousand steps, and may end the search.
    pub fn for_each_placement<B>(
        self,
        sets: &[u32],
        pins: &Pins,
        poll: impl FnMut() -> ControlFlow<B>,
        visit: impl FnMut(Placement),
    ) -> ControlFlow<B> {
        let files = |&set: &u32| u32::from(pack(self.color.lines(self.size, set), self.columns));
        self.search_lists(&sets.iter().map(files).collect::<Vec<_>>(), 4, pins, poll, visit)
    }

    /// The same for lists that are given by their files, with `file_bits` bits for each row in [`Placement::files`].
    /// A list may have the file just beyond the board, where pins have no say.
    pub fn search_lists<B>(
        self,
        lists: &[u32],
        file_bits: usize,
        pins: &Pins,
        poll: impl FnMut() -> ControlFlow<B>,
        visit: impl FnMut(Placement),
    ) -> ControlFlow<B> {
        let subsets = lists.iter().max().map_or(1, |&files| files as usize + 1);
        let (mut indices, mut extensions) = (vec![0; subsets], vec![0; subsets]);
        for (index, &files) in lists.iter().enumerate() {
            debug_assert_eq!(files.count_ones(), self.rows.count_ones());
            indices[files as usize] = index as u16;
            mark_subsets(files, &mut extensions);
        }
        let row = |(index, row): (usize, u32)| Row {
            allowed: u32::from(pack(pins.allowed(self.size, row), self.columns)) | 1 << self.files(),
            diagonal_bits: self.diagonal_bits(row),
            diagonals: self.diagonals(row, 0),
            file_unit: 1u64.unbounded_shl((file_bits * index) as u32),
        };
        let rows: Vec<Row> = self.row_order().into_iter().enumerate().map(row).collect();
        let mut descent = Descent { lists: indices, extensions, calls: 0, poll, visit };
        match rows.split_first() {
            Some((row, rest)) => descent.extend(row, descent.free(row, Partial::default()), rest, Partial::default()),
            None => {
                lists.iter().for_each(|_| descent.finish(Partial::default()));
                ControlFlow::Continue(())
            }
        }
    }
}

/// Notes, for each proper subset of `files`, the files that lead on towards it.
fn mark_subsets(files: u32, extensions: &mut [u32]) {
    for file in members(files) {
        let subset = files & !(1 << file);
        let is_new = extensions[subset as usize] == 0;
        extensions[subset as usize] |= 1 << file;
        if is_new {
            mark_subsets(subset, extensions);
        }
    }
}

struct Row {
    allowed: u32,
    diagonal_bits: [u32; 2],
    diagonals: u64,
    file_unit: u64,
}

#[derive(Clone, Copy, Default)]
struct Partial {
    taken: u32,
    diagonals: u64,
    files: u64,
}

impl Partial {
    fn with(self, row: &Row, file: u32) -> Self {
        Self {
            taken: self.taken | 1 << file,
            diagonals: self.diagonals | row.diagonals << file,
            files: self.files | (row.file_unit * u64::from(file)),
        }
    }
}

/// Goes through all placements, depth first.
struct Descent<P, V> {
    /// By set of files: the index of its list.
    lists: Vec<u16>,
    /// By set of files: those that can be added on the way to a list.
    extensions: Vec<u32>,
    calls: u32,
    poll: P,
    visit: V,
}

impl<B, P: FnMut() -> ControlFlow<B>, V: FnMut(Placement)> Descent<P, V> {
    /// Tries the `free` files of a row. Calls are most of the cost, so dead ends and the last row take none.
    fn extend(&mut self, row: &Row, free: u32, rest: &[Row], partial: Partial) -> ControlFlow<B> {
        self.calls = self.calls.wrapping_add(1);
        if self.calls.is_multiple_of(1024) {
            (self.poll)()?;
        }
        for partial in members(free).map(|file| partial.with(row, file)) {
            match rest {
                [] => self.finish(partial),
                [last] => members(self.free(last, partial)).for_each(|file| self.finish(partial.with(last, file))),
                [next, rest @ ..] => match self.free(next, partial) {
                    0 => {}
                    free => self.extend(next, free, rest, partial)?,
                },
            }
        }
        ControlFlow::Continue(())
    }

    fn free(&self, row: &Row, partial: Partial) -> u32 {
        let attacked = (partial.diagonals >> row.diagonal_bits[0] | partial.diagonals >> row.diagonal_bits[1]) as u32;
        self.extensions[partial.taken as usize] & row.allowed & !attacked
    }

    #[inline(always)]
    fn finish(&mut self, Partial { taken, diagonals, files }: Partial) {
        (self.visit)(Placement { diagonals, files, list: self.lists[taken as usize] });
    }
}
