//! The host side of `shaders/carry_chain.wgsl`: keeps its inbox of items filled and reads its reports.

mod inbox;
mod item;
mod producer;
mod shader;
mod slots;
#[cfg(test)]
mod tests;

use std::iter;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::{CarryChain, Piece};
use crate::board::Blocked;
use crate::error::Result;
use crate::gpu::{Adapter, AdapterKind, Batches, Crew, Dispatcher, Failure, Gpu, Kernel, LaneCount, Retries, Supply};
use crate::seam::runtime::Runtime;
use crate::seam::{Engine, Feed, Running, Settings, Statistic, Tuning, tuning};
use inbox::Inbox;
use producer::{ItemProducer, orders};
use shader::{ITEMS_TAKEN, STEPS, Shape};
use slots::Slots;

/// With this many steps in a submission, saving and resuming lanes costs under 1%.
const AMPLE_BUDGET: u32 = 4096;
/// How long to wait for the producers before dispatching what there is.
const FILL_TIME: Duration = Duration::from_millis(10);
/// Open items keep some lane busy in nearly every submission, so this many idle ones mean that items were lost.
const MOST_IDLE_REPORTS: u32 = 32;

pub struct GpuEngine {
    method: Arc<CarryChain>,
    crew: Crew,
    retries: Retries,
    feeder: LaneFeeder,
}

impl GpuEngine {
    pub async fn new(method: &CarryChain, adapter: &Adapter, settings: &Settings) -> Result<Self> {
        let gpu = Gpu::open(adapter, &settings.gpu).await?;
        // A software adapter needs the cores itself. On hardware, sixteen threads outrun the bus.
        let crew = match gpu.kind {
            AdapterKind::Software => Crew { producers: settings.threads.get().div_ceil(8), backlog: 64 },
            _ => Crew { producers: settings.threads.get().min(16), backlog: 512 },
        };
        let shape = Shape::new(method, &gpu.device.limits(), &settings.gpu)?;
        let feeder = LaneFeeder::new(gpu, shape).await?;
        Ok(Self { method: Arc::new(method.clone()), crew, retries: Retries::default(), feeder })
    }
}

impl Engine<Piece> for GpuEngine {
    fn run<'a>(&'a mut self, feed: &'a dyn Feed<Piece>) -> Running<'a> {
        let Self { method, crew, retries, feeder } = self;
        Box::pin(async {
            let gpu = &feeder.gpu.clone();
            let attempt = async |feed: &dyn Feed<Piece>| {
                let producer = || ItemProducer::new(Arc::clone(method));
                crew.run(gpu, producer, orders(method, feed), async |batches| feeder.drive(feed, batches).await).await
            };
            retries.run(gpu, feed, attempt).await
        })
    }

    fn tuning(&self) -> Tuning {
        let LaneFeeder { shape, lanes, dispatcher, .. } = &self.feeder;
        tuning(&[
            ("workgroup-size", &shape.workgroup_size),
            ("lanes", &lanes.count()),
            ("step-budget", &dispatcher.pacer.budget()),
        ])
    }
}

/// The kernel and its buffers.
struct LaneFeeder {
    gpu: Gpu,
    shape: Shape,
    kernel: Kernel,
    /// Each submission notes how many lanes it ran.
    dispatcher: Dispatcher<u32>,
    inbox: Inbox,
    most_slots: usize,
    lanes: LaneCount,
    /// What each lane keeps from one dispatch to the next.
    saved_lanes: wgpu::Buffer,
    ruled_out: Option<wgpu::Buffer>,
}

impl LaneFeeder {
    async fn new(gpu: Gpu, shape: Shape) -> Result<Self> {
        let kernel = gpu.compile(&shape.source(), "search", shape.workgroup_size)?;
        let dispatcher = Dispatcher::new(&gpu, Slots::MOST_REPORT_WORDS)?;
        let inbox = Inbox::new(&gpu)?;
        let upload = |Blocked(rows)| {
            gpu.storage("ruled_out", size_of_val(&rows) as u64)
                .and_then(|buffer| gpu.write(&buffer, 0, &rows).map(|()| buffer))
        };
        let ruled_out = shape.ruled_out.map(upload).transpose()?;

        // Only a head start: the measurements take it from there.
        let guess = if gpu.kind == AdapterKind::Software { 256 } else { 8192 };
        let first = gpu.settings.lanes.unwrap_or(guess).min(shape.most_lanes).div_ceil(shape.workgroup_size);
        let counts = iter::successors(Some(first), |&groups| (groups > 1).then_some(groups / 2));
        let counts = counts.map(|groups| groups * shape.workgroup_size);
        let (count, saved_lanes) = gpu.first_that_fits(counts, |&count| saved_lanes(&gpu, &shape, count)).await?;
        let lanes = LaneCount::new(count, shape.most_lanes, AMPLE_BUDGET);

        let mut feeder =
            Self { gpu, shape, kernel, dispatcher, inbox, most_slots: Slots::MOST, lanes, saved_lanes, ruled_out };
        // Some drivers finish compiling only at the first dispatch, so make one that finds no item.
        feeder.submit(Slots::MOST_REPORT_WORDS, true).await?;
        feeder.dispatcher.discard().await?;
        Ok(feeder)
    }

    async fn drive(&mut self, feed: &dyn Feed<Piece>, mut batches: Batches<'_, ItemProducer>) -> Result<(), Failure> {
        self.dispatcher.discard().await?;
        self.inbox.empty(&self.gpu)?;
        let mut slots = Slots::new(feed, self.most_slots);
        let (mut more_batches, mut is_first, mut idle_reports) = (true, true, 0);
        while !feed.stopped() && (more_batches || !slots.is_empty()) {
            more_batches = more_batches && self.fill(&mut batches, &mut slots).await?;
            if !slots.is_empty() {
                self.submit(slots.report_words(), std::mem::take(&mut is_first)).await?;
            }
            if self.dispatcher.is_full() {
                let report = self.dispatcher.collect().await?;
                let (lanes, items, steps) = (report.note, report.word(ITEMS_TAKEN), report.wide(STEPS));
                slots.settle(&report)?;
                self.inbox.note_taken(items);
                idle_reports = if items == 0 && steps == 0 { idle_reports + 1 } else { 0 };
                if idle_reports > MOST_IDLE_REPORTS {
                    return Err(Failure::LostWork);
                }
                feed.record(Statistic::Steps(steps));
                let load = steps as f64 / (f64::from(lanes) * f64::from(report.step_budget));
                self.dispatcher.tune(&mut self.lanes, &report, lanes, load);
            }
        }
        Ok(self.dispatcher.discard().await?)
    }

    /// Uploads the items that the inbox lacks. Returns false once the producers have ended.
    async fn fill(&mut self, batches: &mut Batches<'_, ItemProducer>, slots: &mut Slots<'_>) -> Result<bool> {
        let missing = self.inbox.missing(self.lanes.count());
        let deadline = Instant::now() + FILL_TIME;
        // With no threads each batch is made on the spot, so none is ever late, and only the clock can end the wait.
        let is_overdue = || self.gpu.settings.runtime != Runtime::Threads && Instant::now() > deadline;
        let (mut items, mut more_batches) = (Vec::new(), true);
        while more_batches && items.len() < missing && slots.has_room() && !is_overdue() {
            match batches.next(deadline.saturating_duration_since(Instant::now())).await {
                Supply::Batch(mut batch) => {
                    slots.admit(&mut batch);
                    items.append(&mut batch.items);
                }
                Supply::NotYet => break,
                Supply::Ended => more_batches = false,
            }
        }
        self.inbox.upload(&self.gpu, &items)?;
        Ok(more_batches)
    }

    /// Buffers that have to grow are copied in the same submission, so that its token vouches for the copy.
    async fn submit(&mut self, report_words: usize, resets_lanes: bool) -> Result<()> {
        let old_lanes = self.grow_saved_lanes().await?;
        let lanes = self.lanes.count();
        let old_inbox = self.inbox.grow(&self.gpu, lanes).await?;
        let buffers: Vec<_> =
            [&self.inbox.buffer, &self.inbox.claims, &self.saved_lanes].into_iter().chain(&self.ruled_out).collect();
        let bindings = self.dispatcher.bind(&self.kernel, &buffers)?;
        self.dispatcher.submit(lanes, self.inbox.uploaded, |recorder| {
            recorder.report_words = report_words;
            if let Some(old) = &old_inbox {
                self.inbox.carry_over(old, &mut recorder.encoder);
            }
            if resets_lanes {
                recorder.encoder.clear_buffer(&self.saved_lanes, 0, None);
            } else if let Some(old) = &old_lanes {
                recorder.encoder.copy_buffer_to_buffer(old, 0, &self.saved_lanes, 0, old.size());
            }
            recorder.dispatch(&self.kernel, &bindings, lanes / self.shape.workgroup_size);
        })
    }

    /// Makes room for new lanes and returns the old buffer, or else does without them.
    async fn grow_saved_lanes(&mut self) -> Result<Option<wgpu::Buffer>> {
        let (room, count) = ((self.saved_lanes.size() / self.shape.lane_bytes()) as u32, self.lanes.count());
        if count == room {
            return Ok(None);
        }
        let larger = self.gpu.try_allocate(|| saved_lanes(&self.gpu, &self.shape, count)).await?;
        if larger.is_none() {
            self.lanes.settle_for(room);
        }
        Ok(larger.map(|larger| std::mem::replace(&mut self.saved_lanes, larger)))
    }
}

fn saved_lanes(gpu: &Gpu, shape: &Shape, count: u32) -> Result<wgpu::Buffer> {
    gpu.storage("saved lanes", u64::from(count) * shape.lane_bytes())
}
