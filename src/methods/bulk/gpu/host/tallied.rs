//! All that the engine needs to know of a method.

use std::ops::Range;

use crate::board::Size;
use crate::methods::bulk::{Color, Parity, Pins, Ring};

/// A piece whose subtotal is a sum over turns and cells, of a weight times white's count times black's.
///
/// A *strand* is white's columns of one parity, with bit f for file f. A cell has an even and an odd one.
pub trait Tallied: Send + Sync + 'static {
    fn size(&self) -> Size;

    /// It has pins only if no stretch has a second turn.
    fn pins(&self) -> Pins;

    /// How many of the odd columns are white.
    fn class(&self) -> u32;

    /// Those that can hold a solution.
    fn stretches(&self) -> Vec<Stretch>;

    /// Those that any cell of non-zero weight has.
    fn strands(&self, parity: Parity) -> Vec<u16>;

    /// The weight, 0 to 8, of the cell of each even strand.
    fn weights(&self, stretch: &Stretch, odd: u16, even: &[u16]) -> Vec<u32>;

    /// A name for those weights, which is quick to find: within a piece, equal names mean equal weights.
    /// `None` means that they are all 0.
    fn weighting(&self, stretch: &Stretch, odd: u16) -> Option<u64>;
}

/// Consecutive turns of a row set: see `necklace/turns.rs`. Color split has only turn 0, which is the board itself.
#[derive(Clone, Debug)]
pub struct Stretch {
    /// The white rows at turn 0.
    pub rows: u32,
    pub turns: Range<u32>,
    /// Bit t is set unless the spread bound rules turn t out.
    pub live_turns: u32,
    /// How many row sets each turn stands for.
    pub images: u32,
}

impl Stretch {
    /// Bit t is set if white's table changes after the stretch's turn number t, and clear if black's does.
    pub fn white_moves(&self, size: Size) -> u32 {
        Ring { len: size.get() }.rotate(self.rows, self.turns.start)
    }

    /// For each table that a color has: a turn that uses it and can hold solutions, if there is one.
    pub fn tables(&self, size: Size, color: Color) -> Vec<Option<u32>> {
        // Once all its rows have moved, a color is back at its first table, N rows further down.
        let own_moves = color.lines(size, self.white_moves(size));
        let period = own_moves.count_ones().max(1) as usize;
        let (mut tables, mut moves) = (Vec::new(), 0);
        for (number, turn) in self.turns.clone().enumerate() {
            tables.resize(tables.len().max(moves % period + 1), None);
            if self.live_turns >> turn & 1 == 1 {
                tables[moves % period].get_or_insert(turn);
            }
            moves += (own_moves >> number & 1) as usize;
        }
        tables
    }
}
