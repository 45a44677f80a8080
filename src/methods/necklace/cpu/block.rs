//! Cuts a piece's cells into blocks whose families and tables fit in memory.

use super::homes::{Homes, shape};
use crate::board::Size;
use crate::methods::bulk::cpu::{Budget, Form};
use crate::methods::bulk::lines::Parity;
use crate::methods::bulk::quarter::Color;
use crate::methods::bulk::restriction::Pins;
use crate::methods::necklace::piece::Piece;
use crate::methods::necklace::ring::Ring;

/// What a thread holds for each cell of a block: three tables of all cells, and one of their homes.
pub const CELL_BYTES: usize = 4 * size_of::<u16>();

/// Their homes are about 256 streamed lists. More gain nothing, and push the table of homes out of the cache.
const MOST_ODD_STRANDS: usize = 600;

/// White's strands in a part of one axis, by rank.
#[derive(Clone)]
pub struct Side {
    pub strands: Vec<u16>,
    /// The first this many have the rank of the necklaces, and so weight 1.
    pub edge: usize,
}

/// The cells that the strands of two sides make.
pub struct Block {
    pub sides: [Side; 2],
    /// By color.
    pub homes: [Homes; 2],
    pub pins: Pins,
}

impl Block {
    pub fn new(size: Size, sides: [Side; 2], pins: Pins) -> Self {
        let ring = Ring { len: size.get() / 2 };
        let homes = Color::BOTH.map(|color| {
            let flipped = if color == Color::White { 0 } else { ring.full() };
            let [xs, ys] = sides
                .each_ref()
                .map(|side| side.strands.iter().map(|&strand| u32::from(strand) ^ flipped).collect::<Vec<_>>());
            Homes::new(ring, &xs, &ys, pins.is_empty())
        });
        Self { sides, homes, pins }
    }
}

/// What the families of a whole tile are expected to take for each even strand, and for each odd one.
pub fn strand_bytes(size: Size, class: u32) -> [usize; 2] {
    let files = size.get() / 2;
    // A strand of m rows has m shapes, and twice as many if it is also the complement's.
    let shapes = |rows: u32| if 2 * class == files { 3 * rows / 2 } else { rows } as usize;
    let bytes = |form: Form, lists: &dyn Fn(f64) -> f64| -> usize {
        let color =
            |rows: u32| (shapes(rows) * form.list_bytes(size, rows)) as f64 * lists(f64::from(rows) / f64::from(files));
        (color(class) + color(files - class)) as usize + 1
    };
    // The extra file adds a list for each strand that has the last one. Streamed rows come in both directions,
    // with less than half of the lists.
    [bytes(Form::ANY_SLICED, &|density| 1.0 + density), bytes(Form::Streamed, &|_| 1.0)]
}

/// The parts of the even axis, and those of the odd one. They are as large as they would be for the whole tile, so
/// that a sample of it runs as it does in a count.
pub fn sides(piece: &Piece, budget: Budget) -> [Vec<Side>; 2] {
    let (size, class) = (piece.size, piece.class());
    let [sliced, streamed] = strand_bytes(size, class);
    let evens = cut(piece, Parity::Even, budget.sliced_bytes() / sliced);
    let height = evens.iter().map(|side| side.strands.len()).max().unwrap_or(1);
    let one_stream = Form::Streamed.list_bytes(size, size.get() / 2 - class).div_ceil(2);
    let limits = [
        budget.streamed_bytes() / streamed,
        budget.stream_bytes / one_stream,
        budget.table_bytes / CELL_BYTES / height,
        MOST_ODD_STRANDS,
    ];
    let odds = cut(piece, Parity::Odd, limits.into_iter().min().expect("there are limits"));
    [evens, odds]
}

/// Parts of about `most` strands or fewer. Cells share homes only within a block, so bracelets are kept whole if
/// they fit, and else at least the shapes of black, which is the more costly color.
fn cut(piece: &Piece, parity: Parity, most: usize) -> Vec<Side> {
    let (ring, bracelets) = (Ring { len: piece.size.get() / 2 }, piece.bracelets());
    let keeps_bracelets = most >= 2 * piece.size.get() as usize;
    let family = |&strand: &u16| {
        (bracelets.rank(strand), if keeps_bracelets { 0 } else { shape(ring, u32::from(strand) ^ ring.full()) })
    };
    let mut strands = piece.strands(parity);
    strands.sort_by_key(family);
    let (parts, rank) = (strands.len().div_ceil(most.max(1)), piece.rank());
    let (mut sides, mut taken) = (Vec::<Side>::new(), 0);
    for kin in strands.chunk_by(|one, other| family(one) == family(other)) {
        if taken * parts >= sides.len() * strands.len() {
            sides.push(Side { strands: Vec::new(), edge: 0 });
        }
        let side = sides.last_mut().expect("the first strands start a side");
        side.strands.extend(kin);
        side.edge += if bracelets.rank(kin[0]) == rank { kin.len() } else { 0 };
        taken += kin.len();
    }
    sides
}
