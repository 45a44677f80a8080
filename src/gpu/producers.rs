//! The host work that feeds a GPU: on threads of its own, or stepped by the engine between its awaits.
//!
//! The engine keeps the feed, and hands out *orders*. Each [`Producer`] turns orders into batches. It owns all that
//! it uses, so its thread borrows nothing, and the engine never has to block until that thread ends.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{future, panic, thread};

use futures_lite::FutureExt;
use futures_timer::Delay;

use super::{Failure, Gpu};
use crate::seam::runtime::Runtime;
use crate::seam::workers::no_thread;

pub trait Producer: Send + 'static {
    type Order: Send + 'static;
    type Batch: Send + 'static;

    /// Takes as many orders as it needs. `None` once they have run out and all is handed over.
    /// Long work should give up when `halt` is set: nobody wants its result then.
    fn next_batch(&mut self, orders: &mut dyn Iterator<Item = Self::Order>, halt: &AtomicBool) -> Option<Self::Batch>;
}

/// The answer to an engine that asks for a batch.
pub enum Supply<B> {
    Batch(B),
    NotYet,
    /// Every order was filled.
    Ended,
}

/// Where an engine takes its batches from. Those of one producer come in the order made.
pub struct Batches<'a, P: Producer>(Origin<'a, P>);

enum Origin<'a, P: Producer> {
    Threads(flume::Receiver<P::Batch>),
    Inline { producer: P, orders: &'a mut dyn Iterator<Item = P::Order> },
}

impl<P: Producer> Batches<'_, P> {
    /// One batch that was made by hand.
    #[cfg(test)]
    pub fn only(batch: P::Batch) -> Self {
        let (sender, batches) = flume::bounded(1);
        assert!(sender.send(batch).is_ok());
        Self(Origin::Threads(batches))
    }

    /// A batch that is waiting, or one that comes within `patience`. With no threads it makes one now.
    pub async fn next(&mut self, patience: Duration) -> Supply<P::Batch> {
        let supply = |batch: Option<P::Batch>| batch.map_or(Supply::Ended, Supply::Batch);
        match &mut self.0 {
            Origin::Inline { producer, orders } => supply(producer.next_batch(orders, &AtomicBool::new(false))),
            Origin::Threads(batches) => match batches.try_recv() {
                Err(flume::TryRecvError::Empty) if patience.is_zero() => Supply::NotYet,
                Err(flume::TryRecvError::Empty) => {
                    let give_up = async {
                        Delay::new(patience).await;
                        Supply::NotYet
                    };
                    async { supply(batches.recv_async().await.ok()) }.or(give_up).await
                }
                batch => supply(batch.ok()),
            },
        }
    }
}

/// How many producers there are, and how far they may work ahead.
#[derive(Clone, Copy, Debug)]
pub struct Crew {
    /// At least one. With no threads there is exactly one, whatever this says.
    pub producers: usize,
    /// Finished batches that may wait, besides the one that each producer holds.
    pub backlog: usize,
}

impl Crew {
    /// Runs `consume` on the batches that producers make of `orders`. When it returns, so have they.
    pub async fn run<P: Producer>(
        self,
        gpu: &Gpu,
        mut new_producer: impl FnMut() -> P,
        orders: impl Iterator<Item = P::Order>,
        consume: impl AsyncFnOnce(Batches<'_, P>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let orders = &mut orders.fuse();
        if gpu.settings.runtime != Runtime::Threads {
            return consume(Batches(Origin::Inline { producer: new_producer(), orders })).await;
        }

        let (order_sender, order_receiver) = flume::bounded(self.producers);
        let (batch_sender, batch_receiver) = flume::bounded(self.backlog);
        let (ending_sender, endings) = flume::unbounded();
        let halt = HaltOnDrop(Arc::default());
        for ((batches, ending), started) in std::iter::repeat_n((batch_sender, ending_sender), self.producers).zip(0..)
        {
            let (mut producer, inbox, halt) = (new_producer(), order_receiver.clone(), Arc::clone(&halt.0));
            let produce = move || {
                while let Some(batch) = producer.next_batch(&mut inbox.iter(), &halt)
                    && batches.send(batch).is_ok()
                {}
            };
            let report_ending = move || drop(ending.send(panic::catch_unwind(panic::AssertUnwindSafe(produce))));
            match thread::Builder::new().spawn(report_ending) {
                Err(cause) if started == 0 => return Err(no_thread(cause).into()),
                // Those that did start take over the work of any that could not.
                _ => {}
            }
        }
        drop(order_receiver);

        let hand_out = async move {
            for order in orders {
                if order_sender.send_async(order).await.is_err() {
                    break;
                }
            }
            drop(order_sender);
            future::pending().await
        };
        let outcome = hand_out.or(consume(Batches(Origin::Threads(batch_receiver)))).await;
        drop(halt);
        while let Ok(ending) = endings.recv_async().await {
            ending.unwrap_or_else(|cause| panic::resume_unwind(cause));
        }
        outcome
    }
}

/// Stops the producers even if the engine's future is dropped half way.
struct HaltOnDrop(Arc<AtomicBool>);

impl Drop for HaltOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::testing::open;
    use crate::seam::GpuSettings;

    /// Answers each order with itself and the thread that did so, and panics at 13,000.
    struct Echo;

    impl Producer for Echo {
        type Order = u32;
        type Batch = (u32, thread::ThreadId);

        fn next_batch(&mut self, orders: &mut dyn Iterator<Item = u32>, _: &AtomicBool) -> Option<Self::Batch> {
            orders.next().inspect(|&order| assert_ne!(order, 13_000)).map(|order| (order, thread::current().id()))
        }
    }

    /// The first `wanted` batches.
    fn take(runtime: Runtime, orders: std::ops::Range<u32>, wanted: usize) -> Option<Vec<(u32, thread::ThreadId)>> {
        let gpu = open(&GpuSettings { runtime, ..Default::default() })?;
        let mut taken = Vec::new();
        let consume = async |mut batches: Batches<'_, Echo>| {
            while taken.len() < wanted {
                match batches.next(Duration::from_micros(20)).await {
                    Supply::Batch(batch) => taken.push(batch),
                    Supply::NotYet => {}
                    Supply::Ended => break,
                }
            }
            Ok(())
        };
        pollster::block_on(Crew { producers: 3, backlog: 0 }.run(&gpu, || Echo, orders, consume)).unwrap();
        Some(taken)
    }

    #[test]
    fn each_order_is_filled_once_and_an_event_loop_uses_no_thread() {
        for runtime in [Runtime::Threads, Runtime::EventLoop] {
            let Some(mut batches) = take(runtime, 0..500, usize::MAX) else { return };
            batches.sort_by_key(|(order, _)| *order);
            assert!(batches.iter().map(|(order, _)| *order).eq(0..500), "{runtime:?}");
            let is_inline = runtime == Runtime::EventLoop;
            assert!(batches.iter().all(|(_, maker)| (*maker == thread::current().id()) == is_inline), "{runtime:?}");
        }
    }

    #[test]
    fn an_engine_may_leave_early_and_a_producers_panic_reaches_it() {
        let Some(batches) = take(Runtime::Threads, 20_000..u32::MAX, 5) else { return };
        assert_eq!(batches.len(), 5);
        assert!(panic::catch_unwind(|| take(Runtime::Threads, 12_990..13_010, usize::MAX)).is_err());
    }
}
