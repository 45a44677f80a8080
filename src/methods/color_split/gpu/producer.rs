//! Packs slices into batches, ahead of the GPU.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use web_time::Instant;

use super::batch::Batch;
use super::capacity::Capacity;
use super::packer::Packer;
use super::tile::Slice;
use crate::gpu::Producer;
use crate::methods::bulk::gpu::lister::Ranks;

/// Some classes take long to list and little time to search. Their batches leave early, to show progress.
const PATIENCE: Duration = Duration::from_millis(250);

/// What all producers of an engine share.
pub struct Stock {
    pub capacity: Capacity,
    pub ranks: Ranks,
    /// Used batches, whose memory is mapped.
    pub spares: Mutex<Vec<Batch>>,
}

pub struct BatchProducer {
    stock: Arc<Stock>,
    /// What did not fit the last batch.
    leftovers: Vec<Slice>,
}

impl BatchProducer {
    pub fn new(stock: Arc<Stock>) -> Self {
        Self { stock, leftovers: Vec::new() }
    }
}

impl Producer for BatchProducer {
    type Order = Slice;
    type Batch = Batch;

    fn next_batch(&mut self, slices: &mut dyn Iterator<Item = Slice>, halt: &AtomicBool) -> Option<Batch> {
        let Stock { capacity, ranks, spares } = &*self.stock;
        let packer = Packer { capacity, ranks, halt };
        let mut batch = spares.lock().unwrap().pop().unwrap_or_else(|| Batch::new(capacity));
        let deadline = Instant::now() + PATIENCE;
        while let Some(mut slice) = self.leftovers.pop().or_else(|| slices.next()) {
            packer.pack(&mut slice, &mut batch, deadline);
            if halt.load(Ordering::Relaxed) {
                return None;
            }
            if batch.shares.is_empty() {
                self.leftovers.extend(slice.split().into_iter().rev());
                continue;
            }
            let is_full = !slice.lists.is_empty() || batch.rows.len() > capacity.rows / 4 * 3;
            self.leftovers.extend((!slice.lists.is_empty()).then_some(slice));
            if is_full || Instant::now() > deadline {
                break;
            }
        }
        (!batch.shares.is_empty()).then_some(batch)
    }
}
