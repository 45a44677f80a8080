//! The host side of `shaders/carry_chain.wgsl`: keeps its ring of items filled and reads its reports.

#[cfg(test)]
mod amd_compiler;
mod item;
mod producer;
mod shader;
mod slots;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::{CarryChain, Piece};
use crate::error::Result;
use crate::gpu::{Adapter, AdapterKind, Dispatcher, Failure, Gpu, Kernel, Report, Retries};
use crate::seam::settings::Settings;
use crate::seam::{Engine, Feed, Running, Tuning};
use item::Item;
use producer::{BATCH_ITEMS, Batch};
use shader::{FIRST_SLOT, ITEMS_TAKEN, SLOT_WORDS, STEPS, Shape};
use slots::{SLOTS, Slots};

/// Once a submission has time for this many steps, saving and resuming lanes costs under 1%, and
/// more lanes are worth more than a longer budget.
const AMPLE_BUDGET: u32 = 4096;
/// How long to wait for the producers before dispatching what there is.
const FILL_TIME: Duration = Duration::from_millis(10);
/// Items are numbered from here, so that every run passes the wrap of their numbers, and not only long ones.
const FIRST_ITEM: u32 = 0u32.wrapping_sub(100);
/// Open items keep some lane busy in nearly every submission, so this many idle ones mean that items were lost.
const MOST_IDLE_REPORTS: u32 = 32;

pub struct GpuEngine<'m> {
    retries: Retries,
    search: Search<'m>,
}

impl<'m> GpuEngine<'m> {
    pub fn new(method: &'m CarryChain, adapter: &Adapter, settings: &Settings) -> Result<Self> {
        let gpu = Gpu::open(adapter, &settings.gpu)?;
        let shape = Shape::new(method, gpu.kind, &gpu.device.limits(), &settings.gpu)?;
        let kernel = gpu.compile(&shape.source(), "search", shape.workgroup_size)?;
        let mut dispatcher = Dispatcher::new(&gpu, FIRST_SLOT + SLOT_WORDS * usize::from(SLOTS))?;
        let ring = gpu.storage("ring", u64::from(shape.ring_capacity) * size_of::<Item>() as u64)?;
        let claims = gpu.storage("claims", 4)?;
        let lane_states = gpu.storage("lanes", u64::from(shape.most_lanes) * shape.lane_bytes())?;
        let bindings = dispatcher.bind(&kernel, &[&ring, &claims, &lane_states])?;
        // Some drivers finish compiling only at the first dispatch, so make one that finds no item.
        dispatcher.submit(0, 0, |recorder| recorder.dispatch(&kernel, &bindings, 1))?;
        dispatcher.discard()?;
        // A software adapter needs the cores itself. On hardware, sixteen threads outrun the bus.
        let is_software = gpu.kind == AdapterKind::Software;
        let producers = if is_software { settings.threads.get().div_ceil(8) } else { settings.threads.get().min(16) };
        let first_lanes = settings.gpu.lanes.unwrap_or(if is_software { 256 } else { 8192 });
        let lanes = first_lanes.next_multiple_of(shape.workgroup_size).min(shape.most_lanes);
        let search =
            Search { method, gpu, shape, kernel, dispatcher, ring, claims, lane_states, bindings, producers, lanes };
        Ok(Self { retries: Retries::default(), search })
    }
}

impl Engine<Piece> for GpuEngine<'_> {
    fn run<'a>(&'a mut self, feed: &'a dyn Feed<Piece>) -> Running<'a> {
        Box::pin(async move { self.retries.run(&self.search.gpu.clone(), feed, |feed| self.search.attempt(feed)) })
    }

    fn tuning(&self) -> Tuning {
        let Search { shape, lanes, dispatcher, .. } = &self.search;
        [("workgroup-size", shape.workgroup_size), ("lanes", *lanes), ("step-budget", dispatcher.pacer.budget())]
            .map(|(flag, value)| (flag.to_owned(), value.to_string()))
            .into()
    }
}

struct Search<'m> {
    method: &'m CarryChain,
    gpu: Gpu,
    shape: Shape,
    kernel: Kernel,
    /// Each submission notes how many lanes it ran.
    dispatcher: Dispatcher<u32>,
    ring: wgpu::Buffer,
    claims: wgpu::Buffer,
    lane_states: wgpu::Buffer,
    bindings: wgpu::BindGroup,
    producers: usize,
    /// Only ever grows: a lane that was left out would hold its item for ever.
    lanes: u32,
}

/// The host's view of the ring. Both counters wrap, as the shader's does.
struct RingCounters {
    uploaded: u32,
    /// Lanes take items in order, so the places of this many may be written again.
    taken: u32,
    taken_last_time: u32,
}

impl Search<'_> {
    fn attempt(&mut self, feed: &dyn Feed<Piece>) -> Result<(), Failure> {
        self.dispatcher.discard()?;
        let method = self.method;
        thread::scope(|scope| {
            // Deep enough that the producers keep working while this thread waits for the GPU.
            let (sender, batches) = mpsc::sync_channel(self.shape.ring_capacity as usize / BATCH_ITEMS / 4);
            for sender in std::iter::repeat_n(sender, self.producers) {
                let produce = move || producer::produce(method, feed, &sender);
                thread::Builder::new().spawn_scoped(scope, produce).map_err(crate::seam::workers::no_thread)?;
            }
            self.drive(feed, batches)
        })
    }

    fn drive(&mut self, feed: &dyn Feed<Piece>, batches: Receiver<Batch>) -> Result<(), Failure> {
        let mut slots = Slots::new(feed);
        let mut ring = RingCounters { uploaded: FIRST_ITEM, taken: FIRST_ITEM, taken_last_time: 0 };
        self.gpu.write(&self.claims, 0, &[FIRST_ITEM])?;
        let (mut more_batches, mut is_first, mut idle_reports) = (true, true, 0);
        while !feed.stopped() && (more_batches || !slots.is_empty()) {
            more_batches = more_batches && self.fill(&batches, &mut slots, &mut ring)?;
            if !slots.is_empty() {
                self.dispatcher.submit(self.lanes, ring.uploaded, |recorder| {
                    if std::mem::take(&mut is_first) {
                        recorder.encoder.clear_buffer(&self.lane_states, 0, None);
                    }
                    recorder.dispatch(&self.kernel, &self.bindings, self.lanes / self.shape.workgroup_size);
                })?;
            }
            if self.dispatcher.is_full() {
                let report = self.dispatcher.collect()?;
                slots.settle(&report)?;
                ring.taken_last_time = report.word(ITEMS_TAKEN);
                ring.taken = ring.taken.wrapping_add(ring.taken_last_time);
                let is_idle = ring.taken_last_time == 0 && report.wide(STEPS) == 0;
                idle_reports = if is_idle { idle_reports + 1 } else { 0 };
                if idle_reports > MOST_IDLE_REPORTS {
                    return Err(Failure::LostWork);
                }
                feed.add_steps(report.wide(STEPS));
                self.tune(&report);
            }
        }
        Ok(())
    }

    /// Uploads enough items for the submissions in flight, and no more, since every open unit is
    /// work that a crash loses. Returns false once the producers have ended.
    fn fill(&self, batches: &Receiver<Batch>, slots: &mut Slots, ring: &mut RingCounters) -> Result<bool> {
        let capacity = self.shape.ring_capacity;
        let wanted = (4 * ring.taken_last_time + self.lanes).min(capacity - BATCH_ITEMS as u32);
        let missing = wanted.saturating_sub(ring.uploaded.wrapping_sub(ring.taken)) as usize;
        let deadline = Instant::now() + FILL_TIME;
        let mut items = Vec::new();
        let mut more_batches = true;
        while items.len() < missing && slots.has_room() {
            match batches.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(mut batch) => {
                    slots.admit(&mut batch);
                    items.append(&mut batch.items);
                }
                Err(reason) => {
                    more_batches = reason == RecvTimeoutError::Timeout;
                    break;
                }
            }
        }
        let place = ring.uploaded % capacity;
        let (to_the_end, wrapped) = items.split_at(items.len().min((capacity - place) as usize));
        for (place, items) in [(place, to_the_end), (0, wrapped)] {
            if !items.is_empty() {
                self.gpu.write(&self.ring, u64::from(place) * size_of::<Item>() as u64, items)?;
            }
        }
        ring.uploaded = ring.uploaded.wrapping_add(items.len() as u32);
        Ok(more_batches)
    }

    fn tune(&mut self, report: &Report<u32>) {
        if report.note != self.lanes {
            return;
        }
        let load = report.wide(STEPS) as f64 / (f64::from(self.lanes) * f64::from(report.step_budget));
        self.dispatcher.pace(report, load);
        while self.dispatcher.pacer.paced_budget() >= 2 * AMPLE_BUDGET && self.lanes < self.shape.most_lanes {
            self.lanes = (2 * self.lanes).min(self.shape.most_lanes);
            self.dispatcher.pacer.halve();
        }
    }
}
