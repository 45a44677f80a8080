//! Which run computed a result, which is what tells a second computation from a copy.

use serde::{Deserialize, Serialize};

use super::Worker;

/// A worker during one count or one audit.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Author {
    #[serde(flatten)]
    pub worker: Worker,
    /// Random, and the same for all workers of one run. Files of the first release have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    run: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub audit: Option<AuditScore>,
}

/// How an audit went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AuditScore {
    /// The units that it computed again.
    pub checked: usize,
    /// Those that came out differently. It passed if there are none.
    pub disputed: usize,
}

impl Author {
    /// The authors of a new run.
    pub fn of_a_run(workers: impl IntoIterator<Item = Worker>) -> Vec<Self> {
        // A generator seeded from the clock could repeat itself on machines that start together.
        let run = Some(format!(
            "{:016x}",
            std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), fastrand::u64(..))
        ));
        workers.into_iter().map(|worker| Self { worker, run: run.clone(), audit: None }).collect()
    }

    pub fn names_its_run(&self) -> bool {
        self.run.is_some()
    }

    /// Whether it is certain that the two worked in different runs.
    pub fn worked_apart_from(&self, other: &Self) -> bool {
        match (&self.run, &other.run) {
            (Some(one), Some(another)) => one != another,
            // The first release drops the name of the run when it merges, so this may be a copy.
            _ => self.worker != other.worker,
        }
    }
}
