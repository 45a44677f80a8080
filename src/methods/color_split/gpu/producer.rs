//! A host thread that packs batches for the GPU.

use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::sync::mpsc::SyncSender;
use std::time::{Duration, Instant};

use super::batch::Batch;
use super::packer::Packer;
use super::planner::Planner;

/// Some classes take long to list and little time to search. Their batches leave early, to show progress.
const PATIENCE: Duration = Duration::from_millis(250);

/// Sends batches until the feed is dry or the run ends. `spares` holds used ones, whose memory is mapped.
pub fn produce(packer: Packer, planner: &Mutex<Planner>, spares: &Mutex<Vec<Batch>>, out: &SyncSender<Batch>) {
    let empty_batch = || spares.lock().unwrap().pop().unwrap_or_else(|| Batch::new(packer.capacity));
    let next_slice = || planner.lock().unwrap().next_slice();
    let mut leftovers = Vec::new();
    let mut batch = empty_batch();
    let mut deadline = Instant::now() + PATIENCE;
    while let Some(mut slice) = leftovers.pop().or_else(next_slice) {
        packer.pack(&mut slice, &mut batch, deadline);
        if packer.halt.load(Ordering::Relaxed) {
            return;
        }
        if batch.shares.is_empty() {
            leftovers.extend(slice.split().into_iter().rev());
            continue;
        }
        let is_full = !slice.lists.is_empty() || batch.rows.len() > packer.capacity.rows / 4 * 3;
        leftovers.extend((!slice.lists.is_empty()).then_some(slice));
        if is_full || Instant::now() > deadline {
            if out.send(batch).is_err() {
                return;
            }
            batch = empty_batch();
            deadline = Instant::now() + PATIENCE;
        }
    }
    if !batch.shares.is_empty() {
        // Nobody listens if the run has ended in the meantime.
        let _ = out.send(batch);
    }
}
