//! Who did how much.

use std::collections::HashSet;

use super::{AuditScore, Journal, Worker};

/// Who computed and audited the units of one or more checkpoints.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Credits {
    /// Each worker that has a result which counts.
    pub contributions: Vec<Contribution>,
    /// Each recorded audit, with the worker that did it.
    pub audits: Vec<(Worker, AuditScore)>,
}

/// What one worker computed, over all its runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Contribution {
    /// `None` stands for all workers whose description is damaged.
    pub worker: Option<Worker>,
    /// The units that it was the first to compute.
    pub units: u32,
    /// Its results for units that had one already.
    pub repeats: u32,
}

impl Credits {
    pub(super) fn of(journal: &Journal) -> Self {
        let (mut contributions, mut seen) = (Vec::<Contribution>::new(), HashSet::new());
        let entries: Vec<_> = journal.entries().collect();
        for results in entries.chunk_by(|one, other| one.author == other.author) {
            let worker = journal.worker(&results[0]);
            let place = contributions.iter().position(|known| known.worker.as_ref() == worker).unwrap_or_else(|| {
                contributions.push(Contribution { worker: worker.cloned(), units: 0, repeats: 0 });
                contributions.len() - 1
            });
            let firsts = results.iter().filter(|entry| seen.insert(entry.unit)).count() as u32;
            contributions[place].units += firsts;
            contributions[place].repeats += results.len() as u32 - firsts;
        }
        let audits = journal.authors().filter_map(|author| Some((author.worker.clone(), author.audit?))).collect();
        Self { contributions, audits }
    }
}
