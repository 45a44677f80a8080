//! Several files taken together.

use std::time::Duration;

use super::*;
use crate::error::{Discrepancy, Error};
use crate::plan::{Entry, Summary};

fn timed(units: &[u32], seconds: u64) -> Checkpoint {
    checkpoint_with(&whole(9), units, |journal| journal.set_elapsed(Duration::from_secs(seconds)))
}

#[test]
fn only_a_file_that_adds_a_unit_adds_its_time() {
    let merged = Merged::new(&[timed(&[1, 2], 100), timed(&[2], 20), timed(&[2, 3], 3)]).unwrap();
    let summary = &merged.summary;
    assert_eq!((summary.elapsed.as_secs(), summary.subtotal, summary.units_confirmed), (103, 60, 1));

    let folder = tempfile::tempdir().unwrap();
    merged.write(folder.path().join("all")).unwrap();
    let read = Checkpoint::read(folder.path().join("all")).unwrap().summary().unwrap();
    assert_eq!((read.elapsed, read.subtotal, read.units_confirmed), (summary.elapsed, 60, 1));
    assert!(matches!(merged.write(folder.path().join("all")), Err(Error::Input(_))));
    assert!(matches!(merged.write(folder.path().join("no/folder")), Err(Error::File { .. })));
}

#[test]
fn time_that_files_share_counts_once_in_any_order() {
    let (plan, run) = (&Plan { method: MethodKind::CarryChain, ..whole(9) }, &author());
    let stage = |units: std::ops::Range<u32>, seconds| {
        checkpoint_with(plan, &[], |journal| {
            units.for_each(|unit| journal.add(unit, 8, run));
            journal.set_elapsed(Duration::from_secs(seconds));
        })
    };
    let seconds = |files: &[Checkpoint]| Merged::new(files).unwrap().summary.elapsed.as_secs();
    assert_eq!(
        [seconds(&[stage(0..2, 70), stage(0..4, 100)]), seconds(&[stage(0..4, 100), stage(0..2, 70)])],
        [100; 2]
    );
    // As a merged file and a shard that has run on since.
    assert_eq!(seconds(&[stage(0..6, 60), stage(4..8, 40)]), 80);
}

#[test]
fn withdrawn_work_does_not_slow_the_pace() {
    let (plan, run) = (&Plan { method: MethodKind::CarryChain, ..whole(9) }, &author());
    let file = |withdrawn| {
        let mut file = checkpoint_with(plan, &[], |journal| {
            (0..4).for_each(|unit| journal.add(unit, 8, run));
            journal.set_elapsed(Duration::from_secs(400));
        });
        file.journal.withdraw(|entry, _| entry.unit < withdrawn);
        file
    };
    let left = |summary: Summary| summary.remaining.unwrap().as_secs_f64().round();
    let untouched = left(file(0).summary().unwrap());
    assert_eq!(left(file(3).summary().unwrap()), untouched + 300.0);
    assert_eq!(left(Merged::new(&[file(0), file(4)]).unwrap().summary), untouched + 400.0);
}

#[test]
fn a_conflict_names_each_version_of_its_unit() {
    let other = checkpoint_with(&whole(9), &[1], |journal| journal.add(2, 21, &author()));
    let Err(Error::Discrepancy(Discrepancy::Unit { unit: 2, versions })) = Merged::new(&[timed(&[1, 2], 1), other])
    else {
        panic!("the conflict went unseen")
    };
    assert_eq!(versions.iter().map(|version| &version[..5]).collect::<Vec<_>>(), ["20 in", "21 in"]);
    assert!(matches!(Merged::new(&[timed(&[], 1), checkpoint_with(&whole(8), &[], |_| {})]), Err(Error::Input(_))));
}

#[test]
fn only_files_of_one_chunk_list_merge_as_that_list() {
    let of_chunks = |list: &str| checkpoint_with(&Plan { chunks: list.parse().ok(), ..whole(9) }, &[], |_| {});
    let chunks = |lists: [&str; 2]| Merged::new(&lists.map(of_chunks)).unwrap().summary.plan.chunks;
    assert_eq!([chunks(["7", "7"]), chunks(["7", "8"])], ["7".parse().ok(), None]);
}

#[test]
fn the_shards_to_run_are_the_least_work() {
    let shard = |text: &str, skipped: usize| {
        let plan = Plan { shard: text.parse().ok(), ..whole(9) };
        let units: Vec<u32> = Units::of_board(&plan).wanted(&plan).skip(skipped).collect();
        checkpoint_with(&plan, &units, |_| {})
    };
    // Three units are missing: they are in one shard of 2, and in at most three of 50.
    let to_run = Merged::new(&[shard("1/2", 0), shard("2/2", 3), shard("1/50", 1000)]).unwrap().shards_to_run;
    assert!(to_run.len() > 1 && to_run.iter().all(|shard| shard.count() == 50), "{to_run:?}");
}

#[test]
fn probes_count_once_and_only_beside_a_result() {
    let (trusted, idle) = (author(), author());
    let file = |passed| {
        checkpoint_with(&whole(9), &[], |journal| {
            journal.add(1, 10, &trusted);
            [passed, passed, 1].into_iter().for_each(|passed| journal.set_probes(&trusted, passed));
            journal.set_probes(&idle, 100);
            journal.set_probes(&author(), 0);
        })
    };
    let records = file(5).journal.records().to_vec();
    assert_eq!(records.iter().filter(|record| matches!(record, Some(format::Record::Probes { .. }))).count(), 2);
    assert_eq!(file(5).workers().count(), 2);
    assert_eq!(Merged::new(&[file(5), file(7), file(6)]).unwrap().summary.probes, 7);
}

#[test]
fn results_of_unknown_authors_stay_unknown_and_confirm_nothing() {
    let unknown =
        Journal::new([1, 2].map(|unit| Some(format::Record::Unit(Entry { unit, subtotal: 10, author: 3 }))).into());
    let (mut merged, known) = (Journal::default(), timed(&[1], 1));
    merged.absorb(&[&unknown, &known.journal]);
    assert_eq!(merged.entries().map(|entry| merged.worker(&entry).is_some()).collect::<Vec<_>>(), [false, false, true]);
    assert_eq!(merged.with_evidence(known.summary().unwrap()).units_confirmed, 0);
    let credits = Credits::of(&merged).contributions;
    let shares = credits.iter().map(|credit| (credit.worker.is_some(), credit.units, credit.repeats));
    assert_eq!(Vec::from_iter(shares), [(true, 1, 0), (false, 1, 0)]);
    assert_eq!(Merged::new(&[known]).unwrap().credits().contributions.len(), 1);
}

#[test]
fn a_clock_that_stands_still_adds_no_record() {
    let mut journal = Journal::default();
    [5, 5, 4].into_iter().for_each(|seconds| journal.set_elapsed(Duration::from_secs(seconds)));
    assert_eq!(journal.records().len(), 1);
}
