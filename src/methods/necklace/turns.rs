//! A necklace and its turns.
//!
//! Repeat a row set down an endless chequered strip that is N columns wide. Turn t is the board made of the
//! strip's rows t to t + N - 1, in the strip's colors. At the next turn one row has left at the top, and one of the
//! same color has entered at the bottom. The other color's queens have the same squares as before.

use super::bracelets::Bracelets;
use crate::board::Size;
use crate::methods::bulk::{Color, Parity, Quarter, Ring, pack, spread};

/// Some turns of a row set. With all of its turns, it stands for its whole orbit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Necklace {
    pub size: Size,
    /// The white rows at turn 0: as many even ones as odd ones, and at most half of the board.
    pub rows: u32,
    pub turns: u32,
}

impl Necklace {
    /// With every turn that gives another row set.
    pub fn whole(size: Size, rows: u32) -> Self {
        Self { size, rows, turns: Ring { len: size.get() }.period(rows) }
    }

    /// The necklace of `turns` turns that starts at this one's turn `first`. If that is odd, its columns are
    /// this one's in a mirror.
    pub fn part(self, first: u32, turns: u32) -> Self {
        Self { rows: self.ring().rotate(self.rows, first), turns, ..self }
    }

    /// How many of its odd rows are white.
    pub fn class(self) -> u32 {
        self.rows.count_ones() / 2
    }

    /// The lower rank of its two strands.
    pub fn rank(self) -> usize {
        let bracelets = Bracelets::of(self.size, self.class());
        let [even, odd] = Parity::BOTH.map(|parity| bracelets.rank(pack(self.rows, parity)));
        even.min(odd)
    }

    /// How many row sets each turn stands for: 4, but 2 or 1 if reversal or complement only rotate the necklace.
    pub fn weight(self) -> u32 {
        self.ring().orbit(self.rows).len() as u32 / self.ring().period(self.rows)
    }

    /// The color whose table changes after the turn with this number.
    pub fn color_of_row(self, row: u32) -> Color {
        if self.ring().rotate(self.rows, row) & 1 == 1 { Color::White } else { Color::Black }
    }

    /// The rows of one color, numbered from the top of a turn's board.
    pub fn rows_at(self, turn: u32, color: Color) -> u32 {
        color.lines(self.size, self.ring().rotate(self.rows, turn))
    }

    pub fn quarter(self, turn: u32, color: Color, columns: Parity) -> Quarter {
        Quarter::at_turn(self.size, self.rows, turn, color, columns)
    }

    /// False only if every term of the turn is 0.
    pub fn may_have_solutions(self, turn: u32) -> bool {
        spread::may_have_solutions(self.size, self.rows_at(turn, Color::White))
    }

    fn ring(self) -> Ring {
        Ring { len: self.size.get() }
    }
}
