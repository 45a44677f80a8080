//! Why a result can be believed, and who computed it, as `count`, `merge` and `status` word it.

use nqueens::{AuditScore, Contribution, Credits, Summary, Worker};
use serde_json::{Value, json};

use super::output::printable;

/// One line.
pub fn describe(summary: &Summary) -> String {
    let Summary { probes, chunks_confirmed, units_confirmed, .. } = *summary;
    let turns = summary.half_turn.zip(summary.quarter_turn);
    let parts = [
        turns.map(|(half, quarter)| format!("{half} half-turn and {quarter} quarter-turn solutions")),
        Some(format!("{probes} probes passed")),
        (chunks_confirmed > 0).then(|| format!("{chunks_confirmed} chunks equal a published sum")),
        (units_confirmed > 0).then(|| format!("{units_confirmed} units computed twice")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// A line for each worker and for each audit.
pub fn describe_credits(credits: &Credits) -> impl Iterator<Item = String> {
    let contribution = |Contribution { worker, units, repeats, .. }: &Contribution| {
        let repeats = if *repeats > 0 { format!(" and {repeats} repeats") } else { String::new() };
        match worker {
            Some(worker) => format!("{units}{repeats} by {worker}, {}, nqueens {}", worker.driver, worker.version),
            None => format!("{units}{repeats} by an unknown device"),
        }
    };
    let audit = |(worker, AuditScore { checked, disputed, .. }): &(Worker, AuditScore)| match disputed {
        0 => format!("audit passed: {checked} units by {worker}"),
        _ => format!("audit FAILED: {disputed} of {checked} units by {worker}"),
    };
    credits.contributions.iter().map(contribution).chain(credits.audits.iter().map(audit)).map(|line| printable(&line))
}

/// The JSON keys that only a checkpoint can fill.
pub fn stored_keys(summary: &Summary, credits: &Credits) -> Value {
    let contribution = |Contribution { worker, units, repeats, .. }: &Contribution| {
        joined(worker.as_ref().map_or(json!({}), |worker| json!(worker)), json!({ "units": units, "repeats": repeats }))
    };
    json!({
        "workers": credits.contributions.iter().map(contribution).collect::<Value>(),
        "audits": credits.audits.iter().map(|(worker, score)| joined(json!(worker), json!(score))).collect::<Value>(),
        "units_confirmed": summary.units_confirmed,
    })
}

/// One object with the keys of both.
pub fn joined(mut object: Value, more: Value) -> Value {
    more.as_object().into_iter().flatten().for_each(|(key, value)| object[key] = value.clone());
    object
}
