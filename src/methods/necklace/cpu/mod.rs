//! The necklace method on the CPU: its plans for the engine in `bulk::cpu`, and the way round a necklace.

mod block;
mod homes;
mod plan;
mod product;
#[cfg(test)]
mod tests;

use self::block::{CELL_BYTES, MOST_ODD_STRANDS};
use self::plan::{TableKey, Task};
use super::Piece;
use crate::board::Size;
use crate::error::Result;
use crate::methods::bulk::cpu::{Agenda, Budget, Context, CpuEngine, Planner, Stopped, Table};
use crate::methods::bulk::{Color, binomial};
use crate::seam::{BoxedEngine, Settings};
use crate::simd::with_simd;

/// The lists of the smallest block: one shape of the color with the most queens, in its few places.
const LEAST_LISTS: usize = 6;

pub fn engine(size: Size, settings: &Settings) -> Result<BoxedEngine<'static, Piece>> {
    let budget = budget(size, settings)?;
    Ok(Box::new(CpuEngine::new(TilePlanner { budget }, budget, settings)))
}

fn budget(size: Size, settings: &Settings) -> Result<Budget> {
    // The whole even axis, by anything from two bracelets up.
    let row_bytes = binomial(size.get() / 2, size.get() / 4) as usize * CELL_BYTES;
    Budget::new(size, settings, LEAST_LISTS, row_bytes * 2 * size.get() as usize..=row_bytes * MOST_ODD_STRANDS)
}

struct TilePlanner {
    budget: Budget,
}

#[derive(Default)]
struct Tables {
    homes: Table,
    /// For white, for black, and for the white table of the first turn, which comes back at the last ones.
    cells: [Vec<u16>; 3],
}

impl Planner for TilePlanner {
    type Piece = Piece;
    type Task = Task;
    type Tables = Tables;

    fn plan(&mut self, piece: &Piece) -> Agenda<Task> {
        plan::plan(piece, self.budget)
    }

    fn solve(task: &Task, tables: &mut Tables, mut context: Context) -> Result<u128, Stopped> {
        const FIRST: usize = 2;
        let Task { block, necklace, turns } = task;
        let mut held: [Option<TableKey>; 3] = [None; 3];
        let mut subtotal = 0;
        for &(turn, keys) in turns {
            let places = [if keys[0] == turns[0].1[0] { FIRST } else { Color::White as usize }, Color::Black as usize];
            for ((place, key), homes) in places.into_iter().zip(keys).zip(&block.homes) {
                if held[place].replace(key) != Some(key) {
                    context.fill(&mut tables.homes, key.families, key.slides, &homes.steps)?;
                    homes.spread(&tables.homes, &mut tables.cells[place]);
                }
            }
            let cells = places.map(|place| &tables.cells[place][..]);
            let (set, stopped) = (context.instruction_set, context.stopped);
            subtotal += with_simd!(set, |simd| product::sum(simd, block, cells, (*necklace, turn), stopped))?;
            (context.advance)();
        }
        Ok(subtotal * u128::from(necklace.weight()))
    }
}
