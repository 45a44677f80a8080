//! Why a result can be believed, and who computed it, as `count`, `merge` and `status` word it.

use std::collections::BTreeSet;

use nqueens::{AuditDraw, AuditScore, Cause, Contribution, Credits, Finding, Summary, Worker};
use serde_json::{Value, json};

use super::output::{self, printable};

/// One line.
pub fn describe(summary: &Summary) -> String {
    let Summary { probes, chunks_confirmed, units_confirmed, units_repeated, .. } = *summary;
    let turns = summary.half_turn.zip(summary.quarter_turn);
    let parts = [
        turns.map(|(half, quarter)| format!("{half} half-turn and {quarter} quarter-turn solutions")),
        Some(format!("{probes} probes passed")),
        (chunks_confirmed > 0).then(|| format!("{chunks_confirmed} chunks equal a published sum")),
        (units_confirmed > 0).then(|| format!("{units_confirmed} units computed twice")),
        (units_repeated > 0).then(|| format!("{units_repeated} units repeated within their run")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// Lines for the workers, the audits, the workers that are wrong, and the dates.
pub fn describe_credits(credits: &Credits) -> impl Iterator<Item = String> {
    let contribution = |Contribution { worker, units, repeats, .. }: &Contribution| {
        let repeats = if *repeats > 0 { format!(" and {repeats} repeats") } else { String::new() };
        match worker {
            Some(worker) => format!("{units}{repeats} by {worker}, {}, nqueens {}", worker.driver, worker.version),
            None => format!("{units}{repeats} by an unknown device"),
        }
    };
    let audit = |(worker, AuditScore { checked, disputed, .. }, draw): (&Worker, &AuditScore, Option<&AuditDraw>)| {
        let drawn = draw.map_or(*checked, |draw| draw.units.iter().count());
        let seed = draw.and_then(|draw| draw.seed.as_ref()).map(|seed| format!(", seed {seed}")).unwrap_or_default();
        match disputed {
            0 if *checked == drawn => format!("audit passed: {checked} units by {worker}{seed}"),
            0 => format!("audit unfinished: {checked} of {drawn} units by {worker}{seed}"),
            _ => format!("audit FAILED: {disputed} of {checked} units by {worker}{seed}"),
        }
    };
    let finding = |Finding { worker, cause, date, .. }: &Finding| {
        format!("distrusted: {} {cause} at {date}", output::worker(worker.as_ref()))
    };
    let builds = Some(Vec::from_iter(builds(credits)).join(", ")).filter(|builds| !builds.is_empty());
    let dates = credits.first_date.zip(credits.last_date).map(|(first, last)| format!("from {first} to {last}"));
    (credits.contributions.iter().map(contribution))
        .chain(audits(credits).map(audit))
        .chain(credits.distrusted.iter().map(finding))
        .chain(builds.map(|builds| format!("builds: {builds}")))
        .chain(dates)
        .map(|line| printable(&line))
}

/// The JSON keys that only a checkpoint can fill.
pub fn stored_keys(summary: &Summary, credits: &Credits) -> Value {
    let with_worker = |worker: Option<&Worker>, more| joined(worker.map_or(json!({}), |worker| json!(worker)), more);
    let contribution = |Contribution { worker, units, repeats, builds, .. }: &Contribution| {
        with_worker(worker.as_ref(), json!({ "units": units, "repeats": repeats, "builds": builds }))
    };
    let audit = |(worker, score, draw): (&Worker, &AuditScore, Option<&AuditDraw>)| {
        let drawn = json!({
            "seed": draw.map(|draw| &draw.seed),
            "units": draw.map(|draw| Vec::from_iter(draw.units.iter())),
            "date": draw.map(|draw| draw.date),
        });
        joined(with_worker(Some(worker), json!(score)), drawn)
    };
    let finding = |Finding { worker, cause, date, .. }: &Finding| {
        let cause = match cause {
            Cause::FailedProbe => "probe",
            Cause::LostRuling(_) => "dispute",
            _ => "distrust",
        };
        with_worker(worker.as_ref(), json!({ "cause": cause, "date": date }))
    };
    json!({
        "workers": credits.contributions.iter().map(contribution).collect::<Value>(),
        "audits": audits(credits).map(audit).collect::<Value>(),
        "distrusted": credits.distrusted.iter().map(finding).collect::<Value>(),
        "builds": builds(credits),
        "first_date": credits.first_date,
        "last_date": credits.last_date,
        "units_confirmed": summary.units_confirmed,
        "units_repeated": summary.units_repeated,
    })
}

fn audits(credits: &Credits) -> impl Iterator<Item = (&Worker, &AuditScore, Option<&AuditDraw>)> {
    credits.audits.iter().enumerate().map(|(place, (worker, score))| (worker, score, credits.draws.get(&place)))
}

fn builds(credits: &Credits) -> BTreeSet<&str> {
    credits.contributions.iter().flat_map(|contribution| &contribution.builds).map(String::as_str).collect()
}

/// One object with the keys of both.
pub fn joined(mut object: Value, more: Value) -> Value {
    more.as_object().into_iter().flatten().for_each(|(key, value)| object[key] = value.clone());
    object
}
