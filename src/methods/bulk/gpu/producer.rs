//! Packs orders into batches, ahead of the GPU.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use web_time::Instant;

use super::Packer;
use super::batch::{Batch, Work};
use super::capacity::Capacity;
use super::room::Rooms;
use crate::gpu::Producer;

/// Some classes take long to list and little time to search. Their batches leave early, to show progress.
const PATIENCE: Duration = Duration::from_millis(250);

/// What the driver and all producers of an engine share.
pub struct Stock<W> {
    pub rooms: Rooms,
    /// Used batches, whose memory is mapped.
    spares: Mutex<Vec<Batch<W>>>,
}

impl<W: Work> Stock<W> {
    pub fn new(capacity: &Capacity) -> Self {
        Self { rooms: Rooms::new(capacity), spares: Mutex::default() }
    }

    pub fn empty_batch(&self) -> Batch<W> {
        let (room, spare) = (self.rooms.current(), self.spares.lock().unwrap().pop());
        spare.filter(|spare| spare.room == room).unwrap_or_else(|| Batch::new(room))
    }

    pub fn recycle(&self, mut batch: Batch<W>) {
        batch.clear();
        self.spares.lock().unwrap().push(batch);
    }
}

pub struct BatchProducer<P: Packer> {
    packer: P,
    stock: Arc<Stock<P::Work>>,
    /// What did not fit the last batch. The last comes next.
    leftovers: Vec<P::Order>,
}

impl<P: Packer> BatchProducer<P> {
    pub fn new(packer: P, stock: Arc<Stock<P::Work>>) -> Self {
        Self { packer, stock, leftovers: Vec::new() }
    }
}

impl<P: Packer> Producer for BatchProducer<P> {
    type Order = P::Order;
    type Batch = Batch<P::Work>;

    fn next_batch(&mut self, orders: &mut dyn Iterator<Item = P::Order>, halt: &AtomicBool) -> Option<Self::Batch> {
        let mut batch = self.stock.empty_batch();
        let deadline = Instant::now() + PATIENCE;
        while let Some(order) = self.leftovers.pop().or_else(|| orders.next()) {
            let rest = self.packer.pack(order, &mut batch, deadline, halt);
            if halt.load(Ordering::Relaxed) {
                return None;
            }
            if batch.parts.is_empty() {
                let smaller = P::split(rest.expect("nothing of it was packed"), batch.room, &self.stock.rooms);
                self.leftovers.extend(smaller.into_iter().rev());
                self.stock.recycle(batch);
                batch = self.stock.empty_batch();
                continue;
            }
            let is_late = Instant::now() > deadline;
            batch.is_full = !is_late && (rest.is_some() || batch.table_rows > batch.room.table_rows / 4 * 3);
            self.leftovers.extend(rest);
            if batch.is_full || is_late {
                break;
            }
        }
        (!batch.parts.is_empty()).then_some(batch)
    }
}
