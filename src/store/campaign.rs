//! The state of a count that is spread over many shard files.

use std::collections::BTreeSet;
use std::time::Duration;

use super::checkpoint::Checkpoint;
use super::date::Date;
use super::fact::Clock;
use super::merge::Merged;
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
    /// Unfinished shards whose count has written its clock in the last five minutes, and has not stopped since.
    pub running: Vec<Shard>,
    /// The other unfinished shards that have a file.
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
        Self::new_unchecked(files).and_then(|campaign| campaign.summary.check_published().map(|()| campaign))
    }

    /// It fails as [`Merged::new_unchecked`] does.
    pub fn new_unchecked(files: &[Checkpoint]) -> Result<Self> {
        let Merged { summary, shards_to_run, standing, .. } = Merged::new_unchecked(files)?;
        let [mut running, mut stalled, mut suspect] = [const { BTreeSet::new() }; 3];
        let mut longest = Duration::ZERO;
        let counts: BTreeSet<u32> = files.iter().filter_map(|file| Some(file.plan().shard?.count())).collect();
        let with_work_left =
            |count| BTreeSet::from_iter(summary.units_left.iter().map(|&unit| Shard::holding(unit, count)));
        let unfinished: BTreeSet<Shard> = counts.into_iter().flat_map(with_work_left).collect();
        for (file, shard) in files.iter().filter_map(|file| Some((file, file.plan().shard?))) {
            // The withdrawal may be in another file, such as a merged one.
            if file.facts.results.iter().any(|result| standing.suspects.contains(&result.unit)) {
                suspect.insert(shard);
            }
            // Other files may have done the rest of a shard.
            if !unfinished.contains(&shard) {
                continue;
            }
            if !file.facts.clocks.values().any(is_ticking) {
                stalled.insert(shard);
            } else {
                running.insert(shard);
                longest = longest.max(file.summary_unchecked().ok().and_then(|own| own.remaining).unwrap_or_default());
            }
        }
        // A shard may have several files, of which the best one counts.
        stalled.retain(|shard| !running.contains(shard));
        let has_file = |shard: &Shard| running.contains(shard) || stalled.contains(shard);
        let missing = shards_to_run.into_iter().filter(|shard| !has_file(shard)).collect();
        let remaining =
            summary.remaining.and_then(|left| left.checked_div(running.len() as u32)).map(|left| left.max(longest));
        let [running, stalled, suspect] = [running, stalled, suspect].map(Vec::from_iter);
        Ok(Self { summary, running, stalled, missing, suspect, remaining })
    }
}

/// It goes by what the file says, since a copy of a file looks freshly written.
fn is_ticking(clock: &Clock) -> bool {
    !clock.ended && clock.date.is_some_and(|date| date.since_1970().abs_diff(Date::now().since_1970()) <= SILENCE)
}
