//! The plain reference: backtrack over each color, count by column set, and multiply.
//!
//! It shares the weights and the meaning of a piece with the engines, but none of their search.

use rustc_hash::FxHashMap;

use super::lines::{Parity, complement};
use super::quarter::Color;
use super::restriction::{Pins, Restriction};
use crate::board::{Size, members};

/// The search asks whether to stop once in this many steps.
pub const STEPS_PER_POLL: u64 = 1 << 12;

/// The solutions with these white rows, each counted as often as `weight` says for its white columns.
/// `None` if `stopped` said so on the way.
pub fn subtotal(
    size: Size,
    white_rows: u32,
    restriction: &Restriction,
    weight: impl Fn(u32) -> u32,
    stopped: &dyn Fn() -> bool,
) -> Option<u128> {
    let Restriction { columns, pins } = restriction;
    let white = placements(size, Color::White, white_rows, columns.white | columns.open, pins, stopped)?;
    let black = placements(size, Color::Black, complement(size, white_rows), !columns.white, pins, stopped)?;
    let term = |(&columns, &whites): (&u32, &u64)| {
        let blacks = black.get(&complement(size, columns))?;
        Some(u128::from(weight(columns)) * u128::from(whites) * u128::from(*blacks))
    };
    Some(white.iter().filter_map(term).sum())
}

/// Counts, by column set, the ways to put a queen on this color in each of `rows`, within `columns`.
pub fn placements(
    size: Size,
    color: Color,
    rows: u32,
    columns: u32,
    pins: &Pins,
    stopped: &dyn Fn() -> bool,
) -> Option<FxHashMap<u32, u64>> {
    let choices = |row: u32| {
        let parity = if row % 2 == color as u32 { Parity::Even } else { Parity::Odd };
        (row, columns & parity.lines(size) & pins.allowed(size, row))
    };
    let rows: Vec<_> = size.center_first(rows).into_iter().map(choices).collect();
    let mut backtracker = Backtracker { counts: FxHashMap::default(), steps: 0, stopped };
    backtracker.place(&rows, 0, 0, 0)?;
    Some(backtracker.counts)
}

struct Backtracker<'s> {
    counts: FxHashMap<u32, u64>,
    steps: u64,
    stopped: &'s dyn Fn() -> bool,
}

impl Backtracker<'_> {
    /// Diagonals are numbered column + row and column + 31 - row.
    fn place(&mut self, rows: &[(u32, u32)], columns: u32, rising: u64, falling: u64) -> Option<()> {
        if self.steps.is_multiple_of(STEPS_PER_POLL) && (self.stopped)() {
            return None;
        }
        self.steps += 1;
        let Some((&(row, choices), rest)) = rows.split_first() else {
            *self.counts.entry(columns).or_default() += 1;
            return Some(());
        };
        let attacked = columns | (rising >> row) as u32 | (falling >> (31 - row)) as u32;
        for column in members(choices & !attacked) {
            let (rising, falling) = (rising | 1 << (column + row), falling | 1 << (column + 31 - row));
            self.place(rest, columns | 1 << column, rising, falling)?;
        }
        Some(())
    }
}
