//! What cuts the work of one row set into parts: a pattern of columns, and pinned queens.

use super::lines::{Pattern, parity_in_row};
use crate::board::{Size, members};

/// What cuts a row set into parts. Units have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Restriction {
    /// The white columns.
    pub columns: Pattern,
    pub pins: Pins,
}

/// Queens that are placed in advance: a column, or none, for each row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pins([Option<u8>; Size::MAX as usize]);

impl Restriction {
    pub fn none(size: Size) -> Self {
        Self { columns: Pattern::any(size), pins: Pins::default() }
    }

    /// The pattern, with the column of each pin decided by its color.
    pub fn white_columns(&self) -> Pattern {
        self.pins.squares().fold(self.columns, |columns, (row, column)| {
            columns.decide(1 << column, u32::from((row + column).is_multiple_of(2)) << column)
        })
    }

    /// Cuts it by the square of one more queen. Empty once every row is pinned.
    pub fn with_one_more_pin(self, size: Size, white_rows: u32) -> Vec<Self> {
        let rows = size.center_first(size.all_lines());
        let Some(row) = rows.into_iter().find(|&row| self.pins.column(row).is_none()) else { return Vec::new() };
        members(self.pins.allowed(size, row) & parity_in_row(white_rows, row).lines(size))
            .map(|column| Self { pins: self.pins.with(row, column), ..self })
            .collect()
    }

    /// The end of a piece's text: `/COLUMNS/ROW:COL,...`, or as little of it as is needed.
    pub fn text(&self, size: Size) -> String {
        let squares: Vec<String> = self.pins.squares().map(|(row, column)| format!("{row}:{column}")).collect();
        match squares[..] {
            [] if self.columns == Pattern::any(size) => String::new(),
            [] => format!("/{}", self.columns.text(size)),
            _ => format!("/{}/{}", self.columns.text(size), squares.join(",")),
        }
    }

    /// Reads [`Restriction::text`] back from the last fields of a piece.
    pub fn parse<'t>(size: Size, mut fields: impl Iterator<Item = &'t str>) -> Option<Self> {
        let columns = fields.next().map_or(Some(Pattern::any(size)), |columns| Pattern::parse(size, columns))?;
        let mut pins = Pins::default();
        for square in fields.next().into_iter().flat_map(|squares| squares.split(',')) {
            let line = |text: &str| text.parse().ok().filter(|&line| line < size.get());
            let (row, column) = square.split_once(':')?;
            pins = pins.with(line(row).filter(|&row| pins.column(row).is_none())?, line(column)?);
        }
        fields.next().is_none().then_some(Self { columns, pins })
    }
}

impl Pins {
    pub fn with(mut self, row: u32, column: u32) -> Self {
        self.0[row as usize] = Some(column as u8);
        self
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn column(&self, row: u32) -> Option<u32> {
        self.0[row as usize].map(u32::from)
    }

    /// As (row, column).
    pub fn squares(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..Size::MAX).filter_map(|row| Some((row, self.column(row)?)))
    }

    pub fn has_one_on_an_even_column(&self) -> bool {
        self.squares().any(|(_, column)| column.is_multiple_of(2))
    }

    /// Whether they leave each other in peace, and each is on the color that these white rows give its row.
    pub fn can_stand(&self, size: Size, white_rows: u32) -> bool {
        self.squares().all(|(row, _)| self.allowed(size, row) & parity_in_row(white_rows, row).lines(size) != 0)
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
