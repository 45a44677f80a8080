//! The summary with which `status` ends when it is given several shards of one count.

use std::time::Duration;

use nqueens::{Campaign, NumberList, Shard};
use serde_json::{Value, json};

use super::evidence;
use super::output::{duration, percent};
use super::summary::result_keys;

pub fn describe(campaign: &Campaign, files: usize) -> String {
    let Campaign { summary, running, remaining, .. } = campaign;
    let time = |time: Duration| duration(time.as_secs_f64());
    let left = match (summary.remaining, remaining) {
        _ if summary.units_done == summary.units_wanted => "finished".into(),
        (Some(work), Some(wall)) => {
            format!("about {} left with {} running ({} of work)", time(*wall), running.len(), time(work))
        }
        (Some(work), None) => format!("about {} of work left, and no shard running", time(work)),
        (None, _) => "time left unknown".into(),
    };
    let (done, units) =
        (percent(summary.fraction), format!("{} of {} units", summary.units_done, summary.units_wanted));
    let mut lines =
        format!("\nAll {files} files: {}\n  {done} ({units}) in {}, {left}\n", summary.plan, time(summary.elapsed));
    if let Some(total) = summary.total {
        lines += &format!("  total {total}, published: {}\n", summary.published);
    }
    lines += &format!("  {}\n", evidence::describe(summary));
    for (state, shards) in states(campaign) {
        lines += &format!("  {state}: {}\n", if shards.is_empty() { "none".into() } else { name_shards(shards) });
    }
    lines
}

pub fn object(campaign: &Campaign) -> Value {
    let Campaign { summary, remaining, .. } = campaign;
    let mut object = json!({
        "progress": summary.fraction,
        "seconds_left": remaining.map(|time| time.as_secs_f64()),
        "work_seconds_left": summary.remaining.map(|time| time.as_secs_f64()),
        "units_confirmed": summary.units_confirmed,
        "units_repeated": summary.units_repeated,
    });
    for (state, shards) in states(campaign) {
        object[format!("shards_{state}")] = shards.iter().map(Shard::to_string).collect();
    }
    evidence::joined(result_keys(summary), object)
}

fn states(campaign: &Campaign) -> [(&str, &[Shard]); 4] {
    let Campaign { running, missing, stalled, suspect, .. } = campaign;
    [("running", running), ("missing", missing), ("stalled", stalled), ("suspect", suspect)]
}

/// As they are typed, unless there are too many to read.
pub fn name_shards(shards: &[Shard]) -> String {
    const MOST_LISTED: usize = 16;
    match shards {
        [first, ..] if shards.len() > MOST_LISTED && shards.iter().all(|shard| shard.count() == first.count()) => {
            format!("I/{} for I in {}", first.count(), shards.iter().map(|shard| shard.index()).collect::<NumberList>())
        }
        _ => shards.iter().map(Shard::to_string).collect::<Vec<_>>().join(", "),
    }
}
