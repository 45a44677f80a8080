//! Joins producers, a driver and retries into an engine.

use std::sync::Arc;

use super::capacity::Capacity;
use super::card::Card;
use super::driver::Driver;
use super::shader::Dialect;
use crate::board::Size;
use crate::error::Result;
use crate::gpu::{Adapter, Crew, Gpu, Retries};
use crate::methods::bulk::gpu::host::order::orders;
use crate::methods::bulk::gpu::host::packer::Packer;
use crate::methods::bulk::gpu::host::producer::{BatchProducer, Stock};
use crate::methods::bulk::gpu::host::room::Rooms;
use crate::methods::bulk::gpu::host::tallied::Tallied;
use crate::methods::bulk::gpu::host::variant::Variant;
use crate::seam::settings::Settings;
use crate::seam::{Engine, Feed, Needs, Running, Tuning};

pub struct GpuEngine {
    pub(in crate::methods::bulk::gpu) retries: Retries,
    pub(in crate::methods::bulk::gpu) driver: Driver,
}

impl GpuEngine {
    pub async fn new(size: Size, adapter: &Adapter, settings: &Settings) -> Result<Self> {
        let gpu = Gpu::open(adapter, &settings.gpu).await?;
        let capacity = Capacity::new(size, adapter.kind, &gpu.device.limits(), settings)?;
        let stock = Arc::new(Stock::new(Rooms::new(size, capacity.most_placements, capacity.wants_large_batches)));
        let card = Card::new(gpu, Dialect::suiting(adapter), capacity)?;
        Ok(Self { retries: Retries::default(), driver: Driver::new(card, stock) })
    }
}

impl<P: Tallied + Clone> Engine<P> for GpuEngine {
    fn run<'a>(&'a mut self, feed: &'a dyn Feed<P>) -> Running<'a> {
        let Self { retries, driver } = self;
        Box::pin(async move {
            let (gpu, capacity, stock) = (driver.card.gpu.clone(), driver.card.capacity, Arc::clone(&driver.stock));
            // With no backlog, each producer holds at most one batch.
            let crew = Crew { producers: capacity.producers, backlog: 0 };
            let attempt = async |feed: &dyn Feed<P>| {
                let producer = || BatchProducer::new(Packer::new(capacity.workgroup_sizes), Arc::clone(&stock));
                crew.run(&gpu, producer, orders(feed), async |batches| driver.drive(batches, feed).await).await
            };
            retries.run(&gpu, feed, attempt).await
        })
    }

    fn needs(&mut self, _: &P) -> Needs {
        Needs { memory: Some(self.driver.card.capacity.memory()), ..Needs::default() }
    }

    fn tuning(&self) -> Tuning {
        let Card { capacity, dispatcher, .. } = &self.driver.card;
        let values = [
            ("workgroup-size", capacity.workgroup_sizes.of(capacity.size, Variant::AnyDepth)),
            ("lanes", capacity.lanes),
            ("step-budget", dispatcher.pacer.budget()),
            ("threads", capacity.producers as u32),
        ];
        values.into_iter().map(|(setting, value)| (setting.into(), value.to_string())).collect()
    }
}
