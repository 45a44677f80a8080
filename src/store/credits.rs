//! Who did how much.

use std::collections::hash_map::{Entry, HashMap};

use indexmap::IndexMap;

use super::{AuditScore, Author, Journal, Worker};

/// Who computed and audited the units of one or more checkpoints.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Credits {
    /// Each worker that has a result which counts.
    pub contributions: Vec<Contribution>,
    /// Each recorded audit, with the worker that did it. A pass is left out once that worker is distrusted.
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
    /// Its results for units that had one from another run already.
    pub repeats: u32,
}

impl Credits {
    pub(super) fn of(journal: &Journal) -> Self {
        let mut results: Vec<_> = journal.entries().collect();
        // A result of an unknown author may be a copy of a known one's, so it counts only where there is no other.
        results.sort_by_cached_key(|result| journal.author(result).is_none());
        let (mut contributions, mut first_authors) = (IndexMap::new(), HashMap::new());
        for results in results.chunk_by(|one, other| one.author == other.author) {
            let (author, worker) = (journal.author(&results[0]), journal.worker(&results[0]));
            let nothing = || Contribution { worker: worker.cloned(), units: 0, repeats: 0 };
            let contribution = contributions.entry(worker).or_insert_with(nothing);
            for result in results {
                match first_authors.entry(result.unit) {
                    Entry::Vacant(place) => {
                        place.insert(author);
                        contribution.units += 1;
                    }
                    Entry::Occupied(first) => {
                        let is_repeat =
                            author.zip(*first.get()).is_some_and(|(one, other)| one.worked_apart_from(other));
                        contribution.repeats += u32::from(is_repeat);
                    }
                }
            }
        }
        let doubted: Vec<_> = journal.doubted_authors().collect();
        let audit = |author: &Author| {
            let score = author.audit.filter(|score| score.disputed > 0 || !doubted.contains(&author))?;
            Some((author.worker.clone(), score))
        };
        Self {
            contributions: contributions.into_values().collect(),
            audits: journal.authors().filter_map(audit).collect(),
        }
    }
}
