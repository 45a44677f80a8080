//! Pieces of work: units, single row sets, and parts of row sets.

use super::axis::Axis;
use super::row_set::RowSet;
use crate::board::Size;
use crate::error::{Error, Result};
use crate::methods::bulk::{Parity, Pattern, Restriction, reference, white_count};

/// The solutions whose white rows match a pattern, in one class, under a restriction.
/// Its subtotal counts each of them [`RowSet::weight`] times.
///
/// Its text is `ROWS/K`, then `/COLUMNS` and `/ROW:COL,...` if it is restricted. A pattern has a
/// letter for each line from 0 on: `w` for white, `b` for black and `x` for either.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{}/{odd_count}{}", rows.text(*size), restriction.text(*size))]
pub struct Piece {
    pub(super) size: Size,
    pub(super) rows: Pattern,
    /// The class k of all its row sets.
    pub(super) odd_count: u32,
    pub(super) restriction: Restriction,
}

impl Piece {
    pub(super) fn new(size: Size, rows: Pattern, odd_count: u32) -> Self {
        Self { size, rows, odd_count, restriction: Restriction::none(size) }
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
        Axis::new(self.size, self.odd_count, parity, self.restriction.white_columns())
    }

    /// The subtotal by the plain reference, or `None` if `stopped` said so on the way.
    pub(super) fn reference(&self, stopped: &dyn Fn() -> bool) -> Option<u128> {
        let subtotal = |row_set: RowSet| {
            let weight = |columns| row_set.weight(columns);
            reference::subtotal(self.size, row_set.rows(), &self.restriction, weight, stopped)
        };
        self.row_sets().map(subtotal).sum()
    }

    pub(super) fn parse(size: Size, text: &str) -> Result<Self> {
        Self::parse_fields(size, text).ok_or_else(|| {
            Error::input(format!(
                "'{text}' is not a color-split piece of N = {size}: expected ROWS/K[/COLUMNS[/ROW:COL,...]], \
                 where ROWS and COLUMNS have {size} letters w, b or x"
            ))
        })
    }

    fn parse_fields(size: Size, text: &str) -> Option<Self> {
        let mut fields = text.split('/');
        let rows = Pattern::parse(size, fields.next()?)?;
        let odd_count = fields.next()?.parse().ok().filter(|&count| count <= size.get() / 2)?;
        Some(Self { size, rows, odd_count, restriction: Restriction::parse(size, fields)? })
    }
}
