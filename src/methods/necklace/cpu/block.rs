//! Cuts a piece's cells into blocks whose families and tables fit in memory.

use super::homes::{Homes, shape};
use crate::board::Size;
use crate::methods::bulk::cpu::{Budget, Form, Packing};
use crate::methods::bulk::{Color, Parity, Pins, Ring};
use crate::methods::necklace::piece::Piece;

/// What a thread holds for each cell of a block: three tables of all cells, and one of their homes.
pub const CELL_BYTES: usize = 4 * size_of::<u16>();

/// Their homes are about 256 streamed lists. More gain nothing, and push the table of homes out of the cache.
pub const MOST_ODD_STRANDS: usize = 600;

/// A dense join is about as fast for each cell with this many even strands as with more.
const ENOUGH_DENSE_STRANDS: usize = 1000;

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

/// How a piece is cut to fit in memory.
#[derive(Default)]
pub struct Cuts {
    /// The parts of the even axis, and those of the odd one.
    pub sides: [Vec<Side>; 2],
    /// How many of black's sliced families, one for each shape of its rows, are held at once.
    pub black_shapes: usize,
    /// What all families of the tile are expected to take, for these columns.
    pub tile_bytes: usize,
}

impl Cuts {
    pub fn new(piece: &Piece, budget: Budget) -> Self {
        let (size, files) = (piece.size, piece.size.get() / 2);
        let rows = [piece.class(), files - piece.class()];
        // A strand of m rows has m shapes. With half of the queens on each color, one strand has its complement's too.
        let shapes = [rows[0], if rows[0] == rows[1] { 2 * rows[1] } else { rows[1] }].map(|shapes| shapes as usize);
        // For one shape and one strand of columns. The extra file adds a sliced list for each strand that has the last one.
        let [white, black] =
            rows.map(|rows| Form::ANY_SLICED.list_bytes(size, rows) * (files + rows) as usize / files as usize);
        // Streamed rows come in both directions, with less than half of the lists.
        let streams = rows.map(|rows| Form::Streamed.list_bytes(size, rows));
        let streamed = shapes[0] * streams[0] + shapes[1] * streams[1];
        let sliced = |black_shapes: usize| shapes[0] * white + black_shapes * black;

        // Holding fewer black shapes costs a white table more for each. Cutting the even axis costs a dense join
        // little, but a sparse one much, since its clusters then share fewer queens.
        let strands = Parity::BOTH.map(|parity| piece.strands(parity));
        let lens = strands.each_ref().map(Vec::len);
        let is_sparse = Packing::for_queens(size, 2 * rows[1]) == Packing::Sparse;
        let wanted = if is_sparse { lens[0] } else { lens[0].min(ENOUGH_DENSE_STRANDS) };
        let black_shapes = (1..=shapes[1])
            .rfind(|&shapes| sliced(shapes).saturating_mul(wanted) <= budget.sliced_bytes())
            .unwrap_or(1);

        let [evens, odds] = strands;
        let evens = cut(piece, evens, budget.sliced_bytes() / sliced(black_shapes));
        let height = evens.iter().map(|side| side.strands.len()).max().unwrap_or(1);
        let for_streams = (budget.streamed_bytes() / streamed).min(2 * budget.stream_bytes / streams[1]);
        let odds = cut(piece, odds, for_streams.min(budget.table_bytes / CELL_BYTES / height).min(MOST_ODD_STRANDS));
        let tile_bytes = sliced(shapes[1]).saturating_mul(lens[0]).saturating_add(streamed.saturating_mul(lens[1]));
        Self { sides: [evens, odds], black_shapes, tile_bytes }
    }
}

/// Parts of about `most` strands or fewer. Cells share homes only within a block, so bracelets are kept whole if
/// they fit, and else at least the shapes of black, which is the more costly color.
fn cut(piece: &Piece, mut strands: Vec<u16>, most: usize) -> Vec<Side> {
    let (ring, bracelets) = (Ring { len: piece.size.get() / 2 }, piece.bracelets());
    let keeps_bracelets = most >= 2 * piece.size.get() as usize;
    let family = |&strand: &u16| {
        (bracelets.rank(strand) as u32, if keeps_bracelets { 0 } else { shape(ring, u32::from(strand) ^ ring.full()) })
    };
    strands.sort_by_cached_key(family);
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
