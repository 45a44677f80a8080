//! Runs a list of units on several devices at once, and enters what comes back in the books.

use std::collections::BTreeSet;
use std::pin::pin;
use std::task::Poll;
use std::time::Duration;
use std::{future, thread};

use flume::{Receiver, RecvTimeoutError};
use web_time::Instant;

use super::Event;
use super::books::Books;
use super::probes::Supplier;
use super::progress::{Meter, TICK};
use super::queue::{Queue, Source};
use super::run::{Role, Run};
use super::scheduler::{Scheduler, Staffing};
use super::unit_feed::{Outcome, Outcomes, Shared, UnitFeed};
use crate::error::{Discrepancy, Error, Result};
use crate::plan::Effort;
use crate::seam::workers;
use crate::store::Note;

const LONGEST_NAP: Duration = Duration::from_millis(10);

impl Scheduler<'_> {
    /// Ends once every unit of `todo` is in the books, and those of `to_repeat` twice. Its caller then saves them.
    pub async fn run(
        self,
        todo: &[u32],
        to_repeat: BTreeSet<u32>,
        meter: &mut Meter<'_>,
        books: &mut Books<'_>,
        role: &mut dyn Role,
    ) -> Result<Effort> {
        let queue = &Queue::new(self.units, todo.to_vec(), to_repeat, self.targets.len());
        let (shared, run) = (&Shared::new(self, queue), Run::begin(books, role, self.units, self.targets)?);
        let own_units = todo.iter().copied().filter(|&unit| !self.units.is_symmetric(unit)).collect();
        let (supplier, (sender, outcomes)) =
            (Supplier::new(&self.units.method, own_units, self.targets), flume::unbounded());
        let mut listener =
            Listener { shared, queue, outcomes, supplier, meter, run, working: 1, next_tick: Instant::now() + TICK };
        let unstaffed = match self.staffing {
            Staffing::ThreadForEachDevice => listener.start_threads_and_listen(self.targets.len(), sender),
            Staffing::CallersThread => Ok(Some(sender)),
        };
        let ending = match unstaffed {
            Ok(Some(sender)) => listener.work_and_listen(UnitFeed::new(shared, 0, sender)).await,
            staffed => staffed.map(drop),
        };
        let ending = listener.hear_the_rest(ending);
        listener.run.end();
        ending?;
        if queue.is_finished() {
            Ok(*shared.effort.lock().unwrap())
        } else if self.cancel.is_cancelled() {
            Err(Error::Cancelled)
        } else {
            Err(Error::device("the devices stopped with work left unfinished"))
        }
    }
}

/// The task's own thread: it keeps the books, reports progress, and makes the probes.
struct Listener<'a, 'u, 'r, 'b> {
    shared: &'a Shared<'a>,
    queue: &'a Queue<'a>,
    outcomes: Receiver<(usize, Outcome)>,
    supplier: Supplier<'a>,
    meter: &'a mut Meter<'u>,
    run: Run<'r, 'b>,
    /// The devices that have not failed.
    working: usize,
    next_tick: Instant,
}

impl Listener<'_, '_, '_, '_> {
    /// Hands `sender` back if no thread could be started.
    fn start_threads_and_listen(&mut self, devices: usize, sender: Outcomes) -> Result<Option<Outcomes>> {
        let shared = self.shared;
        thread::scope(|scope| {
            let start = |device| {
                let feed = UnitFeed::new(shared, device, sender.clone());
                thread::Builder::new().spawn_scoped(scope, move || pollster::block_on(feed.work())).err()
            };
            let refusals: Vec<_> = (0..devices).filter_map(start).collect();
            if refusals.len() == devices {
                return Ok(Some(sender));
            }
            drop(sender);
            self.working = devices - refusals.len();
            for refusal in refusals {
                self.run.books.note(Note::DeviceLeft(workers::no_thread(refusal)));
            }
            let heard = self.listen();
            shared.halt.cancel();
            heard.map(|()| None)
        })
    }

    /// Until every device's thread has ended.
    fn listen(&mut self) -> Result<()> {
        let started = Instant::now();
        loop {
            self.attend()?;
            // Waking this thread for each of thousands of short units would slow the workers.
            thread::sleep((started.elapsed() / 200).min(LONGEST_NAP));
            match self.outcomes.recv_timeout(self.next_tick.saturating_duration_since(Instant::now())) {
                Ok((device, outcome)) => self.hear(device, outcome)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
        }
    }

    /// The device works on this thread, and whenever it gives way, what is due gets done.
    async fn work_and_listen(&mut self, feed: UnitFeed<'_>) -> Result<()> {
        self.attend()?;
        let feed = feed.giving_way();
        let mut working = pin!(feed.work());
        future::poll_fn(|context| {
            let polled = working.as_mut().poll(context);
            match self.attend() {
                Ok(()) => polled.map(Ok),
                failed => Poll::Ready(failed),
            }
        })
        .await
    }

    /// Does all that is due.
    fn attend(&mut self) -> Result<()> {
        while let Ok((device, outcome)) = self.outcomes.try_recv() {
            self.hear(device, outcome)?;
        }
        if Instant::now() >= self.next_tick {
            self.next_tick = Instant::now() + TICK;
            self.run.save()?;
            (self.run.books.observe)(Event::Progress(self.meter.read(self.queue.cost_done())));
        }
        self.shared.supply_probe(&mut self.supplier);
        Ok(())
    }

    /// However a run ends, a fault that one of its devices has already met must get into the books.
    fn hear_the_rest(&mut self, ending: Result<()>) -> Result<()> {
        let rest: Vec<_> =
            self.outcomes.try_iter().filter(|(_, outcome)| !matches!(outcome, Outcome::Failed(_))).collect();
        rest.into_iter().fold(ending, |ending, (device, outcome)| match (ending, self.hear(device, outcome)) {
            (Err(error), _) if error.is_miscount() => Err(error),
            (ending, heard) => heard.and(ending),
        })
    }

    fn hear(&mut self, device: usize, outcome: Outcome) -> Result<()> {
        match outcome {
            Outcome::Finished { unit, subtotal } => self.run.record(unit, subtotal, device)?,
            Outcome::ProbePassed => self.run.pass_probe(device),
            Outcome::ProbeFailed(mismatch) => {
                self.run.fail_probe(device, mismatch.probe.clone(), mismatch.counted, mismatch.expected);
                return Err(Discrepancy::Probe(mismatch).into());
            }
            Outcome::Failed(cause @ Error::Device(_)) if self.working > 1 => {
                self.working -= 1;
                self.run.books.note(Note::DeviceLeft(cause));
            }
            Outcome::Failed(error) => return Err(error),
        }
        Ok(())
    }
}
