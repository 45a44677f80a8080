//! Pieces of work: units, single row sets, and parts of row sets.

use std::fmt;

use super::axis::Axis;
use super::lines::{Parity, Pattern, white_count};
use super::row_set::RowSet;
use crate::board::Size;
use crate::error::{Error, Result};

/// The solutions whose white rows match a pattern, in one class, under a restriction.
/// Its subtotal counts each of them [`RowSet::weight`] times.
///
/// Its text is `ROWS/K`, then `/COLUMNS` and `/ROW:COL,...` if it is restricted. A pattern has a
/// letter for each line from 0 on: `w` for white, `b` for black and `x` for either.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub(super) size: Size,
    pub(super) rows: Pattern,
    /// The class k of all its row sets.
    pub(super) odd_count: u32,
    pub(super) restriction: Restriction,
}

/// What cuts a row set into parts. Units have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Restriction {
    /// The white columns. [`Piece::axis`] applies it.
    pub columns: Pattern,
    pub pins: Pins,
}

/// Queens that are placed in advance: a column, or none, for each row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pins([Option<u8>; Size::MAX as usize]);

impl Piece {
    pub(super) fn new(size: Size, rows: Pattern, odd_count: u32) -> Self {
        Self { size, rows, odd_count, restriction: Restriction { columns: Pattern::any(size), pins: Pins::default() } }
    }

    /// The same restriction on one row set.
    pub(super) fn only(&self, row_set: RowSet) -> Self {
        Self { rows: Pattern::exactly(row_set.rows()), ..self.clone() }
    }

    /// Row sets with the same even rows come together.
    pub(super) fn row_sets(&self) -> impl Iterator<Item = RowSet> + use<> {
        let Self { size, rows, odd_count, .. } = *self;
        let choices = move |parity: Parity| rows.choices(parity.lines(size), white_count(size, odd_count, parity));
        choices(Parity::Even)
            .flat_map(move |even| choices(Parity::Odd).filter_map(move |odd| RowSet::new(size, even | odd)))
    }

    /// How many sets of its class match the row pattern, be they the smallest of their orbits or not.
    pub(super) fn row_choices(&self) -> u64 {
        let count = |parity| white_count(self.size, self.odd_count, parity);
        Parity::BOTH.iter().map(|&parity| self.rows.choice_count(parity.lines(self.size), count(parity))).product()
    }

    /// The column sets of one parity that the restriction leaves.
    pub(super) fn axis(&self, parity: Parity) -> Axis {
        let pinned = self.restriction.pins.squares();
        let columns = pinned.fold(self.restriction.columns, |columns, (row, column)| {
            columns.decide(1 << column, u32::from((row + column).is_multiple_of(2)) << column)
        });
        Axis::new(self.size, self.odd_count, parity, columns)
    }

    pub(super) fn parse(size: Size, text: &str) -> Result<Self> {
        Self::parse_fields(size, text).ok_or_else(|| {
            Error::Input(format!(
                "'{text}' is not a color-split piece of N = {size}: expected ROWS/K[/COLUMNS[/ROW:COL,...]], \
                 where ROWS and COLUMNS have {size} letters w, b or x"
            ))
        })
    }

    fn parse_fields(size: Size, text: &str) -> Option<Self> {
        let mut fields = text.split('/');
        let rows = parse_pattern(size, fields.next()?)?;
        let odd_count = fields.next()?.parse().ok().filter(|&count| count <= size.get() / 2)?;
        let mut piece = Self::new(size, rows, odd_count);
        if let Some(columns) = fields.next() {
            piece.restriction.columns = parse_pattern(size, columns)?;
        }
        for square in fields.next().into_iter().flat_map(|squares| squares.split(',')) {
            let line = |text: &str| text.parse().ok().filter(|&line| line < size.get());
            let (row, column) = square.split_once(':')?;
            let pins = &mut piece.restriction.pins;
            *pins = pins.with(line(row).filter(|&row| pins.column(row).is_none())?, line(column)?);
        }
        fields.next().is_none().then_some(piece)
    }
}

fn parse_pattern(size: Size, text: &str) -> Option<Pattern> {
    let lines = |letter| text.bytes().rev().fold(0, |set: u32, byte| set << 1 | u32::from(byte == letter));
    (text.len() == size.get() as usize && text.bytes().all(|byte| b"wbx".contains(&byte)))
        .then(|| Pattern { white: lines(b'w'), open: lines(b'x') })
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letters = |pattern: Pattern| -> String {
            let letter = |line: u32| match (pattern.open >> line & 1, pattern.white >> line & 1) {
                (1, _) => 'x',
                (_, 1) => 'w',
                _ => 'b',
            };
            (0..self.size.get()).map(letter).collect()
        };
        write!(f, "{}/{}", letters(self.rows), self.odd_count)?;
        if *self != Self::new(self.size, self.rows, self.odd_count) {
            write!(f, "/{}", letters(self.restriction.columns))?;
        }
        for (index, (row, column)) in self.restriction.pins.squares().enumerate() {
            write!(f, "{}{row}:{column}", if index == 0 { '/' } else { ',' })?;
        }
        Ok(())
    }
}

impl Pins {
    pub fn with(mut self, row: u32, column: u32) -> Self {
        self.0[row as usize] = Some(column as u8);
        self
    }

    pub fn column(&self, row: u32) -> Option<u32> {
        self.0[row as usize].map(u32::from)
    }

    /// As (row, column).
    pub fn squares(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..Size::MAX).filter_map(|row| Some((row, self.column(row)?)))
    }

    /// The columns where the queen of a row may stand: unattacked, and on its own pin if it has one.
    pub fn allowed(&self, size: Size, row: u32) -> u32 {
        let own = self.column(row).map_or(size.all_lines(), |column| 1 << column);
        self.squares().filter(|&(other, _)| other != row).fold(own, |allowed, (other, column)| {
            let (bit, distance) = (1u32 << column, other.abs_diff(row));
            allowed & !(bit | bit << distance | bit >> distance)
        })
    }
}
