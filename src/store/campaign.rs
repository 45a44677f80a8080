//! The state of a count that is spread over many shard files.

use std::collections::BTreeSet;
use std::time::Duration;

use super::{Checkpoint, Merged};
use crate::error::Result;
use crate::plan::{Shard, Summary};

/// A count writes its clock at least once a minute, so after this long it is not running.
const SILENCE: Duration = Duration::from_secs(300);

/// The shard files of one board and method, at a glance. Every list is in order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Campaign {
    /// Of all files together. Its times are those that one shard's machine would take.
    pub summary: Summary,
    /// Unfinished shards whose file was written in the last five minutes.
    pub running: Vec<Shard>,
    /// Unfinished shards whose file was not.
    pub stalled: Vec<Shard>,
    /// Shards that have work left and no file.
    pub missing: Vec<Shard>,
    /// Shards with a withdrawn result that no file has replaced.
    pub suspect: Vec<Shard>,
    /// The wall time left, if as many shards keep running as now. `None` if none is, or if the pace is unknown.
    pub remaining: Option<Duration>,
}

impl Campaign {
    /// It fails as [`Merged::new`] does.
    pub fn new(files: &[Checkpoint]) -> Result<Self> {
        let Merged { summary, shards_to_run, journal, .. } = Merged::new(files)?;
        let [mut running, mut stalled, mut suspect, mut finished] = [const { BTreeSet::new() }; 4];
        let (suspect_units, mut longest) = (journal.suspect_units(), Duration::ZERO);
        for (file, shard) in files.iter().filter_map(|file| Some((file, file.plan().shard?))) {
            // The withdrawal may be in another file, such as a merged one.
            if file.journal.entries().chain(file.journal.withdrawn()).any(|entry| suspect_units.contains(&entry.unit)) {
                suspect.insert(shard);
            }
            let own = file.summary()?;
            if own.units_done == own.units_wanted || shards_to_run.is_empty() {
                finished.insert(shard);
            } else if file.modified.and_then(|time| time.elapsed().ok()).is_some_and(|age| age > SILENCE) {
                stalled.insert(shard);
            } else {
                running.insert(shard);
                longest = longest.max(own.remaining.unwrap_or_default());
            }
        }
        // A shard may have several files, of which the best one counts.
        running.retain(|shard| !finished.contains(shard));
        stalled.retain(|shard| !finished.contains(shard) && !running.contains(shard));
        let has_file = |shard: &Shard| [&running, &stalled, &finished].iter().any(|set| set.contains(shard));
        let missing = shards_to_run.into_iter().filter(|shard| !has_file(shard)).collect();
        let remaining =
            summary.remaining.and_then(|left| left.checked_div(running.len() as u32)).map(|left| left.max(longest));
        let [running, stalled, suspect] = [running, stalled, suspect].map(Vec::from_iter);
        Ok(Self { summary, running, stalled, missing, suspect, remaining })
    }
}
