//! Runs a list of units on several devices at once, and hands what comes back to a [`Bookkeeper`].

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::probes::Probes;
use super::progress::{Meter, TICK};
use super::queue::Queue;
use super::{Cancel, Event, Target};
use crate::error::{Discrepancy, Error, Mismatch, Result};
use crate::methods::symmetric::{WithSymmetric, Work};
use crate::methods::{Engines, MethodKind};
use crate::plan::{Effort, Units};
use crate::seam::settings::Settings;
use crate::seam::{Engine, Feed, Job, JobId};
use crate::store::Note;

const LONGEST_NAP: Duration = Duration::from_millis(10);
/// Other jobs go by the number of their unit.
const PROBE_JOB: JobId = JobId(u64::MAX);

/// What a task does with results. It is called on the task's own thread, and an error stops the run.
/// A `device` is a place in the list of targets.
pub trait Bookkeeper {
    /// May come more than once for a unit that was repeated.
    fn record(&mut self, unit: u32, subtotal: u128, device: usize) -> Result<()>;

    /// The device got a probe wrong. The run is stopping, and nothing that it computed can be trusted.
    fn distrust(&mut self, _device: usize) {}

    /// Called ten times a second, with the time spent so far.
    fn save(&mut self, _elapsed: Duration) -> Result<()> {
        Ok(())
    }

    fn tell(&mut self, event: Event);
}

/// What a device's thread sends to the task's.
enum Outcome {
    Finished { unit: u32, subtotal: u128 },
    ProbeFailed(Box<Mismatch>),
    Failed(Error),
}

pub struct Scheduler<'a, M> {
    pub method: &'a M,
    pub kind: MethodKind,
    pub units: &'a Units,
    pub targets: &'a [Target],
    pub settings: &'a Settings,
    pub cancel: &'a Cancel,
}

/// What the threads of one run share.
struct Shared<'a, M: Engines> {
    scheduler: &'a Scheduler<'a, M>,
    queue: Queue<'a>,
    probes: Probes<M::Piece>,
    effort: Mutex<Effort>,
    halt: Cancel,
}

impl<M: Engines> Scheduler<'_, M> {
    /// Returns once every unit of `todo` has been recorded.
    pub fn run(&self, todo: &[u32], meter: &mut Meter, books: &mut dyn Bookkeeper) -> Result<Effort> {
        let devices = self.targets.len();
        let shared = &Shared {
            scheduler: self,
            queue: Queue::new(self.units, todo.to_vec(), devices),
            probes: Probes::new(devices),
            effort: Mutex::default(),
            halt: Cancel::new(),
        };
        thread::scope(|scope| {
            let (sender, outcomes) = mpsc::channel();
            for (device, sender) in vec![sender; devices].into_iter().enumerate() {
                scope.spawn(move || UnitFeed { shared, device, sender }.work());
            }
            let (_running, ended) = mpsc::channel();
            let own: Vec<u32> = todo.iter().copied().filter(|&unit| !self.units.is_symmetric(unit)).collect();
            scope.spawn(move || shared.probes.supply(self.method, &own, &ended, &|| shared.is_stopped()));

            let heard = shared.listen(&outcomes, meter, books);
            shared.halt.cancel();
            heard
        })?;
        Ok(*shared.effort.lock().unwrap())
    }
}

impl<M: Engines> Shared<'_, M> {
    fn is_stopped(&self) -> bool {
        self.queue.is_finished() || self.halt.is_cancelled() || self.scheduler.cancel.is_cancelled()
    }

    fn listen(
        &self,
        outcomes: &Receiver<(usize, Outcome)>,
        meter: &mut Meter,
        books: &mut dyn Bookkeeper,
    ) -> Result<()> {
        let mut working = self.scheduler.targets.len();
        let started = Instant::now();
        let mut next_tick = started + TICK;
        loop {
            let received = outcomes.try_recv().or_else(|_| {
                // Waking this thread for each of thousands of short units would slow the workers.
                thread::sleep((started.elapsed() / 200).min(LONGEST_NAP));
                outcomes.recv_timeout(next_tick.saturating_duration_since(Instant::now()))
            });
            match received {
                Ok((device, Outcome::Finished { unit, subtotal })) => books.record(unit, subtotal, device)?,
                Ok((device, Outcome::ProbeFailed(mismatch))) => {
                    books.distrust(device);
                    return Err(Discrepancy::Probe(mismatch).into());
                }
                Ok((_, Outcome::Failed(cause))) if cause.is_of_a_device() && working > 1 => {
                    working -= 1;
                    books.tell(Event::Note(Note::DeviceLeft(cause)));
                }
                Ok((_, Outcome::Failed(error))) => return Err(error),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if Instant::now() >= next_tick {
                next_tick = Instant::now() + TICK;
                books.save(meter.elapsed())?;
                books.tell(Event::Progress(meter.read(self.queue.cost_done())));
            }
        }
        if self.queue.is_finished() {
            Ok(())
        } else if self.scheduler.cancel.is_cancelled() {
            Err(Error::Cancelled)
        } else {
            Err(Error::Device("the devices stopped with work left unfinished".into()))
        }
    }
}

/// One device's view of the queue, with its probes slipped in.
struct UnitFeed<'a, M: Engines> {
    shared: &'a Shared<'a, M>,
    device: usize,
    sender: Sender<(usize, Outcome)>,
}

impl<M: Engines> UnitFeed<'_, M> {
    fn work(&self) {
        if self.shared.queue.is_finished() {
            return;
        }
        let Scheduler { method, targets, settings, .. } = *self.shared.scheduler;
        let worked = targets[self.device].engine(method, settings).and_then(|engine| {
            pollster::block_on(WithSymmetric { engine, size: method.size(), threads: settings.threads.get() }.run(self))
        });
        if let Err(error) = worked {
            self.send(Outcome::Failed(error));
        }
    }

    fn send(&self, outcome: Outcome) {
        // Nobody listens once the run has failed, and then nothing more is wanted.
        let _ = self.sender.send((self.device, outcome));
    }
}

impl<M: Engines> Feed<Work<M::Piece>> for UnitFeed<'_, M> {
    fn next(&self) -> Option<Job<Work<M::Piece>>> {
        let Shared { scheduler, queue, probes, .. } = self.shared;
        if let Some(probe) = probes.take(self.device) {
            return Some(Job { id: PROBE_JOB, piece: Work::Method(probe) });
        }
        let unit = queue.take(self.device)?;
        Some(Job { id: JobId(unit.into()), piece: scheduler.units.work(scheduler.method, unit) })
    }

    fn advance(&self, job_id: JobId, done: f64) {
        if job_id != PROBE_JOB {
            self.shared.queue.advance(job_id.0 as u32, done);
        }
    }

    fn finish(&self, job_id: JobId, subtotal: u128) {
        if job_id != PROBE_JOB {
            self.send(Outcome::Finished { unit: job_id.0 as u32, subtotal });
            self.shared.queue.finish(job_id.0 as u32);
        } else if let Some((probe, expected)) = self.shared.probes.judge(self.device, subtotal) {
            let Scheduler { units, kind, targets, settings, .. } = *self.shared.scheduler;
            let mismatch = targets[self.device].mismatch(units.size, kind, settings, (probe, subtotal, expected));
            self.send(Outcome::ProbeFailed(Box::new(mismatch)));
        }
    }

    fn add_items(&self, job_id: JobId, items: u64) {
        if job_id != PROBE_JOB {
            self.shared.effort.lock().unwrap().items += items;
        }
    }

    fn add_steps(&self, steps: u64) {
        self.shared.effort.lock().unwrap().steps += u128::from(steps);
    }

    fn stopped(&self) -> bool {
        self.shared.is_stopped()
    }
}
