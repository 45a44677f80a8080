//! Color split on the CPU: its plans for the engine in `bulk::cpu`, and the products of its tables.

mod plan;
mod product;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;

use self::plan::{BATCH, Columns, Task};
use self::product::Product;
use super::Piece;
use crate::board::Size;
use crate::error::Result;
use crate::methods::bulk::binomial;
use crate::methods::bulk::cpu::{Agenda, Budget, Context, CpuEngine, Extent, Planner, Stopped, Table};
use crate::seam::{BoxedEngine, Settings};
use crate::simd::with_simd;

pub fn engine(size: Size, settings: &Settings) -> Result<BoxedEngine<'static, Piece>> {
    let files = size.get().div_ceil(2);
    let two_tables = 2 * binomial(files, files / 2) as usize * BATCH * size_of::<u16>();
    let budget = Budget::new(size, settings, 1, two_tables..=two_tables)?;
    Ok(Box::new(CpuEngine::new(RowSetPlanner { budget, by_class: HashMap::new() }, budget, settings)))
}

struct RowSetPlanner {
    budget: Budget,
    /// Those of each class's last piece. The next usually has the same.
    by_class: HashMap<u32, Arc<Columns>>,
}

impl Planner for RowSetPlanner {
    type Piece = Piece;
    type Task = Task;
    type Tables = [Table; 2];

    fn plan(&mut self, piece: &Piece) -> Agenda<Task> {
        let known = self.by_class.remove(&piece.odd_count).filter(|columns| columns.are_of(piece));
        let columns = known.unwrap_or_else(|| Arc::new(Columns::new(piece, self.budget)));
        self.by_class.insert(piece.odd_count, Arc::clone(&columns));
        plan::plan(piece, columns)
    }

    fn solve(task: &Task, tables: &mut [Table; 2], mut context: Context) -> Result<u128, Stopped> {
        let Task { columns, row_set, reach, block, families } = task;
        for (table, &families) in tables.iter_mut().zip(families) {
            context.fill(table, families, [0; 2], &[Extent { height: block[0].len(), width: block[1].len() }])?;
        }
        let sets = [0, 1].map(|axis| &columns.axes[axis].sets()[block[axis].clone()]);
        let inner = [0, 1].map(|axis| (block[axis].start..block[axis].end.min(reach[axis].inner)).len());
        let product = Product { row_set: *row_set, pins: &columns.restriction.pins, sets, inner, tables };
        (context.advance)();
        with_simd!(context.instruction_set, |simd| product.sum(simd, context.stopped))
    }
}
