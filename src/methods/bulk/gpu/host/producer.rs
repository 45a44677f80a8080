//! Packs orders into batches, ahead of the GPU.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use web_time::Instant;

use super::batch::Batch;
use super::order::Order;
use super::packer::Packer;
use super::room::{Room, Rooms};
use crate::gpu::Producer;

/// Some classes take long to list and little time to search. Their batches leave early, to show progress.
const PATIENCE: Duration = Duration::from_millis(250);

/// What the feeder and all producers of an engine share.
pub struct Stock {
    pub rooms: Rooms,
    /// Used batches, whose memory is mapped.
    spares: Mutex<Vec<Batch>>,
}

impl Stock {
    pub fn new(rooms: Rooms) -> Self {
        Self { rooms, spares: Mutex::default() }
    }

    pub fn empty_batch(&self) -> Batch {
        let (room, spare) = (self.rooms.current(), self.spares.lock().unwrap().pop());
        spare.filter(|spare| spare.room == room).unwrap_or_else(|| Batch::new(room))
    }

    pub fn recycle(&self, mut batch: Batch) {
        batch.clear();
        self.spares.lock().unwrap().push(batch);
    }
}

pub struct BatchProducer {
    packer: Packer,
    stock: Arc<Stock>,
    /// What did not fit the last batch. The last comes next.
    leftovers: Vec<Order>,
}

impl BatchProducer {
    pub fn new(packer: Packer, stock: Arc<Stock>) -> Self {
        Self { packer, stock, leftovers: Vec::new() }
    }

    /// What to pack instead of an order of which nothing fits an empty batch with this room. Any cut repeats searches,
    /// so a larger batch comes first.
    fn make_fit(&self, order: Order, room: Room) -> Vec<Order> {
        self.stock.rooms.grow_to(2 * room.placements);
        if self.stock.rooms.current().placements > room.placements { vec![order] } else { order.split() }
    }
}

impl Producer for BatchProducer {
    type Order = Order;
    type Batch = Batch;

    fn next_batch(&mut self, orders: &mut dyn Iterator<Item = Order>, halt: &AtomicBool) -> Option<Self::Batch> {
        let mut batch = self.stock.empty_batch();
        let deadline = Instant::now() + PATIENCE;
        while let Some(order) = self.leftovers.pop().or_else(|| orders.next()) {
            let rest = self.packer.pack(order, &mut batch, deadline, halt);
            if halt.load(Ordering::Relaxed) {
                return None;
            }
            if batch.parts.is_empty() {
                let smaller = self.make_fit(rest.expect("nothing of it was packed"), batch.room);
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
