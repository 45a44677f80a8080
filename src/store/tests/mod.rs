//! Checkpoints with made-up results. `tasks::checkpoint_tests` has those of real runs.

mod merge;
mod reading;
mod writer;

use std::path::Path;

use super::*;
use crate::board::Size;
use crate::methods::MethodKind;
use crate::plan::{Plan, Units};

/// A new run of one and the same worker.
fn author() -> Author {
    let worker = r#"{"host":"h","device":"d","index":null,"backend":"cpu","driver":"native","version":"1"}"#;
    Author::of_a_run([serde_json::from_str(worker).unwrap()]).remove(0)
}

fn whole(n: u32) -> Plan {
    Plan { size: Size::new(n).unwrap(), method: MethodKind::ColorSplit, shard: None, chunks: None, puzzle: None }
}

/// A writer that has saved a subtotal of `10 * unit` for each of `units`.
fn writer_with(path: &Path, plan: &Plan, units: &[u32]) -> Writer {
    let (mut writer, author) = (Writer::resume_or_create(path, plan, Units::of_board(plan).count).unwrap(), author());
    units.iter().for_each(|&unit| writer.journal().add(unit, 10 * u128::from(unit), &author));
    writer.save(true).unwrap();
    writer
}

/// The same as a file that was read back, after `change` has had its journal.
fn checkpoint_with(plan: &Plan, units: &[u32], change: impl FnOnce(&mut Journal)) -> Checkpoint {
    let folder = tempfile::tempdir().unwrap();
    let mut writer = writer_with(&folder.path().join("run"), plan, units);
    change(writer.journal());
    writer.save(true).unwrap();
    Checkpoint::read(writer.checkpoint.path()).unwrap()
}
