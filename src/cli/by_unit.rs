//! `--by-unit`: a row for each finished unit.

use nqueens::{Counts, Entry, Summary};
use serde_json::{Value, json};

use super::output;
use super::table::Align::{Left, Right};
use super::table::{Column, Table};

/// Each with the key of the figure that its subtotal is a part of.
fn rows(summary: &Summary) -> impl Iterator<Item = (&Entry, &'static str)> {
    let units = summary.plan.units();
    let counts = move |entry: &Entry| units[units.partition_point(|unit| unit.number < entry.unit)].counts;
    let part_of = move |entry: &Entry| match counts(entry) {
        Counts::HalfTurn => "half_turn",
        Counts::QuarterTurn => "quarter_turn",
        _ => "total",
    };
    summary.by_unit.iter().map(move |entry| (entry, part_of(entry)))
}

pub fn table(summary: &Summary) -> Table {
    let columns: &[Column<(&Entry, &str)>] = &[
        ("Unit", Right, |(entry, _)| entry.unit.to_string()),
        ("Subtotal", Right, |(entry, _)| entry.subtotal.to_string()),
        ("Worker", Left, |(entry, _)| output::worker(entry.worker.as_deref())),
        ("Part of", Left, |&(_, part_of)| part_of.into()),
        ("Confirmed", Left, |(entry, _)| entry.is_confirmed.to_string()),
        ("Repeated", Left, |(entry, _)| entry.is_repeated.to_string()),
    ];
    Table::of(columns, &Vec::from_iter(rows(summary)))
}

pub fn objects(summary: &Summary) -> Value {
    let object = |(entry, part_of): (&Entry, &str)| {
        json!({
            "unit": entry.unit,
            "subtotal": entry.subtotal.to_string(),
            "worker": entry.worker.as_ref().map(ToString::to_string),
            "part_of": part_of,
            "confirmed": entry.is_confirmed,
            "repeated": entry.is_repeated,
        })
    };
    rows(summary).map(object).collect()
}
