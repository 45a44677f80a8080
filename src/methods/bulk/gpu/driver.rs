//! Takes batches through the GPU, two at a time, and books their subtotals.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::batch::Batch;
use super::card::Card;
use super::open_jobs::OpenJobs;
use super::producer::{BatchProducer, Stock};
use super::room::table_cells;
use super::workspace::{PLACEMENTS, TABLE, Workspace};
use super::{Packer, Passes, report};
use crate::error::Result;
use crate::gpu::{Batches, Failure, Supply};
use crate::seam::Feed;

/// One batch is searched while the host reads the other's report.
pub const WORKSPACES: usize = 2;
/// How long an idle GPU waits for a batch before it asks whether to stop.
const POLL: Duration = Duration::from_millis(10);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// What the driver remembers of a submission.
pub struct Note {
    workspace: usize,
    /// Whether it is the first to use a kernel. Some drivers compile only then, so its time says nothing.
    pub may_have_compiled: bool,
}

pub struct Driver<P: Packer> {
    pub card: Card,
    pub stock: Arc<Stock<P::Work>>,
    pub workspaces: [Workspace; WORKSPACES],
}

/// A batch that is in a workspace.
struct Loaded<P: Packer> {
    batch: Batch<P::Work>,
    passes: P::Passes,
    /// So far, for each of its job parts.
    subtotals: Vec<u128>,
    since: Instant,
}

impl<P: Packer> Driver<P> {
    pub fn new(card: Card, stock: Arc<Stock<P::Work>>) -> Self {
        Self { card, stock, workspaces: Default::default() }
    }

    /// Keeps one submission in flight for each workspace that holds a batch.
    pub async fn drive(
        &mut self,
        mut batches: Batches<'_, BatchProducer<P>>,
        feed: &dyn Feed<P::Piece>,
    ) -> Result<(), Failure> {
        self.card.dispatcher.discard().await?;
        let mut loaded: [Option<Loaded<P>>; WORKSPACES] = Default::default();
        let mut jobs = OpenJobs::new(feed);
        let mut progress_shown = Instant::now();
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
            let is_done = one.passes.absorb(&report, &mut self.card)?;
            one.subtotals.iter_mut().enumerate().for_each(|(place, sum)| *sum += report::subtotal(&report, place));
            if is_done {
                self.unload(one, &mut jobs);
            } else {
                self.submit(workspace, &mut one, false)?;
                loaded[workspace] = Some(one);
            }
            if progress_shown.elapsed() > PROGRESS_INTERVAL {
                let running = loaded.iter().flatten().map(|one| (&one.batch.parts[..], one.passes.fraction_done()));
                jobs.show_progress(running);
                progress_shown = Instant::now();
            }
        }
        Ok(())
    }

    async fn load(&mut self, workspace: usize, batch: Batch<P::Work>) -> Result<Loaded<P>, Failure> {
        let passes = P::Passes::new(&batch, &self.card);
        let table = 4 * table_cells(self.card.capacity.size, batch.table_rows);
        let (placements, own) = (size_of_val(batch.placements.as_slice()), passes.buffer_bytes(&batch.work));
        if !self.workspaces[workspace].reserve(&self.card, table, placements, own).await? {
            return Err(self.take_less(&batch).await?);
        }
        let mut loaded = Loaded { subtotals: vec![0; batch.parts.len()], since: Instant::now(), batch, passes };
        self.submit(workspace, &mut loaded, true)?;
        Ok(loaded)
    }

    /// The batches that are packed already are too large as well, so the open jobs start over.
    async fn take_less(&mut self, too_large: &Batch<P::Work>) -> Result<Failure> {
        let Card { gpu, dispatcher, lanes, capacity, .. } = &mut self.card;
        dispatcher.discard().await?;
        self.workspaces.iter_mut().for_each(Workspace::release);
        lanes.settle_for((lanes.count() / 2).max(1).next_multiple_of(capacity.workgroup_size));
        if self.stock.rooms.stay_below(too_large.room) { Ok(Failure::StartOver) } else { Err(gpu.out_of_memory()) }
    }

    fn submit(&mut self, workspace: usize, loaded: &mut Loaded<P>, is_first: bool) -> Result<()> {
        let (Loaded { batch, passes, .. }, card) = (loaded, &mut self.card);
        let kernels = card.compiled().len();
        let mut submission = passes.next_submission(batch, card)?;
        if is_first {
            submission.uploads.push((PLACEMENTS, bytemuck::cast_slice(batch.placements.as_slice())));
            submission.clears.push((TABLE, 4 * table_cells(card.capacity.size, batch.table_rows)));
        }
        let note = Note { workspace, may_have_compiled: card.compiled().len() > kernels };
        self.workspaces[workspace].submit(card, note, report::words_for(batch.parts.len()), submission)
    }

    fn unload(&self, Loaded { batch, subtotals, since, .. }: Loaded<P>, jobs: &mut OpenJobs<P::Piece>) {
        batch.parts.iter().zip(subtotals).for_each(|(&part, subtotal)| jobs.credit(part, subtotal));
        if batch.is_full {
            self.stock.rooms.observe(batch.room, since.elapsed());
        }
        self.stock.recycle(batch);
    }
}
