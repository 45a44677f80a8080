//! The devices' side of a scheduled run: each takes units from the one queue, and sends back what came of them.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use futures_lite::future;
use web_time::Instant;

use super::Cancel;
use super::probes::{Probes, Supplier};
use super::progress::TICK;
use super::queue::Source;
use super::scheduler::Scheduler;
use crate::error::{Error, Mismatch, Result};
use crate::methods::Work;
use crate::plan::Effort;
use crate::seam::{Feed, Job, JobId, Statistic};

/// Other jobs have their unit in the low 32 bits, and above it a serial number, which tells a repeat from the original.
const PROBE_JOB: JobId = JobId(u64::MAX);

/// What a device's thread sends to the task's.
pub enum Outcome {
    Finished { unit: u32, subtotal: u128 },
    ProbePassed,
    ProbeFailed(Box<Mismatch>),
    Failed(Error),
}

/// Takes each outcome with the device that it comes from.
pub type Outcomes = flume::Sender<(usize, Outcome)>;

/// What the threads of one run share.
pub struct Shared<'a> {
    scheduler: Scheduler<'a>,
    queue: &'a dyn Source,
    probes: Probes<Work>,
    pub effort: Mutex<Effort>,
    pub halt: Cancel,
}

impl<'a> Shared<'a> {
    pub fn new(scheduler: Scheduler<'a>, queue: &'a dyn Source) -> Self {
        let probes = Probes::new(scheduler.targets.len());
        Self { scheduler, queue, probes, effort: Mutex::default(), halt: Cancel::new() }
    }

    /// Gives a new probe to the devices that have none, if one is due.
    pub fn supply_probe(&self, supplier: &mut Supplier) {
        if self.probes.has_room()
            && !self.is_stopped()
            && let Some((probe, expected)) = supplier.next(&|| self.is_stopped())
        {
            self.probes.offer(&probe, expected);
        }
    }

    fn is_stopped(&self) -> bool {
        self.queue.is_finished() || self.halt.is_cancelled() || self.scheduler.cancel.is_cancelled()
    }
}

/// One device's view of the queue, with its probes slipped in.
pub struct UnitFeed<'a> {
    shared: &'a Shared<'a>,
    device: usize,
    sender: Outcomes,
    jobs_taken: AtomicU64,
    /// From when on it pretends to be dry, so that its engine returns for a moment.
    pause: Option<Mutex<Instant>>,
    #[cfg(feature = "faults")]
    spoiler: Option<Box<dyn Fn(u128) -> u128 + Send + Sync>>,
}

impl<'a> UnitFeed<'a> {
    pub fn new(shared: &'a Shared<'a>, device: usize, sender: Outcomes) -> Self {
        Self {
            shared,
            device,
            sender,
            jobs_taken: AtomicU64::new(0),
            pause: None,
            #[cfg(feature = "faults")]
            spoiler: shared.scheduler.targets[device]
                .adapter()
                .and_then(|_| crate::gpu::Fault::spoiler(&shared.scheduler.settings.gpu)),
        }
    }

    /// For a device that shares its thread. A GPU engine gives way whenever it awaits, but a CPU engine has to be made to.
    pub fn giving_way(self) -> Self {
        let is_cpu = self.shared.scheduler.targets[self.device].adapter().is_none();
        Self { pause: is_cpu.then(|| Mutex::new(Instant::now())), ..self }
    }

    /// Opens the device and runs it.
    pub async fn work(&self) {
        if !self.shared.queue.is_finished()
            && let Err(error) = self.try_work().await
        {
            self.send(Outcome::Failed(error));
        }
    }

    async fn try_work(&self) -> Result<()> {
        let Scheduler { units, targets, settings, .. } = self.shared.scheduler;
        let mut engine = targets[self.device].engine(&units.method, settings).await?;
        loop {
            self.pause.iter().for_each(|pause| *pause.lock().unwrap() = Instant::now() + TICK);
            engine.run(self).await?;
            // Its last results may have made repeats due. But an engine that drops a job would never finish it.
            if self.stopped() || self.shared.queue.waits_for(self.device) {
                return Ok(());
            }
            self.shared.queue.rest();
            future::yield_now().await;
        }
    }

    fn is_paused(&self) -> bool {
        self.pause.as_ref().is_some_and(|pause| Instant::now() >= *pause.lock().unwrap())
    }

    fn send(&self, outcome: Outcome) {
        // Nobody listens once the run has failed, and then nothing more is wanted.
        let _ = self.sender.send((self.device, outcome));
    }
}

impl Feed<Work> for UnitFeed<'_> {
    fn next(&self) -> Option<Job<Work>> {
        let Shared { scheduler, queue, probes, .. } = self.shared;
        if self.is_paused() {
            return None;
        }
        if let Some(probe) = probes.take(self.device) {
            return Some(Job { id: PROBE_JOB, piece: probe });
        }
        let (unit, serial) = (queue.take(self.device)?, self.jobs_taken.fetch_add(1, Ordering::Relaxed));
        Some(Job { id: JobId(serial << 32 | u64::from(unit)), piece: scheduler.units.work(unit) })
    }

    fn advance(&self, job_id: JobId, done: f64) {
        if job_id != PROBE_JOB {
            self.shared.queue.advance(job_id.0 as u32, done);
        }
    }

    fn finish(&self, job_id: JobId, subtotal: u128) {
        if job_id != PROBE_JOB {
            #[cfg(feature = "faults")]
            let subtotal = self.spoiler.as_ref().map_or(subtotal, |spoil| spoil(subtotal));
            self.send(Outcome::Finished { unit: job_id.0 as u32, subtotal });
            self.shared.queue.finish(job_id.0 as u32, self.device);
        } else if let Some((probe, expected)) = self.shared.probes.judge(self.device, subtotal) {
            let Scheduler { plan, targets, settings, .. } = self.shared.scheduler;
            let mismatch = targets[self.device].mismatch(plan, settings, (probe, subtotal, expected));
            self.send(Outcome::ProbeFailed(Box::new(mismatch)));
        } else {
            self.send(Outcome::ProbePassed);
        }
    }

    fn record(&self, statistic: Statistic) {
        match statistic {
            Statistic::Items(PROBE_JOB, _) | Statistic::Retry => {}
            Statistic::Items(_, items) => self.shared.effort.lock().unwrap().items += items,
            Statistic::Steps(steps) => self.shared.effort.lock().unwrap().steps += u128::from(steps),
        }
    }

    fn stopped(&self) -> bool {
        self.shared.is_stopped()
    }
}
