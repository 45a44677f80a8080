//! Color split on a GPU. `docs/color-split-gpu.md` explains the design.
//!
//! Host threads list each color's placements on the odd columns and pack them into batches. The GPU
//! completes them on the even columns: it tallies one color into a table, weighs the table, and looks
//! the other color up in it.

mod batch;
mod bay;
mod capacity;
mod kernels;
mod ledger;
mod packer;
mod planner;
mod producer;
mod search;
#[cfg(test)]
mod tests;
mod tile;
mod weights;

use std::iter;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use web_time::Instant;

use self::batch::Batch;
use self::bay::{Bay, REPORT_WORDS, Running};
use self::capacity::{BAYS, Capacity};
use self::kernels::{Descent, Kernels};
use self::ledger::Ledger;
use self::planner::Planner;
use self::producer::{BatchProducer, Stock};
use super::Piece;
use crate::board::Size;
use crate::error::Result;
use crate::gpu::{Adapter, Batches, Crew, Dispatcher, Failure, Gpu, Retries, Supply};
use crate::methods::bulk::gpu::lister::Ranks;
use crate::seam::settings::Settings;
use crate::seam::{Engine, Feed, Tuning};

/// How long an idle GPU waits for a batch before it asks whether to stop.
const POLL: Duration = Duration::from_millis(10);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

pub struct GpuEngine {
    gpu: Gpu,
    retries: Retries,
    stock: Arc<Stock>,
    driver: Driver,
}

/// The part that talks to the GPU.
struct Driver {
    size: Size,
    kernels: Kernels,
    dispatcher: Dispatcher<usize>,
    bays: Vec<Bay>,
}

impl GpuEngine {
    pub async fn new(size: Size, adapter: &Adapter, settings: &Settings) -> Result<Self> {
        let gpu = Gpu::open(adapter, &settings.gpu).await?;
        let capacity = Capacity::new(size, gpu.kind, &gpu.device.limits(), settings)?;
        Self::with_capacity(size, gpu, capacity, Descent::suiting(adapter))
    }

    fn with_capacity(size: Size, gpu: Gpu, capacity: Capacity, descent: Descent) -> Result<Self> {
        let driver = Driver {
            size,
            kernels: Kernels::new(&gpu, size, capacity.workgroup_size, descent)?,
            dispatcher: Dispatcher::new(&gpu, REPORT_WORDS)?,
            bays: (0..BAYS).map(|number| Bay::new(&gpu, number, &capacity)).collect::<Result<_>>()?,
        };
        let stock = Arc::new(Stock { capacity, ranks: Ranks::new(size.get() / 2), spares: Mutex::default() });
        Ok(Self { gpu, retries: Retries::default(), stock, driver })
    }
}

impl Engine<Piece> for GpuEngine {
    fn run<'a>(&'a mut self, feed: &'a dyn Feed<Piece>) -> crate::seam::Running<'a> {
        Box::pin(async move {
            let Self { gpu, retries, stock, driver } = self;
            // With no backlog, each producer holds at most one batch.
            let crew = Crew { producers: stock.capacity.producers, backlog: 0 };
            let attempt = async |feed: &dyn Feed<Piece>| {
                driver.dispatcher.discard().await?;
                let mut planner = Planner::new(feed, stock.capacity.rows);
                let (producer, slices) =
                    (|| BatchProducer::new(Arc::clone(stock)), iter::from_fn(|| planner.next_slice()));
                crew.run(gpu, producer, slices, async |batches| driver.drive(batches, stock, feed).await).await
            };
            retries.run(gpu, feed, attempt).await
        })
    }

    fn tuning(&self) -> Tuning {
        let Capacity { workgroup_size, workgroups, producers, .. } = self.stock.capacity;
        let values = [
            ("workgroup-size", workgroup_size),
            ("lanes", workgroups * workgroup_size),
            ("step-budget", self.driver.dispatcher.pacer.budget()),
            ("threads", producers as u32),
        ];
        values.into_iter().map(|(flag, value)| (flag.into(), value.to_string())).collect()
    }
}

impl Driver {
    /// Keeps one submission in flight for each bay that holds a batch.
    async fn drive(
        &mut self,
        mut batches: Batches<'_, BatchProducer>,
        Stock { capacity, spares, .. }: &Stock,
        feed: &dyn Feed<Piece>,
    ) -> Result<(), Failure> {
        let mut running: [Option<Running>; BAYS] = Default::default();
        let mut ledger = Ledger::default();
        let mut progress_shown = Instant::now();
        while !feed.stopped() {
            if let Some(bay) = running.iter().position(Option::is_none) {
                let is_idle = self.dispatcher.is_idle();
                match batches.next(if is_idle { POLL } else { Duration::ZERO }).await {
                    Supply::Batch(mut batch) => {
                        running[bay] = Running::new(self.size, &batch);
                        match &running[bay] {
                            Some(running) => self.submit(bay, running, Some(&batch))?,
                            None => batch.shares.iter().for_each(|&share| ledger.credit(share, 0, feed)),
                        }
                        batch.clear();
                        spares.lock().unwrap().push(batch);
                        continue;
                    }
                    Supply::Ended if is_idle => {
                        assert!(ledger.is_settled(), "a part of a job was never searched");
                        break;
                    }
                    Supply::NotYet if is_idle => continue,
                    Supply::NotYet | Supply::Ended => {}
                }
            }

            let report = self.dispatcher.collect().await?;
            let bay = report.note;
            if !self.bays[bay].may_have_compiled {
                self.dispatcher.pace(&report, bay::load(&report, capacity));
            }
            let mut batch = running[bay].take().expect("a bay holds its batch until the last report");
            if batch.absorb(&report)? {
                batch.into_subtotals().into_iter().for_each(|(share, subtotal)| ledger.credit(share, subtotal, feed));
            } else {
                self.submit(bay, &batch, None)?;
                running[bay] = Some(batch);
            }
            if progress_shown.elapsed() > PROGRESS_INTERVAL {
                ledger.show_progress(running.iter().flatten().flat_map(Running::progress), feed);
                progress_shown = Instant::now();
            }
        }
        Ok(())
    }

    fn submit(&mut self, bay: usize, running: &Running, upload: Option<&Batch>) -> Result<()> {
        self.bays[bay].submit(&mut self.dispatcher, &mut self.kernels, running, upload)
    }
}
