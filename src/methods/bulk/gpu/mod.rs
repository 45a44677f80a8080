//! The GPU engine of the two bulk methods. `docs/color-split-gpu.md` explains the design.
//!
//! Host threads list each color's placements on the odd columns, and pack them into batches. The GPU completes them
//! on the even columns. A method says how with a [`Packer`] for the host and [`Passes`] for the GPU.

pub mod batch;
pub mod capacity;
pub mod card;
mod driver;
pub mod lister;
mod open_jobs;
mod producer;
pub mod report;
pub mod room;
pub mod route;
#[cfg(test)]
pub mod testing;
pub mod walk;
pub mod workspace;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use web_time::Instant;

use self::batch::{Batch, Work};
use self::capacity::Capacity;
use self::card::Card;
use self::driver::{Driver, Note};
use self::producer::{BatchProducer, Stock};
use self::room::{Room, Rooms};
use self::workspace::Submission;
use crate::board::Size;
use crate::error::Result;
use crate::gpu::{Adapter, AdapterKind, Crew, Failure, Gpu, Retries};
use crate::seam::settings::Settings;
use crate::seam::{Engine, Feed, Running, Tuning};

pub type Report = crate::gpu::Report<Note>;

/// A method's work on the host. Each producer thread has a packer of its own.
pub trait Packer: Send + 'static {
    type Piece: Clone + Send;
    /// Parts of jobs that share their lists, and so are best packed together.
    type Order: Send + 'static;
    type Work: Work;
    type Passes: Passes<Work = Self::Work>;

    fn new(capacity: &Capacity) -> Self;

    /// Cuts the feed's jobs into orders. It finishes a job that needs no search by itself.
    fn orders<'f>(feed: &'f dyn Feed<Self::Piece>, rooms: &'f Rooms) -> impl Iterator<Item = Self::Order> + 'f;

    /// Moves the front of an order into a batch, until the batch is full or, once it has moved anything, the
    /// deadline has passed. Returns what is left.
    fn pack(
        &mut self,
        order: Self::Order,
        batch: &mut Batch<Self::Work>,
        deadline: Instant,
        halt: &AtomicBool,
    ) -> Option<Self::Order>;

    /// What to pack instead of an order of which nothing fits an empty batch with this room.
    fn split(order: Self::Order, room: Room, rooms: &Rooms) -> Vec<Self::Order>;
}

/// A method's work on the GPU: how far one batch has come, and what it needs next.
pub trait Passes: Sized {
    type Work;

    /// Unless the user sets one.
    fn workgroup_size(size: Size, kind: AdapterKind) -> u32;

    /// The most that a lane keeps between dispatches.
    fn saved_bytes_per_lane(size: Size) -> usize;

    /// For a batch that has table rows.
    fn new(batch: &Batch<Self::Work>, card: &Card) -> Self;

    /// The sizes of its buffers, from [`workspace::FIRST_OWN_BUFFER`] on.
    fn buffer_bytes(&self, work: &Self::Work) -> Vec<usize>;

    /// Before the first one, the driver uploads the placements and clears the table.
    fn next_submission<'b>(&mut self, batch: &'b Batch<Self::Work>, card: &mut Card) -> Result<Submission<'b>>;

    /// Takes in the report of its last submission, and says whether the batch is now done.
    fn absorb(&mut self, report: &Report, card: &mut Card) -> Result<bool, Failure>;

    /// Roughly, from 0 to 1.
    fn fraction_done(&self) -> f64;
}

pub struct GpuEngine<P: Packer> {
    retries: Retries,
    driver: Driver<P>,
}

impl<P: Packer> GpuEngine<P> {
    pub async fn new(size: Size, adapter: &Adapter, settings: &Settings) -> Result<Self> {
        let gpu = Gpu::open(adapter, &settings.gpu).await?;
        let capacity = Capacity::new::<P::Passes>(size, gpu.kind, &gpu.device.limits(), settings)?;
        Self::with_capacity(gpu, adapter, capacity)
    }

    fn with_capacity(gpu: Gpu, adapter: &Adapter, capacity: Capacity) -> Result<Self> {
        let stock = Arc::new(Stock::new(&capacity));
        Ok(Self { retries: Retries::default(), driver: Driver::new(Card::new(gpu, adapter, capacity)?, stock) })
    }
}

impl<P: Packer> Engine<P::Piece> for GpuEngine<P> {
    fn run<'a>(&'a mut self, feed: &'a dyn Feed<P::Piece>) -> Running<'a> {
        let Self { retries, driver } = self;
        Box::pin(async move {
            let (gpu, capacity, stock) = (driver.card.gpu.clone(), driver.card.capacity, Arc::clone(&driver.stock));
            // With no backlog, each producer holds at most one batch.
            let crew = Crew { producers: capacity.producers, backlog: 0 };
            let attempt = async |feed: &dyn Feed<P::Piece>| {
                let producer = || BatchProducer::new(P::new(&capacity), Arc::clone(&stock));
                let orders = P::orders(feed, &stock.rooms);
                crew.run(&gpu, producer, orders, async |batches| driver.drive(batches, feed).await).await
            };
            retries.run(&gpu, feed, attempt).await
        })
    }

    fn tuning(&self) -> Tuning {
        let Card { capacity, lanes, dispatcher, .. } = &self.driver.card;
        let values = [
            ("workgroup-size", capacity.workgroup_size),
            ("lanes", lanes.count()),
            ("step-budget", dispatcher.pacer.budget()),
            ("threads", capacity.producers as u32),
        ];
        values.into_iter().map(|(setting, value)| (setting.into(), value.to_string())).collect()
    }
}
