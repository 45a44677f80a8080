//! Computes some of a checkpoint's units again, on another device if it can, and compares.

use std::time::Duration;

use fastrand::Rng;

use crate::error::{Error, Result};
use crate::methods::Engines;
use crate::seam::Method;
use crate::seam::settings::Settings;
use crate::store::{Stored, Worker, Writer};
use crate::tasks::{Cancel, Entry, Event, Happening, Meter, Scheduler, Target, Units, with_method};

pub struct Audit<'a> {
    pub stored: &'a Stored,
    pub sample: usize,
    pub seed: u64,
    /// Exactly these units, in place of a sample.
    pub units: &'a [u32],
    pub target: &'a Target,
    pub settings: &'a Settings,
}

pub struct Audited {
    pub checked: usize,
    /// The stored result, and what the audit found instead.
    pub disagreements: Vec<(Entry, u128)>,
}

impl Stored {
    /// Whether `target` computed a result; if so, asking it again proves little.
    fn came_from(&self, entry: &Entry, target: &Worker) -> bool {
        self.workers.get(&entry.worker).is_some_and(|worker| worker.is_same_device(target))
    }

    /// The first of `candidates` that computed the fewest of the results.
    pub fn most_independent<'t>(&self, candidates: &'t [Target]) -> Option<&'t Target> {
        let searches = Units::new(self.plan().size, self.plan().method).searches;
        candidates.iter().min_by_key(|target| {
            let worker = Worker::here(target);
            self.entries().filter(|entry| entry.unit < searches && self.came_from(entry, &worker)).count()
        })
    }
}

impl Audit<'_> {
    /// Marks the units that disagree as suspect. A file that agrees is only read.
    pub fn run(&self, observe: &mut dyn FnMut(Event)) -> Result<Audited> {
        let plan = self.stored.plan();
        with_method!(plan.method, M => self.run_with(&M::new(plan.size), observe))
    }

    fn run_with<M: Engines>(&self, method: &M, observe: &mut dyn FnMut(Event)) -> Result<Audited> {
        let Self { stored, target, settings, .. } = *self;
        let units = &Units::of(method);
        stored.check_units(units)?;
        let ledger = stored.ledger()?;
        let todo = self.choose(ledger.entries().copied().collect(), units, observe)?;
        let mut meter = Meter::new(todo.iter().map(|&unit| units.cost(unit)).sum(), 0.0, Duration::ZERO);

        let mut disagreements = Vec::new();
        let (targets, cancel) = (std::slice::from_ref(target), &Cancel::new());
        Scheduler { method, kind: stored.plan().method, units, targets, settings, cancel }.run(&todo, |happening| {
            match happening {
                Happening::Finished { unit, subtotal, .. } => {
                    disagreements.extend(ledger.get(unit).filter(|e| e.subtotal != subtotal).map(|&e| (e, subtotal)));
                }
                Happening::Tick { cost_done } => observe(Event::Progress(meter.read(cost_done))),
                Happening::Note(note) => observe(Event::Note(note)),
                // The auditor itself is at fault, so the run fails and the file is left alone.
                Happening::Distrusted { .. } => {}
            }
            Ok(())
        })?;

        disagreements.sort_by_key(|(entry, _)| entry.unit);
        if !disagreements.is_empty() {
            let is_suspect =
                |unit, _: Option<&Worker>| disagreements.binary_search_by_key(&unit, |(e, _)| e.unit).is_ok();
            observe(Event::Note(match Writer::open(&stored.path) {
                Ok((mut writer, _)) => writer.mark_suspect(is_suspect),
                Err(error) => format!("the units were not marked, so audit them again once that is fixed: {error}"),
            }));
        }
        Ok(Audited { checked: todo.len(), disagreements })
    }

    fn choose(&self, mut entries: Vec<Entry>, units: &Units, observe: &mut dyn FnMut(Event)) -> Result<Vec<u32>> {
        let path = self.stored.path.display();
        if entries.is_empty() {
            return Err(Error::Input(format!("{path}: it holds no finished unit to audit")));
        }
        if self.units.is_empty() {
            let auditor = Worker::here(self.target);
            Rng::with_seed(self.seed).shuffle(&mut entries);
            // The symmetric searches always run on the host, and are a sliver of the work: they go last.
            entries.sort_by_key(|entry| (entry.unit >= units.searches, self.stored.came_from(entry, &auditor)));
            entries.truncate(self.sample);
            let own = entries.iter().filter(|e| e.unit < units.searches && self.stored.came_from(e, &auditor)).count();
            if own > 0 {
                observe(Event::Note(format!(
                    "{auditor} computed {own} of these units itself; another --device would prove more"
                )));
            }
        } else {
            entries.retain(|entry| self.units.contains(&entry.unit));
            if let Some(unit) = self.units.iter().find(|&&unit| entries.iter().all(|entry| entry.unit != unit)) {
                return Err(Error::Input(format!("{path}: it holds no result for unit {unit}")));
            }
        }
        let mut todo: Vec<u32> = entries.iter().map(|entry| entry.unit).collect();
        todo.sort_unstable();
        Ok(todo)
    }
}
