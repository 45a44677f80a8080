//! Random histories of a few files, beside a model that remembers what each file has been told.
//!
//! Audits, rulings, distrusts, merges and resumed counts are the real ones. Faulty runs are made up.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::*;
use crate::store::fact::{Doubt, Fact, UnitResult};
use crate::store::{Date, Id, Merged};

const HOSTS: [&str; 3] = ["node1", "node10", "node2"];
const STEPS: usize = 14;

/// What has happened to a file, and to those that it was copied or merged from. Times are numbers of steps.
#[derive(Clone, Default)]
struct Told {
    /// Runs that a check has seen to be faulty.
    caught: BTreeSet<Id>,
    failed_probes: BTreeSet<(&'static str, usize)>,
    distrusts: BTreeSet<(&'static str, usize)>,
    undoings: BTreeSet<(&'static str, usize)>,
}

impl Told {
    fn join(&mut self, other: &Self) {
        self.caught.extend(&other.caught);
        self.failed_probes.extend(&other.failed_probes);
        self.distrusts.extend(&other.distrusts);
        self.undoings.extend(&other.undoings);
    }

    fn distrusts_in_force(&self) -> impl Iterator<Item = &(&str, usize)> {
        self.distrusts.iter().filter(|(host, time)| !self.undoings.iter().any(|undo| undo.0 == *host && undo.1 > *time))
    }

    fn doubts(&self, (host, began): (&str, usize)) -> bool {
        self.failed_probes.iter().chain(self.distrusts_in_force()).any(|doubt| doubt.0 == host && doubt.1 >= began)
    }
}

#[derive(Default)]
struct World {
    files: Vec<(PathBuf, Told)>,
    /// The host of each made-up run, and when it began.
    runs: BTreeMap<Id, (&'static str, usize)>,
    time: usize,
    /// How often a file gave a total after a fault in it had been seen.
    totals_after_a_fault: usize,
    open_disputes: usize,
}

impl World {
    fn step(&mut self, rng: &mut Rng) {
        self.time += 1;
        let (file, other, host) =
            (rng.usize(..self.files.len()), rng.usize(..self.files.len()), *rng.choice(&HOSTS).unwrap());
        let path = &self.files[file].0.clone();
        match rng.u32(..13) {
            0..=3 => self.run(file, host, rng),
            4 | 5 => self.audit(&BTreeSet::from([file, other]), rng),
            6 if read(path).workers().any(|worker| worker.host == host) => {
                read(path).distrust(|worker| worker.is_named(host), drop).unwrap();
                self.files[file].1.distrusts.insert((host, self.time));
            }
            7 if self.files[file].1.distrusts_in_force().any(|distrust| distrust.0 == host) => {
                read(path).undo_distrust(|worker| worker.is_named(host), drop).unwrap();
                self.files[file].1.undoings.insert((host, self.time));
            }
            8 if file != other => {
                std::fs::copy(&self.files[other].0, path).unwrap();
                self.files[file].1 = self.files[other].1.clone();
            }
            9 => self.merge(file, other),
            10 | 11 => {
                let mut bytes = std::fs::read(path).unwrap();
                for _ in 0..rng.u32(1..30) {
                    let mut damaged = bytes.clone();
                    match (rng.usize(..bytes.len()), rng.u32(..20)) {
                        (place, 0) => damaged.truncate(place),
                        (place, 1..10) => damaged[place] ^= rng.u8(1..),
                        (place, _) => damaged.insert(place, rng.u8(..)),
                    }
                    // A file that no longer opens gives no total, and its user goes back to the one before.
                    if parse(&damaged).is_ok() {
                        bytes = damaged;
                    }
                }
                std::fs::write(path, bytes).unwrap();
            }
            _ => self.resume(file),
        }
        for (path, told) in &self.files {
            let file = read(path);
            self.check(&file, told);
            self.open_disputes += usize::from(file.summary().is_err());
            // The model's steps are in order of time, so their dates must be.
            while file.facts.next_date() > Date::now() {}
        }
    }

    /// The properties.
    fn check(&self, file: &Checkpoint, told: &Told) {
        let results = &file.standing().results;
        let is_doubted = |result: &&UnitResult| self.runs.get(&result.author).is_some_and(|&run| told.doubts(run));
        assert_eq!(results.iter().find(is_doubted), None, "it has outlived a doubt");
        if let Ok(summary) = file.summary() {
            assert_eq!(results.iter().find(|result| told.caught.contains(&result.author)), None, "its fault was seen");
            let has_an_unseen_fault = results.iter().any(|result| result.subtotal != true_subtotal(result.unit));
            assert!(summary.total.is_none() || summary.total == TRUTH.total || has_an_unseen_fault);
        }
    }

    /// A run that may spoil some units, and may then be caught by a probe or by a sound device's repeat.
    fn run(&mut self, file: usize, host: &'static str, rng: &mut Rng) {
        let (path, told) = &mut self.files[file];
        let Ok(summary) = read(path).summary() else { return };
        let (is_faulty, units) = (rng.bool(), summary.units_left.iter().take(rng.usize(1..40)));
        let mut subtotal = |unit| true_subtotal(unit) + if is_faulty && rng.u32(..3) == 0 { 8 } else { 0 };
        let results: Vec<_> = units.map(|&unit| (unit, subtotal(unit))).collect();
        edit(path, |journal| {
            let author = add_run(journal, host, &results);
            self.runs.insert(author, (host, self.time));
            match (results.iter().find(|&&(unit, subtotal)| subtotal != true_subtotal(unit)), rng.u32(..4)) {
                (Some(_), 0) => {
                    let date = journal.facts().next_date();
                    journal.extend([Fact::Doubt(Doubt::FailedProbe {
                        author,
                        probe: "p".into(),
                        counted: 1,
                        expected: 0,
                        date,
                    })]);
                    told.failed_probes.insert((host, self.time));
                }
                (Some(&(unit, _)), 1) => _ = add_run(journal, "witness", &[(unit, true_subtotal(unit))]),
                _ => return,
            }
            told.caught.insert(author);
        });
    }

    fn audit(&mut self, chosen: &BTreeSet<usize>, rng: &mut Rng) {
        let files: Vec<_> = chosen.iter().map(|&file| read(&self.files[file].0)).collect();
        let (stops, mut disputed) = (rng.bool(), Vec::new());
        let auditor = Auditor::of_files(&files).sample_size(rng.usize(1..20)).seed(format!("s{}", rng.u64(..)));
        let outcome = audit_until(auditor, |event| {
            let Event::Note(Note::Disputed(units)) = event else { return false };
            disputed.extend(units.clone());
            stops
        });
        assert!(matches!(outcome, Ok(_) | Err(Error::Cancelled | Error::Input(_))), "{outcome:?}");
        let joined = Journal::new(files.iter().flat_map(|file| file.facts.iter()).collect()).standing();
        for (&number, file) in chosen.iter().zip(&files) {
            let seen = disputed.iter().flat_map(|&unit| joined.results_for(unit));
            let wrong = seen.filter(|result| result.subtotal != true_subtotal(result.unit));
            // An open dispute is saved where its unit is, and a ruling wherever its loser has results.
            let is_told = |result: &&UnitResult| outcome.is_ok() || file.facts.results.contains(result);
            // If both sides were wrong, either may yet be withdrawn for another reason, which ends the dispute.
            let has_a_witness = |result: &&UnitResult| {
                outcome.is_ok() || joined.results_for(result.unit).iter().all(|other| other.subtotal == result.subtotal)
            };
            let has_results = |author: &Id| file.facts.results.iter().any(|result| result.author == *author);
            self.files[number]
                .1
                .caught
                .extend(wrong.filter(is_told).filter(has_a_witness).map(|result| result.author).filter(has_results));
        }
    }

    fn merge(&mut self, file: usize, other: usize) {
        let in_order =
            |order: &[usize]| Merged::new(&Vec::from_iter(order.iter().map(|&file| read(&self.files[file].0))));
        let merged = match (in_order(&[file, other]), in_order(&[other, file, other])) {
            (Ok(merged), Ok(again)) => {
                assert_eq!(format!("{merged:?}"), format!("{again:?}"));
                merged
            }
            (one, again) => return assert!(one.unwrap_err().is_miscount() && again.unwrap_err().is_miscount()),
        };
        let other_told = self.files[other].1.clone();
        let (path, told) = &mut self.files[file];
        std::fs::remove_file(&path).unwrap();
        merged.write(path).unwrap();
        told.join(&other_told);
    }

    fn resume(&mut self, file: usize) {
        let (path, told) = &self.files[file];
        let total = puzzle().checkpoint(path).run(drop).unwrap().total;
        assert!(total.is_some() && total == read(path).summary().unwrap().total);
        self.totals_after_a_fault += usize::from(!told.caught.is_empty());
    }
}

fn run_histories(seeds: std::ops::Range<u64>) {
    let (mut totals_after_a_fault, mut open_disputes) = (0, 0);
    for seed in seeds.clone() {
        let _says_which = scopeguard::guard_on_unwind((), |()| eprintln!("in the history with seed {seed}"));
        let (rng, (_folder, paths)) = (&mut Rng::with_seed(seed), scratch::<3>());
        paths.iter().for_each(|path| edit(path, |_| {}));
        let mut world = World { files: paths.map(|path| (path, Told::default())).into(), ..World::default() };
        (0..STEPS).for_each(|_| world.step(rng));
        for file in 0..world.files.len() {
            world.resume(file);
            world.check(&read(&world.files[file].0), &world.files[file].1);
        }
        totals_after_a_fault += world.totals_after_a_fault;
        open_disputes += world.open_disputes;
    }
    let least = seeds.count() / 2;
    assert!(totals_after_a_fault > least && open_disputes > least, "{totals_after_a_fault} {open_disputes}");
}

#[test]
fn no_result_outlives_its_doubt_and_no_total_a_fault_that_was_seen() {
    run_histories(0..100);
}

#[test]
#[ignore = "it takes minutes; scripts/long-checks runs it"]
fn the_same_over_many_more_histories() {
    run_histories(100..2100);
}
