//! What `count` says when it resumes a checkpoint that holds another method than the fastest.

use std::path::Path;
use std::time::Duration;

use nqueens::{Checkpoint, Estimator, Method, Plan, Settings, Target};

use super::output::duration;

/// For each of the two methods. It is enough to tell minutes from hours.
const SAMPLING_TIME: Duration = Duration::from_millis(500);

/// `None` unless the file has work left for `plan`. Whatever is wrong with it is for the count to report.
pub fn advice(path: &Path, plan: &Plan, fastest: Method, target: &Target, settings: &Settings) -> Option<String> {
    let summary = Checkpoint::read(path).and_then(|file| file.summary()).ok()?;
    if summary.plan != *plan || summary.units_done == summary.units_wanted {
        return None;
    }
    let seconds_by = |method| {
        let estimator = Estimator::new(plan.n(), method).duration(SAMPLING_TIME);
        let whole_board = pollster::block_on(estimator.seconds_async(target, settings)).ok()?.mean;
        Some(whole_board / f64::from(plan.shard().unwrap_or_default().count()))
    };
    let left = seconds_by(plan.method()).map(|seconds| seconds * (1.0 - summary.fraction));
    let times = left.zip(seconds_by(fastest)).map(|(left, anew)| comparison(left, anew)).unwrap_or_default();
    let shards = if plan.shard().is_some() { ". All shards of a count need the same method" } else { "" };
    let (path, held) = (path.display(), plan.method());
    Some(format!("{path} holds {held}, so the count goes on by that, though {fastest} is faster{times}{shards}"))
}

fn comparison(left: f64, anew: f64) -> String {
    let saving = if anew < left { format!("about {}", duration(left - anew)) } else { "nothing".into() };
    let (left, anew) = (duration(left), duration(anew));
    format!(
        ": starting anew in another file would save {saving} (an estimated {anew} against the {left} that are left)"
    )
}
