//! Takes batches through the GPU, two at a time, and books their subtotals.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::capacity::WORKSPACES;
use super::card::Card;
use super::open_jobs::OpenJobs;
use super::passes::BatchPasses;
use super::report::{self, OVERFLOWS, Report, Sent, WRAPPED_TASKS};
use super::workspace::Workspace;
use crate::error::{Breakdown, Error, Result};
use crate::gpu::{Batches, Failure, Supply};
use crate::methods::bulk::gpu::host::{Batch, BatchProducer, Stock};
use crate::seam::Feed;

/// How long an idle GPU waits for a batch before it asks whether to stop.
const POLL: Duration = Duration::from_millis(10);

pub struct BatchFeeder {
    pub card: Card,
    pub stock: Arc<Stock>,
    pub workspaces: [Workspace; WORKSPACES],
}

/// A batch that is in a workspace.
struct Loaded {
    batch: Batch,
    passes: BatchPasses,
    /// So far, for each of its job parts.
    subtotals: Vec<u128>,
    since: Instant,
}

impl BatchFeeder {
    pub fn new(card: Card, stock: Arc<Stock>) -> Self {
        Self { card, stock, workspaces: Default::default() }
    }

    /// Keeps one submission in flight for each workspace that holds a batch.
    pub async fn drive<P>(
        &mut self,
        mut batches: Batches<'_, BatchProducer>,
        feed: &dyn Feed<P>,
    ) -> Result<(), Failure> {
        self.card.dispatcher.discard().await?;
        let mut loaded: [Option<Loaded>; WORKSPACES] = Default::default();
        let mut jobs = OpenJobs::new(feed);
        while !feed.stopped() {
            if let Some(free) = loaded.iter().position(Option::is_none) {
                let is_idle = self.card.dispatcher.is_idle();
                match batches.next(if is_idle { POLL } else { Duration::ZERO }).await {
                    Supply::Batch(batch) if batch.table_rows == 0 => {
                        batch.parts.iter().for_each(|&part| jobs.credit(part, 0));
                        self.stock.recycle(batch);
                        continue;
                    }
                    Supply::Batch(batch) => {
                        loaded[free] = Some(self.load(free, batch).await?);
                        continue;
                    }
                    Supply::Ended if is_idle => {
                        assert!(jobs.is_empty(), "a part of a job was never searched");
                        break;
                    }
                    Supply::NotYet if is_idle => continue,
                    Supply::NotYet | Supply::Ended => {}
                }
            }

            let report = self.card.dispatcher.collect().await?;
            let workspace = report.note.workspace;
            let mut one = loaded[workspace].take().expect("a workspace holds its batch until the last report");
            self.check_counters(&report, &one.passes)?;
            if !report.note.may_have_compiled {
                let load =
                    one.passes.last_steps() / f64::from(report.step_budget) / f64::from(self.card.capacity.lanes);
                self.card.dispatcher.pace(&report, load);
            }
            one.subtotals.iter_mut().enumerate().for_each(|(place, sum)| *sum += report::subtotal(&report, place));
            if one.passes.are_all_sent() {
                self.unload(one, &mut jobs);
            } else {
                self.submit(workspace, &mut one)?;
                loaded[workspace] = Some(one);
            }
            let running = loaded.iter().flatten().map(|one| (&one.batch.parts[..], one.passes.fraction_done()));
            jobs.show_progress(running);
        }
        Ok(())
    }

    /// A wrapped cell of workgroup memory is cured by shorter tasks. A cell of the table that is too large has no cure.
    fn check_counters(&self, report: &Report, passes: &BatchPasses) -> Result<(), Failure> {
        match [WRAPPED_TASKS, OVERFLOWS].map(|word| report.word(word) > 0) {
            [false, false] => Ok(()),
            [true, _] if self.stock.rooms.shorten_tasks(passes.longest_last_task()) => Err(Failure::StartOver),
            _ => Err(Error::from(Breakdown::CellOverflow).into()),
        }
    }

    async fn load(&mut self, workspace: usize, batch: Batch) -> Result<Loaded, Failure> {
        let passes = BatchPasses::new(&batch);
        if !self.workspaces[workspace].reserve(&self.card, &batch).await? {
            return Err(self.take_less(&batch).await?);
        }
        let mut loaded = Loaded { subtotals: vec![0; batch.parts.len()], since: Instant::now(), batch, passes };
        self.submit(workspace, &mut loaded)?;
        Ok(loaded)
    }

    /// The batches that are packed already are too large as well, so the open jobs start over.
    async fn take_less(&mut self, too_large: &Batch) -> Result<Failure> {
        let Card { gpu, dispatcher, .. } = &mut self.card;
        dispatcher.discard().await?;
        self.workspaces.iter_mut().for_each(Workspace::release);
        if self.stock.rooms.stay_below(too_large.room) { Ok(Failure::StartOver) } else { Err(gpu.out_of_memory()) }
    }

    fn submit(&mut self, workspace: usize, loaded: &mut Loaded) -> Result<()> {
        let (Loaded { batch, passes, .. }, card) = (loaded, &mut self.card);
        let kernels = card.compiled().len();
        let submission = passes.next_submission(batch, card)?;
        let note = Sent { workspace, may_have_compiled: card.compiled().len() > kernels };
        self.workspaces[workspace].submit(card, note, report::words_for(batch.parts.len()), submission)
    }

    fn unload<P>(&self, Loaded { batch, subtotals, since, .. }: Loaded, jobs: &mut OpenJobs<P>) {
        batch.parts.iter().zip(subtotals).for_each(|(&part, subtotal)| jobs.credit(part, subtotal));
        if batch.is_full {
            self.stock.rooms.observe(batch.room, since.elapsed().div_duration_f64(self.card.dispatcher.pacer.target()));
        }
        self.stock.recycle(batch);
    }
}
