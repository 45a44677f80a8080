//! Real counts and audits, on files that have had a past.

mod audits;
mod histories;
mod repeats;
mod resuming;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::{Auditor, Cancel, Counter, Device, Event, Target};
use crate::error::{Error, Result};
use crate::plan::Summary;
use crate::seam::Settings;
use crate::store::tests::{add_run, header, parse};
use crate::store::{Checkpoint, Journal, Note, Writer};

/// A count of 45 units, which no published figure checks.
fn puzzle() -> Counter {
    Counter::new(11).place(["0:3".parse().unwrap()]).devices([Device::Cpu]).settings(settings())
}

fn settings() -> Settings {
    Settings { threads: std::num::NonZeroUsize::MIN, ..Settings::default() }
}

static TRUTH: LazyLock<Summary> = LazyLock::new(|| puzzle().run(drop).unwrap());

fn true_subtotal(unit: u32) -> u128 {
    TRUTH.by_unit[unit as usize].subtotal
}

/// Changes a file of the puzzle, which need not exist yet.
fn edit<T>(path: &Path, change: impl FnOnce(&mut Journal) -> T) -> T {
    let (writer, mut journal) = Writer::resume_or_create(path, &header(&TRUTH.plan)).unwrap();
    let outcome = change(&mut journal);
    writer.close(&mut journal, drop).map(|()| outcome).unwrap()
}

fn read(path: &Path) -> Checkpoint {
    Checkpoint::read(path).unwrap()
}

fn scratch<const FILES: usize>() -> (tempfile::TempDir, [PathBuf; FILES]) {
    let folder = tempfile::tempdir().unwrap();
    let paths = std::array::from_fn(|number| folder.path().join(number.to_string()));
    (folder, paths)
}

/// Runs an audit on the CPU, and stops it at the first event that `is_the_moment`.
fn audit_until(auditor: Auditor, mut is_the_moment: impl FnMut(&Event) -> bool) -> Result<super::Audit> {
    let cancel = Cancel::new();
    auditor.cancel_with(&cancel).run(&Target::Cpu, &settings(), |event| {
        if is_the_moment(&event) {
            cancel.cancel();
        }
    })
}
