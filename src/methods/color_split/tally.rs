//! The plain reference: backtrack over each color, tally by column set, and multiply.
//!
//! It shares the weights and the meaning of a piece with the engines, but none of their search.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::lines::{Parity, center_first, complement, members};
use super::piece::Piece;
use super::row_set::RowSet;

/// The search asks whether to stop once in this many steps.
pub const STEPS_PER_POLL: u64 = 1 << 12;

/// The subtotal of a piece, or `None` if `stopped` said so on the way.
pub fn subtotal(piece: &Piece, stopped: &dyn Fn() -> bool) -> Option<u128> {
    piece.row_sets().map(|row_set| row_set_subtotal(piece, row_set, stopped)).sum()
}

fn row_set_subtotal(piece: &Piece, row_set: RowSet, stopped: &dyn Fn() -> bool) -> Option<u128> {
    let size = piece.size;
    let columns = piece.restriction.columns;
    let white = tally(piece, row_set.rows(), 0, columns.white | columns.open, stopped)?;
    let black = tally(piece, complement(size, row_set.rows()), 1, !columns.white, stopped)?;
    let term = |(&columns, &whites): (&u32, &u64)| {
        let blacks = black.get(&complement(size, columns)).copied().unwrap_or(0);
        u128::from(row_set.weight(columns)) * u128::from(whites) * u128::from(blacks)
    };
    Some(white.iter().map(term).sum())
}

type Tally = HashMap<u32, u64, BuildHasherDefault<SetHasher>>;

/// Counts, by column set, the placements on `rows` with row + column = `color` modulo 2.
fn tally(piece: &Piece, rows: u32, color: u32, columns: u32, stopped: &dyn Fn() -> bool) -> Option<Tally> {
    let size = piece.size;
    let choices = |row: u32| {
        let parity = if row % 2 == color { Parity::Even } else { Parity::Odd };
        (row, columns & parity.lines(size) & piece.restriction.pins.allowed(size, row))
    };
    let rows: Vec<_> = center_first(size, rows).into_iter().map(choices).collect();
    let mut search = Search { tally: Tally::default(), steps: 0, stopped };
    search.place(&rows, 0, 0, 0)?;
    Some(search.tally)
}

struct Search<'s> {
    tally: Tally,
    steps: u64,
    stopped: &'s dyn Fn() -> bool,
}

impl Search<'_> {
    /// Diagonals are numbered column + row and column + 31 - row.
    fn place(&mut self, rows: &[(u32, u32)], columns: u32, rising: u64, falling: u64) -> Option<()> {
        if self.steps.is_multiple_of(STEPS_PER_POLL) && (self.stopped)() {
            return None;
        }
        self.steps += 1;
        let Some((&(row, choices), rest)) = rows.split_first() else {
            *self.tally.entry(columns).or_default() += 1;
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

/// One multiplication, where the standard hasher would cost more than the search.
#[derive(Default)]
struct SetHasher(u64);

impl Hasher for SetHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u32(byte.into()));
    }

    fn write_u32(&mut self, set: u32) {
        self.0 = (self.0 ^ u64::from(set)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
