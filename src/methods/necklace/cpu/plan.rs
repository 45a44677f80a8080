//! Plans a piece: for each block of cells, a task for each necklace, with the tables that its turns need.
//!
//! A family is built for its rows in the middle of the board, and serves wherever they slide to. So a tile needs
//! only about 3 N / 2 families for each block, and uses each of them N times or more.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;

use super::block::{Block, Cuts};
use crate::board::Size;
use crate::methods::bulk::cpu::{Agenda, Budget, FamilyId, FamilyKey, Form, Stage};
use crate::methods::bulk::{Color, Parity, Quarter, mirror};
use crate::methods::necklace::piece::Piece;
use crate::methods::necklace::turns::Necklace;

/// Some turns of a necklace, in one block.
pub struct Task {
    pub block: Arc<Block>,
    pub necklace: Necklace,
    /// Each turn's number, and its table for each color.
    pub turns: Vec<(u32, [TableKey; 2])>,
}

/// Tables with equal keys have equal counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TableKey {
    /// The sliced one and the streamed one.
    pub families: [FamilyId; 2],
    pub slides: [i32; 2],
}

/// A necklace, and those of its turns that the spread bound leaves.
type Turns = (Necklace, Vec<u32>);

pub fn plan(piece: &Piece, budget: Budget) -> Agenda<Task> {
    let (size, pins) = (piece.size, piece.restriction.pins);
    let searched = |necklace: Necklace| {
        // Starting on a new black table, no black one is needed both first and last.
        let is_whole = necklace.turns == size.get();
        let first =
            (1..necklace.turns).find(|turn| is_whole && necklace.color_of_row(turn - 1) == Color::Black).unwrap_or(0);
        (necklace, (first..necklace.turns).chain(0..first).filter(|&turn| necklace.may_have_solutions(turn)).collect())
    };
    let mut necklaces: Vec<Turns> = piece.necklaces().into_iter().map(searched).collect();
    necklaces.retain(|(_, turns)| !turns.is_empty());
    let cuts = if necklaces.is_empty() { Cuts::default() } else { Cuts::new(piece, budget) };
    let [evens, odds] = cuts.sides;
    let steps = necklaces.iter().map(|(_, turns)| turns.len()).sum::<usize>() * evens.len() * odds.len();
    let groups = by_black_shapes(&necklaces, cuts.black_shapes);
    // The sliced families are the larger, so they change least often.
    let order = (0..evens.len() * groups.len() * odds.len()).flat_map(move |index| {
        let (sliced, odd) = (index / odds.len(), index % odds.len());
        let block = Block::new(size, [evens[sliced / groups.len()].clone(), odds[odd].clone()], pins);
        stages(&Arc::new(block), &groups[sliced % groups.len()], budget.family_bytes)
    });
    // Half of a unit's families serve the next unit too, and none any later one.
    Agenda { stages: Box::new(order), steps, worth_keeping: cuts.tile_bytes }
}

/// Groups the turns so that each group needs at most `most` of black's sliced families.
fn by_black_shapes(necklaces: &[Turns], most: usize) -> Vec<Vec<Turns>> {
    let shape = |necklace: Necklace, turn: u32| sliced_shape(necklace.quarter(turn, Color::Black, Parity::Even));
    // In the order in which they come round, so that a group has runs of turns.
    let shapes: IndexSet<u32> =
        necklaces.iter().flat_map(|(necklace, turns)| turns.iter().map(|&turn| shape(*necklace, turn))).collect();
    let group = |shapes: &[u32]| {
        let within = |&(necklace, ref turns): &Turns| {
            let turns: Vec<u32> =
                turns.iter().copied().filter(|&turn| shapes.contains(&shape(necklace, turn))).collect();
            (!turns.is_empty()).then_some((necklace, turns))
        };
        necklaces.iter().filter_map(within).collect()
    };
    Vec::from_iter(shapes).chunks(most.max(1)).map(group).collect()
}

/// One stage for them all, unless even the smallest block has too many families for that.
fn stages(block: &Arc<Block>, necklaces: &[Turns], most_bytes: usize) -> Vec<Stage<Task>> {
    let mut stage = Stage::default();
    for (necklace, turns) in necklaces {
        let turns = turns
            .iter()
            .map(|&turn| (turn, Color::BOTH.map(|color| table_key(&mut stage, block, *necklace, turn, color))));
        let task = Task { block: Arc::clone(block), necklace: *necklace, turns: turns.collect() };
        stage.tasks.push(task);
    }
    let halves = |len: usize| -> [Range<usize>; 2] { [0..len / 2, len / 2..len] };
    let halves = match necklaces {
        _ if stage.bytes() <= most_bytes => return vec![stage],
        [(_, turns)] if turns.len() == 1 => return vec![stage],
        [(necklace, turns)] => halves(turns.len()).map(|half| vec![(*necklace, turns[half].to_vec())]),
        _ => halves(necklaces.len()).map(|half| necklaces[half].to_vec()),
    };
    halves.iter().flat_map(|half| stages(block, half, most_bytes)).collect()
}

fn table_key(stage: &mut Stage<Task>, block: &Block, necklace: Necklace, turn: u32, color: Color) -> TableKey {
    let (size, pins, lists) = (necklace.size, block.pins, &block.homes[color as usize].lists);
    let mut quarters = Parity::BOTH.map(|columns| necklace.quarter(turn, color, columns));
    let mut built = quarters;
    if pins.is_empty() {
        if sliced_shape(quarters[0]) != centered(size, quarters[0].rows) {
            quarters = quarters.map(|quarter| Quarter { rows: mirror(size, quarter.rows), ..quarter });
        }
        built = quarters.map(|quarter| Quarter { rows: centered(size, quarter.rows), ..quarter });
    }
    // How far the numbers of each quarter's diagonals have moved.
    let [sliced, streamed] = [0, 1].map(|side| {
        let first_bits = |quarter: Quarter| quarter.diagonal_bits(quarter.rows.trailing_zeros() % size.get());
        let (from, to) = (first_bits(quarters[side]), first_bits(built[side]));
        [0, 1].map(|direction| to[direction] as i32 - from[direction] as i32)
    });
    let forms = [
        Form::Sliced { partner_rows: built[1].rows.count_ones(), partner_lists: lists[1].len().next_power_of_two() },
        Form::Streamed,
    ];
    let key =
        |side: usize| FamilyKey { size, rows: built[side].rows, form: forms[side], lists: lists[side].clone(), pins };
    TableKey {
        families: [0, 1].map(|side| stage.need(key(side))),
        slides: [0, 1].map(|direction| sliced[direction] - streamed[direction]),
    }
}

/// The rows that a sliced quarter's family is built for. A table is the same upside down, so one direction will do.
fn sliced_shape(Quarter { size, rows, .. }: Quarter) -> u32 {
    centered(size, rows).min(centered(size, mirror(size, rows)))
}

/// The same rows, slid to the middle of the board.
fn centered(size: Size, rows: u32) -> u32 {
    let shape = rows.unbounded_shr(rows.trailing_zeros());
    shape << ((shape.leading_zeros() - (32 - size.get())) / 2)
}
