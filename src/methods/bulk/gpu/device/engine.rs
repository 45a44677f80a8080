//! Joins producers, a feeder and retries into an engine.

use std::sync::Arc;

use super::capacity::Capacity;
use super::card::Card;
use super::feeder::BatchFeeder;
use super::shader::Dialect;
use crate::board::Size;
use crate::error::Result;
use crate::gpu::{Adapter, Crew, Gpu, Retries};
use crate::methods::bulk::gpu::host::{BatchProducer, Packer, Rooms, Stock, Tallied, Variant, orders};
use crate::seam::{Engine, Feed, Needs, Running, Settings, Tuning, tuning};

pub struct GpuEngine {
    pub(in crate::methods::bulk::gpu) retries: Retries,
    pub(in crate::methods::bulk::gpu) feeder: BatchFeeder,
}

impl GpuEngine {
    pub async fn new(size: Size, adapter: &Adapter, settings: &Settings) -> Result<Self> {
        let gpu = Gpu::open(adapter, &settings.gpu).await?;
        let capacity = Capacity::new(size, adapter.kind, &gpu.device.limits(), settings)?;
        let stock = Arc::new(Stock::new(Rooms::new(size, capacity.most_placements, capacity.wants_large_batches)));
        let card = Card::new(gpu, Dialect::suiting(adapter), capacity)?;
        Ok(Self { retries: Retries::default(), feeder: BatchFeeder::new(card, stock) })
    }
}

impl<P: Tallied + Clone> Engine<P> for GpuEngine {
    fn run<'a>(&'a mut self, feed: &'a dyn Feed<P>) -> Running<'a> {
        let Self { retries, feeder } = self;
        Box::pin(async move {
            let (gpu, capacity, stock) = (feeder.card.gpu.clone(), feeder.card.capacity, Arc::clone(&feeder.stock));
            // With no backlog, each producer holds at most one batch.
            let crew = Crew { producers: capacity.producers, backlog: 0 };
            let attempt = async |feed: &dyn Feed<P>| {
                let producer = || BatchProducer::new(Packer::new(capacity.workgroup_sizes), Arc::clone(&stock));
                crew.run(&gpu, producer, orders(feed), async |batches| feeder.drive(batches, feed).await).await
            };
            retries.run(&gpu, feed, attempt).await
        })
    }

    fn needs(&mut self, _: &P) -> Needs {
        Needs { memory: Some(self.feeder.card.capacity.memory()), ..Needs::default() }
    }

    fn tuning(&self) -> Tuning {
        let Card { capacity, dispatcher, .. } = &self.feeder.card;
        tuning(&[
            ("workgroup-size", &capacity.workgroup_sizes.of(capacity.size, Variant::AnyDepth)),
            ("lanes", &capacity.lanes),
            ("step-budget", &dispatcher.pacer.budget()),
            ("threads", &capacity.producers),
        ])
    }
}
