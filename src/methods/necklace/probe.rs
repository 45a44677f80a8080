//! Probes: parts of tiles that the reference solves quickly, and ways to cut them smaller.

use fastrand::Rng;

use super::piece::{Piece, Rows};
use crate::methods::bulk::lines::Pattern;
use crate::methods::bulk::probe::{largest_affordable, loosening};
use crate::methods::bulk::quarter::Color;
use crate::methods::bulk::restriction::{Pins, Restriction};
use crate::methods::bulk::solution::{random_solution, white_columns};

/// With this many turns, tables of both colors are usually kept from one turn for the next.
const MOST_TURNS: u32 = 4;

/// Finds a solution that counts in the unit's tile, and grows a piece around it for as long as the reference can
/// afford: first it frees the queens, then it adds turns, and then columns. So a probe's subtotal is never 0.
pub fn draw(unit: &Piece, rng: &mut Rng) -> Option<Piece> {
    let size = unit.size;
    let whole = rng.choice(unit.necklaces())?;
    let necklace = whole.part(rng.u32(..whole.turns), 1);
    let turn = Piece::new(size, Rows::One(necklace), [unit.bands[0].clone(), unit.bands[0].clone()]);
    let mut queens = random_solution(size, necklace.rows, &|columns| turn.cell_weight(columns) > 0, rng)?;
    let white = white_columns(&queens);
    rng.shuffle(&mut queens);
    let piece = |turns: u32, open: u32, pins: Pins| Piece {
        restriction: Restriction { columns: Pattern { white: white & !open, open }, pins },
        ..turn.only(necklace.part(0, turns))
    };
    let turns = whole.turns.min(MOST_TURNS);
    let freeing = loosening(&queens).map(|pins| piece(1, 0, pins));
    let turning = (2..=turns).map(|turns| piece(turns, 0, Pins::default()));
    let opening = queens.iter().scan(0, |open, &(_, column)| {
        *open |= 1 << column;
        Some(piece(turns, *open, Pins::default()))
    });
    largest_affordable(freeing.chain(turning).chain(opening.skip(3).step_by(2)), Piece::reference)
}

/// Cuts a tile into its necklaces, a necklace into its turns, and a turn by the square of one more queen.
pub fn narrow(piece: &Piece) -> Vec<Piece> {
    match piece.rows {
        Rows::Tile(_) => piece.necklaces().into_iter().map(|necklace| piece.only(necklace)).collect(),
        Rows::One(necklace) if necklace.turns > 1 => {
            (0..necklace.turns).map(|turn| piece.only_turns(necklace, turn, 1)).collect()
        }
        Rows::One(necklace) => {
            let parts = piece.restriction.with_one_more_pin(piece.size, necklace.rows_at(0, Color::White));
            parts.into_iter().map(|restriction| Piece { restriction, ..piece.clone() }).collect()
        }
    }
}
