//! Checkpoints with made-up results. `tasks::tests` has those of real runs.

mod format_1;
mod format_2;
mod merge;
mod output;
mod standing;
mod writer;

use std::path::Path;
use std::time::Duration;

use super::fact::{Clock, Doubt, Fact, UnitResult};
use super::*;
use crate::board::Size;
use crate::error::Result;
use crate::methods::MethodKind;
use crate::plan::{Plan, Units, Worker};

pub fn worker(host: &str) -> Worker {
    let [device, backend, driver, version] = ["d", "cpu", "native", "1"].map(String::from);
    Worker { host: host.into(), device, index: None, backend, driver, version }
}

pub fn header(plan: &Plan) -> Header {
    Header { plan: plan.clone(), unit_count: Units::of_board(plan).count }
}

pub fn parse(bytes: &[u8]) -> Result<Checkpoint> {
    Checkpoint::read_from(bytes, Path::new("run"))
}

pub fn encode(plan: &Plan, facts: &Facts) -> Vec<u8> {
    super::format_2::encode(&header(plan), facts)
}

/// The length of a file's header, in format 2.
pub fn header_bytes(file: &[u8]) -> usize {
    str::from_utf8(file).unwrap().find("end of header ").unwrap() + "end of header 01234567\n".len()
}

fn whole(n: u32) -> Plan {
    let (size, method) = (Size::new(n).unwrap(), MethodKind::ColorSplit);
    Plan { size, method, shard: None, chunks: None, units: None, puzzle: None }
}

/// Enters a new run on `host`, with these units and subtotals.
pub fn add_run(journal: &mut Journal, host: &str, results: &[(u32, u128)]) -> Id {
    let author = Author::of_a_run([worker(host)], journal.facts().next_date()).remove(0);
    let id = author.id;
    journal.extend([Fact::Author(author)]);
    results.iter().for_each(|&(unit, subtotal)| _ = journal.add_result(result(unit, subtotal, id)));
    id
}

fn result(unit: u32, subtotal: u128, author: Id) -> UnitResult {
    UnitResult { unit, subtotal, author, is_repeat: false }
}

fn distrust(journal: &mut Journal, host: &str) {
    let date = journal.facts().next_date();
    journal.extend([Fact::Doubt(Doubt::Distrust { worker: Some(worker(host)), date })]);
}

fn clock(id: Id, seconds: u64) -> Fact {
    Fact::Clock(Clock { id, milliseconds: 1000 * seconds, date: Some(Date::after_1970(Duration::ZERO)), ended: false })
}

/// What `history` leaves in an empty journal, written and read back.
fn checkpoint(plan: &Plan, history: impl FnOnce(&mut Journal)) -> Checkpoint {
    let mut journal = Journal::default();
    history(&mut journal);
    parse(&encode(plan, journal.facts())).unwrap()
}

/// The finished units. `None` while a dispute is open.
fn finished(facts: &Facts) -> Option<Vec<u32>> {
    Standing::of(facts).ledger().map(|ledger| ledger.entries.iter().map(|entry| entry.unit).collect())
}
