//! Probes: parts of units that the reference solves quickly, and ways to cut them smaller.

use std::collections::HashSet;

use fastrand::Rng;

use super::piece::Piece;
use super::row_set::RowSet;
use super::units::Numbering;
use crate::board::Size;
use crate::methods::bulk::gpu::{class_variant_names, runs_own_variants, variant_names};
use crate::methods::bulk::probe::{Aim, Queens, pinned_probe, solution_among};
use crate::methods::bulk::solution::{random_solution, white_columns};
use crate::methods::bulk::spread::may_have_solutions;
use crate::methods::bulk::{Parity, Restriction, complement, white_count};

/// How many row sets are tried for an example, in a class whose colors are not far from even.
const ROW_SETS_TRIED: usize = 32;

/// A unit that stands for all those that run the same shaders.
#[derive(Debug)]
pub struct Example {
    pub unit: u32,
    /// One that counts in the unit. Only classes that run the variant for any depth may lack one.
    solution: Option<(RowSet, Queens)>,
}

/// One for each set of variants: from the deepest on, and then the one for any depth.
pub fn examples(units: &Numbering) -> Vec<Example> {
    let size = units.size();
    let mut classes: Vec<u32> = (0..=size.get() / 2).collect();
    classes.sort_by_cached_key(|class| (4 * class + 2 * (size.get() % 2)).abs_diff(size.get()));
    let mut seen = HashSet::new();
    let mut example = |class: u32| {
        let central = units.holding(RowSet::standing_for(size, white_rows(size, class, |_| {})));
        let piece = units.piece(central);
        (!variant_names(&piece).is_empty() && seen.insert(class_variant_names(&piece))).then(|| {
            let solution = solution_of_class(size, class);
            Example { unit: solution.as_ref().map_or(central, |&(row_set, _)| units.holding(row_set)), solution }
        })
    };
    let mut examples: Vec<Example> = classes.into_iter().filter_map(&mut example).collect();
    examples.reverse();
    examples.sort_by_cached_key(|example| u32::from(!runs_own_variants(&units.piece(example.unit))));
    examples
}

/// The color with fewer queens gets the rows nearest to the middle, unless `reorder` puts others first.
fn white_rows(size: Size, class: u32, mut reorder: impl FnMut(&mut [u32])) -> u32 {
    let white_has_fewer = 4 * class < size.get();
    let fewer = Parity::BOTH.map(|parity| -> u32 {
        let (mut rows, white) = (size.center_first(parity.lines(size)), white_count(size, class, parity) as usize);
        reorder(&mut rows);
        rows[..if white_has_fewer { white } else { rows.len() - white }].iter().map(|row| 1 << row).sum()
    });
    if white_has_fewer { fewer[0] | fewer[1] } else { complement(size, fewer[0] | fewer[1]) }
}

/// Always the same one, turned so that it counts.
fn solution_of_class(size: Size, class: u32) -> Option<(RowSet, Queens)> {
    let mut rng = Rng::with_seed(0);
    let tries = if (4 * class).abs_diff(size.get()) <= size.get() / 3 { ROW_SETS_TRIED } else { 1 };
    let queens = (0..tries).find_map(|attempt| {
        let rows = white_rows(size, class, |rows| rng.shuffle(if attempt == 0 { &mut [] } else { rows }));
        may_have_solutions(size, rows).then(|| random_solution(size, rows, &|_| true, &mut rng))?
    })?;
    let transposed = |queens: &Queens| -> Queens { queens.iter().map(|&(row, column)| (column, row)).collect() };
    let flipped = |queens: &Queens| queens.iter().map(|&(row, column)| (size.get() - 1 - row, column)).collect();
    // Taking turns, these two make all eight symmetries.
    let images = (0..8).scan(queens, |queens, step| {
        *queens = if step % 2 == 0 { transposed(queens) } else { flipped(queens) };
        Some(queens.clone())
    });
    let mut counting =
        images.filter_map(|queens| Some((RowSet::new(size, white_columns(&transposed(&queens)))?, queens)));
    counting.find(|(row_set, queens)| row_set.weight(white_columns(queens)) > 0)
}

/// A probe that runs the shaders of the unit's class, and whose subtotal is not 0. It is a part of the unit, unless
/// that runs the variant for any depth and no solution turns up in it.
pub fn draw(units: &Numbering, examples: &[Example], number: u32, rng: &mut Rng) -> Option<Piece> {
    let unit = units.piece(number);
    let row_sets: Vec<RowSet> = unit.row_sets().filter(|row_set| row_set.may_have_solutions()).collect();
    let counts = |row_set: RowSet, columns| row_set.weight(columns) > 0;
    let known = || examples.iter().find(|example| example.unit == number)?.solution.clone();
    let solve = |rng: &mut Rng| solution_among(unit.size, &row_sets, RowSet::rows, counts, rng).or_else(known);
    around(&unit, solve, Aim::OwnShaders, rng).or_else(|| {
        if runs_own_variants(&unit) || row_sets.is_empty() {
            return None;
        }
        let deepest = examples.first().filter(|example| runs_own_variants(&units.piece(example.unit)))?;
        around(&units.piece(deepest.unit), |_| deepest.solution.clone(), Aim::AnyDepth, rng)
    })
}

/// Frees as many of a solution's queens as the reference can afford.
fn around(
    unit: &Piece,
    solve: impl Fn(&mut Rng) -> Option<(RowSet, Queens)>,
    aim: Aim,
    rng: &mut Rng,
) -> Option<Piece> {
    let solved = || {
        let (row_set, mut queens) = solve(rng)?;
        rng.shuffle(&mut queens);
        Some((unit.only(row_set), queens))
    };
    let pin = |piece: &Piece, pins| Piece { restriction: Restriction { pins, ..piece.restriction }, ..piece.clone() };
    pinned_probe(solved, pin, aim, Piece::reference)
}

/// Cuts a piece into its row sets, and a row set by the square of one more queen.
pub fn narrow(piece: &Piece) -> Vec<Piece> {
    if piece.rows.open != 0 {
        return piece.row_sets().map(|row_set| piece.only(row_set)).collect();
    }
    let parts = piece.restriction.with_one_more_pin(piece.size, piece.rows.white);
    parts.into_iter().map(|restriction| Piece { restriction, ..piece.clone() }).collect()
}
