//! Probes: parts of tiles that the reference solves quickly, and ways to cut them smaller.

use std::collections::HashSet;

use fastrand::Rng;

use super::piece::{Piece, Rows};
use super::turns::Necklace;
use super::units::Numbering;
use crate::methods::bulk::gpu::{runs_own_variants, variant_names};
use crate::methods::bulk::probe::{Aim, Queens, largest_affordable, pinned_probe, solution_among};
use crate::methods::bulk::solution::white_columns;
use crate::methods::bulk::{Color, Pattern, Restriction};

/// With this many turns, tables of both colors are usually kept from one turn for the next.
const MOST_TURNS: u32 = 4;
/// The reference can afford one cell of a color with this many queens, none of them pinned.
const MOST_FREE_QUEENS: u32 = 18;

/// A probe whose subtotal is not 0. It is a part of the unit's tile, unless that runs a GPU's variant for any depth
/// and no solution turns up in it.
///
/// It is either a few cells through several turns, which checks what tables share, or whole table rows of one turn
/// with pinned queens, which runs every shader that the unit does. The [`variant_units`] get only the second kind.
pub fn draw(units: &Numbering, unit: u32, rng: &mut Rng) -> Option<Piece> {
    let (variant_units, piece) = (variant_units(units), units.piece(unit));
    let can_free_all = piece.size.get() - 2 * piece.class() <= MOST_FREE_QUEENS;
    if can_free_all && !variant_units.contains(&unit) && rng.bool() {
        return solved_turn(&piece, rng).and_then(|(turn, queens)| through_turns(&turn, &queens));
    }
    pinned(&piece, Aim::OwnShaders, rng).or_else(|| {
        if runs_own_variants(&piece) || variant_names(&piece).is_empty() {
            return None;
        }
        let deepest = variant_units.into_iter().map(|unit| units.piece(unit)).find(|unit| runs_own_variants(unit))?;
        pinned(&deepest, Aim::AnyDepth, rng)
    })
}

/// One unit for each set of variants: from the deepest on, and then the one for any depth. In the first unit of a
/// class, white can have the middle rows, so it holds solutions if the class has any to speak of.
pub fn variant_units(units: &Numbering) -> Vec<u32> {
    let mut seen = HashSet::from([Vec::new()]);
    let firsts = (0..=units.size().get() / 4).rev().map(|class| units.first_of_class(class));
    let mut chosen: Vec<u32> = firsts.filter(|&unit| seen.insert(variant_names(&units.piece(unit)))).collect();
    chosen.reverse();
    chosen.sort_by_cached_key(|&unit| u32::from(!runs_own_variants(&units.piece(unit))));
    chosen
}

/// One turn of the unit's tile with all its columns, and a solution that counts in it.
fn solved_turn(unit: &Piece, rng: &mut Rng) -> Option<(Piece, Queens)> {
    let turns = unit.necklaces().into_iter().flat_map(|whole| (0..whole.turns).map(move |turn| whole.part(turn, 1)));
    let turns: Vec<Necklace> = turns.filter(|turn| turn.may_have_solutions(0)).collect();
    let all_columns = Piece { bands: [unit.bands[0].clone(), unit.bands[0].clone()], ..unit.clone() };
    let counts = |_, columns| all_columns.cell_weight(columns) > 0;
    let (turn, queens) = solution_among(unit.size, &turns, |turn| turn.rows, counts, rng)?;
    Some((all_columns.only(turn), queens))
}

/// Frees as many of a solution's queens as the reference can afford.
fn pinned(unit: &Piece, aim: Aim, rng: &mut Rng) -> Option<Piece> {
    let pin = |turn: &Piece, pins| Piece { restriction: Restriction { pins, ..turn.restriction }, ..turn.clone() };
    pinned_probe(|| solved_turn(unit, rng), pin, aim, Piece::reference)
}

/// Starts with the cell of a solution, and adds turns and then columns for as long as the reference can afford.
fn through_turns(turn: &Piece, queens: &Queens) -> Option<Piece> {
    let (necklace, white) = (turn.necklaces()[0], white_columns(queens));
    let piece = |turns: u32, open: u32| Piece {
        restriction: Restriction { columns: Pattern { white: white & !open, open }, ..turn.restriction },
        ..turn.only(necklace.part(0, turns))
    };
    let turns = Necklace::whole(turn.size, necklace.rows).turns.min(MOST_TURNS);
    let opening = queens.iter().scan(0, |open, &(_, column)| {
        *open |= 1 << column;
        Some(piece(turns, *open))
    });
    let turning = (1..=turns).map(|turns| piece(turns, 0));
    largest_affordable(turning.chain(opening.skip(3).step_by(2)), Piece::reference)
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
