//! One count: resumes its checkpoint, schedules what is missing, and records what comes back.

use std::path::Path;
use std::time::Duration;

use super::{Cancel, Effort, Entry, Event, Happening, Ledger, Meter, Plan, Scheduler, Summary, Target, Units};
use crate::board::{Square, place_all};
use crate::error::{Ability, Error, Result};
use crate::methods::Engines;
use crate::seam::Method;
use crate::seam::settings::Settings;
use crate::store::{Worker, Writer};

pub struct Run<'a> {
    pub plan: &'a Plan,
    /// Queens that are on the board beforehand.
    pub placed: &'a [Square],
    pub checkpoint: Option<&'a Path>,
    pub targets: &'a [Target],
    pub settings: &'a Settings,
    pub cancel: &'a Cancel,
}

pub struct Counted {
    pub summary: Summary,
    pub effort: Effort,
}

impl Run<'_> {
    pub fn count(&self, observe: &mut dyn FnMut(Event)) -> Result<Counted> {
        let plan = self.plan;
        plan.validate()?;
        if self.placed.is_empty() {
            return super::with_method!(plan.method, M => {
                let method = M::new(plan.size);
                self.count_with(&method, &Units::of(&method), observe)
            });
        }
        plan.method.require(plan.size.get(), &[Ability::Completions])?;
        if !plan.is_whole() || self.checkpoint.is_some() {
            return Err(Error::Input("placed queens go with no checkpoint or shard".into()));
        }
        let position = place_all(plan.size, self.placed)?;
        super::with_method!(plan.method, M => {
            let method = M::completing(plan.size, position).expect("it has the ability");
            self.count_with(&method, &Units::without_symmetric(&method), observe)
        })
    }

    fn count_with<M: Engines>(&self, method: &M, units: &Units, observe: &mut dyn FnMut(Event)) -> Result<Counted> {
        let Self { plan, targets, settings, cancel, .. } = *self;
        let mut books = Books::open(self, units, observe)?;
        let todo = books.ledger.missing(plan, units);
        let whole: f64 = units.wanted(plan).map(|unit| units.cost(unit)).sum();
        let left: f64 = todo.iter().map(|&unit| units.cost(unit)).sum();
        let mut meter = Meter::new(whole, whole - left, books.spent_before);

        let scheduler = Scheduler { method, kind: plan.method, units, targets, settings, cancel };
        let outcome = scheduler.run(&todo, |happening| {
            match happening {
                Happening::Finished { unit, subtotal, device } => books.record(unit, subtotal, device)?,
                Happening::Distrusted { device } => books.distrust(device, observe),
                Happening::Note(note) => observe(Event::Note(note)),
                Happening::Tick { cost_done } => {
                    books.save(meter.elapsed(), cancel.is_cancelled())?;
                    observe(Event::Progress(meter.read(cost_done)));
                }
            }
            Ok(())
        });
        // A file with nothing left to do keeps its time, however often it is opened.
        let elapsed = if todo.is_empty() && books.writer.is_some() { books.spent_before } else { meter.elapsed() };
        let saved = books.save(elapsed, true);
        let effort = match (outcome, saved) {
            (Err(error), _) if error.is_miscount() => return Err(error),
            (_, Err(error)) | (Err(error), _) => return Err(error),
            (Ok(effort), Ok(())) => effort,
        };
        Ok(Counted { summary: books.ledger.summarize(plan, units, elapsed)?, effort })
    }
}

/// The ledger, and the checkpoint that mirrors it if there is one.
struct Books {
    ledger: Ledger,
    spent_before: Duration,
    writer: Option<Writer>,
    /// By the scheduler's device numbers.
    workers: Vec<Worker>,
}

impl Books {
    fn open(run: &Run, units: &Units, observe: &mut dyn FnMut(Event)) -> Result<Self> {
        let workers = run.targets.iter().chain([&Target::Cpu]).map(Worker::here).collect();
        let Some(path) = run.checkpoint else {
            return Ok(Self { ledger: Ledger::default(), spent_before: Duration::ZERO, writer: None, workers });
        };
        let (writer, stored) = Writer::resume_or_create(path, run.plan, units)?;
        stored.notes().chain(writer.warning()).for_each(|note| observe(Event::Note(note)));
        Ok(Self { ledger: stored.ledger()?, spent_before: stored.elapsed, writer: Some(writer), workers })
    }

    fn record(&mut self, unit: u32, subtotal: u128, device: usize) -> Result<()> {
        match (self.ledger.add(Entry { unit, subtotal, worker: device as u32 }), &mut self.writer) {
            (Ok(true), Some(writer)) => writer.add(unit, subtotal, &self.workers[device]),
            (Ok(_), _) => {}
            // Only units of this process are repeated, so the earlier worker is one of its devices.
            (Err(earlier), writer) => {
                let (first, second) = (&self.workers[earlier.worker as usize], &self.workers[device]);
                let mut report = format!("unit {unit} is {} by {first} and {subtotal} by {second}", earlier.subtotal);
                if let Some(writer) = writer {
                    report += &format!("; {}", writer.mark_suspect(|marked, _| marked == unit));
                }
                return Err(Error::Miscount(report));
            }
        }
        Ok(())
    }

    fn distrust(&mut self, device: usize, observe: &mut dyn FnMut(Event)) {
        if let Some(writer) = &mut self.writer {
            // A result whose worker's record was damaged may be this device's too.
            let is_suspect =
                |_, worker: Option<&Worker>| worker.is_none_or(|w| w.is_same_device(&self.workers[device]));
            observe(Event::Note(writer.mark_suspect(is_suspect)));
        }
    }

    fn save(&mut self, elapsed: Duration, is_last: bool) -> Result<()> {
        self.writer.as_mut().map_or(Ok(()), |writer| writer.save(elapsed, is_last))
    }
}
