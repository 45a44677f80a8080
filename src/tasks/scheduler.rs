//! Runs a list of units on several devices at once, and hands what comes back to a [`Bookkeeper`].

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::probes::Supplier;
use super::progress::{Meter, TICK};
use super::unit_feed::{Outcome, Shared, UnitFeed};
use super::{Cancel, Event, Target};
use crate::error::{Discrepancy, Error, Result};
use crate::methods::Engines;
use crate::plan::{Effort, Plan, Units};
use crate::seam::settings::Settings;
use crate::seam::workers;
use crate::store::Note;

const LONGEST_NAP: Duration = Duration::from_millis(10);

/// What a task does with results. It is called on the task's own thread, and an error stops the run.
/// A `device` is a place in the list of targets.
pub trait Bookkeeper {
    /// May come more than once for a unit that was repeated.
    fn record(&mut self, unit: u32, subtotal: u128, device: usize) -> Result<()>;

    fn pass_probe(&mut self, _device: usize) {}

    /// The device got a probe wrong. The run is stopping, and nothing that it computed can be trusted.
    fn distrust(&mut self, device: usize);

    /// Called ten times a second, with the time spent so far.
    fn save(&mut self, elapsed: Duration) -> Result<()>;

    fn tell(&mut self, event: Event);
}

pub struct Scheduler<'a, M> {
    pub method: &'a M,
    pub plan: &'a Plan,
    pub units: &'a Units,
    pub targets: &'a [Target],
    pub settings: &'a Settings,
    pub cancel: &'a Cancel,
}

impl<M: Engines> Scheduler<'_, M> {
    /// Returns once every unit of `todo` has been recorded.
    pub fn run(&self, todo: &[u32], meter: &mut Meter, books: &mut dyn Bookkeeper) -> Result<Effort> {
        let shared = &Shared::new(self, todo);
        let own_units = todo.iter().copied().filter(|&unit| !self.units.is_symmetric(unit)).collect();
        let has_gpu = self.targets.iter().any(|target| target.adapter().is_some());
        let supplier =
            Supplier::new(self.method, own_units, if has_gpu { self.method.variant_units() } else { Vec::new() });
        thread::scope(|scope| {
            let (sender, outcomes) = mpsc::channel();
            let start = |device| {
                let feed = UnitFeed::new(shared, device, sender.clone());
                thread::Builder::new().spawn_scoped(scope, move || feed.work(&mut || true)).err()
            };
            let refusals: Vec<_> = (0..self.targets.len()).filter_map(start).collect();
            let working = self.targets.len() - refusals.len();
            let mut listener =
                Listener { shared, outcomes, supplier, meter, books, working, next_tick: Instant::now() + TICK };
            let heard = if working == 0 {
                listener.work_and_listen(UnitFeed::new(shared, 0, sender))
            } else {
                drop(sender);
                for refusal in refusals {
                    listener.books.tell(Event::Note(Note::DeviceLeft(workers::no_thread(refusal))));
                }
                listener.listen()
            };
            shared.halt.cancel();
            heard
        })?;
        if shared.queue.is_finished() {
            Ok(*shared.effort.lock().unwrap())
        } else if self.cancel.is_cancelled() {
            Err(Error::Cancelled)
        } else {
            Err(Error::Device("the devices stopped with work left unfinished".into()))
        }
    }
}

/// The task's own thread: it keeps the books, reports progress, and makes the probes.
struct Listener<'a, 'u, M: Engines> {
    shared: &'a Shared<'a, M>,
    outcomes: Receiver<(usize, Outcome)>,
    supplier: Supplier<'a, M>,
    meter: &'a mut Meter<'u>,
    books: &'a mut dyn Bookkeeper,
    /// The devices that have not failed.
    working: usize,
    next_tick: Instant,
}

impl<M: Engines> Listener<'_, '_, M> {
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

    /// For a process that may start no thread: the first device works here, and pauses between jobs.
    fn work_and_listen(&mut self, feed: UnitFeed<M>) -> Result<()> {
        let mut heard = self.attend();
        feed.pausing().work(&mut || {
            heard = std::mem::replace(&mut heard, Ok(())).and_then(|()| self.attend());
            heard.is_ok()
        });
        heard.and_then(|()| self.attend())
    }

    /// Does all that is due.
    fn attend(&mut self) -> Result<()> {
        while let Ok((device, outcome)) = self.outcomes.try_recv() {
            self.hear(device, outcome)?;
        }
        if Instant::now() >= self.next_tick {
            self.next_tick = Instant::now() + TICK;
            self.books.save(self.meter.elapsed())?;
            self.books.tell(Event::Progress(self.meter.read(self.shared.queue.cost_done())));
        }
        if self.shared.probes.has_room()
            && !self.shared.is_stopped()
            && let Some((probe, expected)) = self.supplier.next(&|| self.shared.is_stopped())
        {
            self.shared.probes.offer(&probe, expected);
        }
        Ok(())
    }

    fn hear(&mut self, device: usize, outcome: Outcome) -> Result<()> {
        match outcome {
            Outcome::Finished { unit, subtotal } => self.books.record(unit, subtotal, device)?,
            Outcome::ProbePassed => self.books.pass_probe(device),
            Outcome::ProbeFailed(mismatch) => {
                self.books.distrust(device);
                return Err(Discrepancy::Probe(mismatch).into());
            }
            Outcome::Failed(cause) if cause.is_of_a_device() && self.working > 1 => {
                self.working -= 1;
                self.books.tell(Event::Note(Note::DeviceLeft(cause)));
            }
            Outcome::Failed(error) => return Err(error),
        }
        Ok(())
    }
}
