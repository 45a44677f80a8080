//! Runs a list of units on several devices at once, and tells its caller what happens.

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::probes::Probes;
use super::queue::Queue;
use super::{Cancel, MethodKind, Target, Units};
use crate::error::{Discrepancy, Error, Mismatch, Result};
use crate::methods::Engines;
use crate::methods::symmetric;
use crate::seam::settings::Settings;
use crate::seam::workers;
use crate::seam::{Feed, Job, JobId};
use crate::tasks::mismatch;

const TICK: Duration = Duration::from_millis(100);
/// Other job_ids are unit numbers.
const PROBE_JOB: JobId = JobId(u64::MAX);
const LONGEST_NAP: Duration = Duration::from_millis(10);

/// A `device` is a place in the list of targets, or one past it for the host's symmetric searches.
pub enum Happening {
    /// May come more than once for a unit that was repeated.
    Finished {
        unit: u32,
        subtotal: u128,
        device: usize,
    },
    /// A device got a probe wrong. The run is stopping, and nothing that it computed can be trusted.
    Distrusted {
        device: usize,
    },
    Note(String),
    Tick {
        cost_done: f64,
    },
}

enum Message {
    Finished { unit: u32, subtotal: u128, device: usize },
    Miscounted { device: usize, report: Box<Mismatch> },
    Failed(Error),
}

/// What the searches of one process did, for methods that count it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    pub items: u64,
    /// Includes the probes, which a GPU's lanes do not tell apart.
    pub steps: u128,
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
    searches: Queue<'a>,
    symmetric: Queue<'a>,
    probes: Probes<M::Piece>,
    effort: Mutex<Effort>,
    halt: Cancel,
}

impl<M: Engines> Scheduler<'_, M> {
    /// Returns once every unit of `todo` has been reported. An error from `handle` stops the run.
    pub fn run(&self, todo: &[u32], mut handle: impl FnMut(Happening) -> Result<()>) -> Result<Effort> {
        let (searches, symmetric): (Vec<u32>, Vec<u32>) = todo.iter().partition(|&&unit| unit < self.units.searches);
        let devices = self.targets.len();
        let shared = &Shared {
            scheduler: self,
            searches: Queue::new(self.units, searches.clone(), devices),
            symmetric: Queue::new(self.units, symmetric, 1),
            probes: Probes::new(devices),
            effort: Mutex::default(),
            halt: Cancel::new(),
        };
        thread::scope(|scope| {
            let (sender, messages) = mpsc::channel();
            // A CPU device takes the symmetric searches on afterwards, so that --threads holds.
            let on_cpu = self.targets.iter().position(|target| !matches!(target, Target::Gpu(_)));
            for device in 0..devices {
                let sender = sender.clone();
                scope.spawn(move || {
                    shared.search(device, &sender);
                    if on_cpu == Some(device) {
                        shared.search_symmetric(&sender);
                    }
                });
            }
            if on_cpu.is_none() {
                let sender = sender.clone();
                scope.spawn(move || shared.search_symmetric(&sender));
            }
            drop(sender);
            let (_running, ended) = mpsc::channel();
            let stopped = || shared.is_stopped(&shared.searches);
            scope.spawn(move || shared.probes.supply(self.method, &searches, &ended, &stopped));

            let outcome = shared.listen(&messages, &mut handle);
            shared.halt.cancel();
            outcome
        })?;
        Ok(*shared.effort.lock().unwrap())
    }
}

impl<M: Engines> Shared<'_, M> {
    fn is_stopped(&self, queue: &Queue) -> bool {
        queue.is_finished() || self.halt.is_cancelled() || self.scheduler.cancel.is_cancelled()
    }

    fn listen(
        &self,
        messages: &mpsc::Receiver<Message>,
        handle: &mut impl FnMut(Happening) -> Result<()>,
    ) -> Result<()> {
        let mut working = self.scheduler.targets.len();
        let started = Instant::now();
        let mut next_tick = started + TICK;
        loop {
            let message = messages.try_recv().or_else(|_| {
                // Waking this thread for each of thousands of short units would slow the workers.
                thread::sleep((started.elapsed() / 200).min(LONGEST_NAP));
                messages.recv_timeout(next_tick.saturating_duration_since(Instant::now()))
            });
            match message {
                Ok(Message::Finished { unit, subtotal, device }) => {
                    handle(Happening::Finished { unit, subtotal, device })?
                }
                Ok(Message::Miscounted { device, report }) => {
                    handle(Happening::Distrusted { device })?;
                    return Err(Discrepancy::Probe(report).into());
                }
                Ok(Message::Failed(cause)) if cause.is_of_a_device() && working > 1 => {
                    working -= 1;
                    handle(Happening::Note(format!("{cause}; the other devices take over its units")))?;
                }
                Ok(Message::Failed(error)) => return Err(error),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if Instant::now() >= next_tick {
                next_tick = Instant::now() + TICK;
                handle(Happening::Tick { cost_done: self.searches.cost_done() })?;
            }
        }
        if self.searches.is_finished() && self.symmetric.is_finished() {
            Ok(())
        } else if self.scheduler.cancel.is_cancelled() {
            Err(Error::Cancelled)
        } else {
            Err(Error::Device("the devices stopped with work left unfinished".into()))
        }
    }

    fn search(&self, device: usize, messages: &Sender<Message>) {
        if self.searches.is_finished() {
            return;
        }
        let Scheduler { method, targets, settings, .. } = self.scheduler;
        let feed = SearchFeed { shared: self, device, messages };
        if let Err(error) =
            targets[device].engine(*method, settings).and_then(|mut engine| pollster::block_on(engine.run(&feed)))
        {
            tell(messages, Message::Failed(error));
        }
    }

    fn search_symmetric(&self, messages: &Sender<Message>) {
        let Scheduler { units, settings, .. } = self.scheduler;
        let feed = &SymmetricFeed { shared: self, messages };
        let solve = |job: &Job<u32>| symmetric::solve(units.size, job.piece - units.searches, &|| feed.stopped());
        if let Err(error) = workers::solve_each(settings.threads.get(), feed, || solve) {
            tell(messages, Message::Failed(error));
        }
    }
}

fn tell(messages: &Sender<Message>, message: Message) {
    // Nobody listens once the run has failed, and then nothing more is wanted.
    let _ = messages.send(message);
}

struct SearchFeed<'a, M: Engines> {
    shared: &'a Shared<'a, M>,
    device: usize,
    messages: &'a Sender<Message>,
}

impl<M: Engines> Feed<M::Piece> for SearchFeed<'_, M> {
    fn next(&self) -> Option<Job<M::Piece>> {
        if let Some(piece) = self.shared.probes.take(self.device) {
            return Some(Job { id: PROBE_JOB, piece });
        }
        let unit = self.shared.searches.take(self.device)?;
        Some(Job { id: JobId(unit.into()), piece: self.shared.scheduler.method.unit(unit) })
    }

    fn advance(&self, job_id: JobId, done: f64) {
        if job_id != PROBE_JOB {
            self.shared.searches.advance(job_id.0 as u32, done);
        }
    }

    fn finish(&self, job_id: JobId, subtotal: u128) {
        let device = self.device;
        if job_id != PROBE_JOB {
            tell(self.messages, Message::Finished { unit: job_id.0 as u32, subtotal, device });
            self.shared.searches.finish(job_id.0 as u32);
        } else if let Some((probe, expected)) = self.shared.probes.judge(device, subtotal) {
            let Scheduler { units, kind, targets, settings, .. } = self.shared.scheduler;
            let report = Box::new(mismatch(units.size, *kind, &targets[device], settings, (probe, subtotal, expected)));
            tell(self.messages, Message::Miscounted { device, report });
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
        self.shared.is_stopped(&self.shared.searches)
    }
}

struct SymmetricFeed<'a, M: Engines> {
    shared: &'a Shared<'a, M>,
    messages: &'a Sender<Message>,
}

impl<M: Engines> Feed<u32> for SymmetricFeed<'_, M> {
    fn next(&self) -> Option<Job<u32>> {
        self.shared.symmetric.take(0).map(|unit| Job { id: JobId(unit.into()), piece: unit })
    }

    fn finish(&self, job_id: JobId, subtotal: u128) {
        let (unit, device) = (job_id.0 as u32, self.shared.scheduler.targets.len());
        tell(self.messages, Message::Finished { unit, subtotal, device });
        self.shared.symmetric.finish(unit);
    }

    fn stopped(&self) -> bool {
        self.shared.is_stopped(&self.shared.symmetric)
    }
}
