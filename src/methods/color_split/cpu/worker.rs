//! What one thread does with one batch of one row set.

use std::ops::Range;
use std::sync::Arc;

use super::cache::{Cache, Family};
use super::family::{self, Entry, FamilyKey, Limits, MAX_ROWS, Unbuilt};
use super::join::{Join, Stopped};
use super::product::Product;
use super::queue::{OpenJob, Task};
use super::sieve::Survivors;
use super::sliced::{Partner, Sliced};
use super::streamed::Streamed;
use super::table::{BATCH, Table};
use super::tile::Workspace;
use crate::methods::bulk::lines::Parity;
use crate::methods::bulk::quarter::Color;
use crate::methods::color_split::row_set::RowSet;
use crate::simd::Simd;

/// A stretch of each axis.
type Spans = [Range<usize>; 2];

pub struct Worker<S: Simd> {
    simd: S,
    cache: Arc<Cache<S>>,
    family_bytes: usize,
    entries: Vec<Entry>,
    levels: [Survivors; MAX_ROWS + 1],
    workspace: Workspace<S>,
    tables: [Table; 2],
}

impl<S: Simd> Worker<S> {
    pub fn new(simd: S, cache: Arc<Cache<S>>, family_bytes: usize) -> Self {
        let (entries, levels, tables) = Default::default();
        Self { simd, cache, family_bytes, entries, levels, workspace: Workspace::new(), tables }
    }

    pub fn subtotal(&mut self, job: &OpenJob, task: &Task, stopped: &dyn Fn() -> bool) -> Result<u128, Stopped> {
        let spans = [0, 1].map(|axis| 0..rounded_reach(job.axes[axis].sets().len(), task.reach[axis].len));
        self.subtotal_within(job, task, spans, stopped)
    }

    /// Halves a span for as long as its families are too large.
    fn subtotal_within(
        &mut self,
        job: &OpenJob,
        task: &Task,
        spans: Spans,
        stopped: &dyn Fn() -> bool,
    ) -> Result<u128, Stopped> {
        let wanted = [0..task.reach[0].len, task.batch.clone()];
        let block = [0, 1].map(|axis| spans[axis].start.max(wanted[axis].start)..spans[axis].end.min(wanted[axis].end));
        if block.iter().any(Range::is_empty) {
            return Ok(0);
        }
        let parity = match self.fill_tables(job, task, &spans, &block, stopped) {
            Ok(()) => {
                let sets = [0, 1].map(|axis| &job.axes[axis].sets()[block[axis].clone()]);
                let inner = [0, 1].map(|axis| (block[axis].start..block[axis].end.min(task.reach[axis].inner)).len());
                let pins = &job.restriction.pins;
                let product = Product { row_set: task.row_set, pins, sets, inner, tables: &self.tables };
                return product.sum(self.simd, stopped);
            }
            Err((Unbuilt::Stopped, _)) => return Err(Stopped),
            Err((Unbuilt::TooLarge, parity)) => parity,
        };
        let half_subtotal = |half| {
            let mut spans = spans.clone();
            spans[parity as usize] = half;
            self.subtotal_within(job, task, spans, stopped)
        };
        halves(&spans[parity as usize]).into_iter().map(half_subtotal).sum()
    }

    fn fill_tables(
        &mut self,
        job: &OpenJob,
        task: &Task,
        spans: &Spans,
        block: &Spans,
        stopped: &dyn Fn() -> bool,
    ) -> Result<(), (Unbuilt, Parity)> {
        let mut family = |color, parity: Parity| {
            let quarter = task.row_set.quarter(color, parity);
            let key = FamilyKey { quarter, restriction: job.restriction, span: spans[parity as usize].clone() };
            self.family(&key, job, task.row_set, stopped).map_err(|reason| (reason, parity))
        };
        let sliced = [family(Color::White, Parity::Even)?, family(Color::Black, Parity::Even)?];
        let streamed = [family(Color::White, Parity::Odd)?, family(Color::Black, Parity::Odd)?];
        for (color, table) in Color::BOTH.into_iter().zip(&mut self.tables) {
            let (Family::Sliced(sliced), Family::Streamed(streamed)) =
                (&*sliced[color as usize], &*streamed[color as usize])
            else {
                unreachable!("the column parity decides a family's form")
            };
            let stream = streamed.lists(block[1].start - spans[1].start..block[1].end - spans[1].start);
            table.reset(block[0].len(), block[1].len());
            let quarter = task.row_set.quarter(color, Parity::Odd);
            Join::new(self.simd, sliced, quarter, table, &mut self.workspace, stopped)
                .run(stream, &mut self.levels)
                .map_err(|Stopped| (Unbuilt::Stopped, Parity::Odd))?;
        }
        Ok(())
    }

    fn family(
        &mut self,
        key: &FamilyKey,
        job: &OpenJob,
        row_set: RowSet,
        stopped: &dyn Fn() -> bool,
    ) -> Result<Arc<Family<S>>, Unbuilt> {
        let lists = key.span.len();
        // A single list cannot be halved.
        let limits = Limits { bytes: if lists == 1 { usize::MAX } else { self.family_bytes }, stopped };
        self.cache.get(key, || {
            family::search(key, job.axes[key.quarter.columns as usize].sets(), limits, &mut self.entries)?;
            Ok(match key.quarter.columns {
                Parity::Even => {
                    let rows = row_set.quarter(key.quarter.color, Parity::Odd).rows.count_ones();
                    let partner = Partner { rows, lists: job.axes[1].sets().len() };
                    Family::Sliced(Sliced::new(key.quarter, partner, &self.entries, lists, limits)?)
                }
                Parity::Odd => Family::Streamed(Streamed::new(&self.entries, lists, limits)?),
            })
        })
    }
}

/// How much of an axis to build families for. It takes few values, so that row sets share them.
fn rounded_reach(axis_len: usize, reach: usize) -> usize {
    let lens = std::iter::successors(Some(axis_len), |len| Some(len / 4));
    lens.take_while(|&len| len >= reach.max(1)).last().unwrap_or(0)
}

/// Cuts between batches while it can, so that a batch starts a multiple of [`BATCH`] into its span.
fn halves(span: &Range<usize>) -> [Range<usize>; 2] {
    let half = if span.len() > BATCH { span.len().div_ceil(BATCH) / 2 * BATCH } else { span.len() / 2 };
    [span.start..span.start + half, span.start + half..span.end]
}
