//! Damage of every kind and size, against files that real runs wrote.

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::books::Books;
use super::scheduler::Bookkeeper;
use super::{Auditor, Cancel, Counter, Device, Event, Target};
use crate::error::{Ability, Error, Result};
use crate::methods::MethodKind;
use crate::plan::{Entry, Plan, Summary, Units};
use crate::store::format::{Header, RECORD_BYTES, Record};
use crate::store::*;

const METHODS: &[MethodKind] = MethodKind::ALL;

fn count(path: &Path, method: MethodKind) -> Result<Summary> {
    Counter::new(8).method(method).devices([Device::Cpu]).checkpoint(path).run(|_| {})
}

fn whole(n: u32, method: MethodKind) -> Plan {
    Counter::new(n).method(method).plan().unwrap()
}

fn merge(paths: &[std::path::PathBuf]) -> Result<Merged> {
    Merged::new(&paths.iter().map(Checkpoint::read).collect::<Result<Vec<_>>>()?)
}

fn in_a_file<T>(bytes: &[u8], work: impl FnOnce(&Path) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    if !bytes.is_empty() {
        std::fs::write(&path, bytes).unwrap();
    }
    work(&path)
}

/// A finished file of each method.
static FINISHED: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    METHODS
        .iter()
        .map(|&method| in_a_file(&[], |path| count(path, method).map(|_| std::fs::read(path).unwrap()).unwrap()))
        .collect()
});

fn parse(mut bytes: &[u8]) -> Result<Checkpoint> {
    Checkpoint::read_from(&mut bytes, Path::new("run"))
}

#[test]
fn a_cut_at_any_byte_keeps_every_whole_record() {
    for bytes in FINISHED.iter() {
        let whole = parse(bytes).unwrap();
        for length in 0..bytes.len() {
            match length.checked_sub(whole.header.byte_count as usize) {
                Some(body) => {
                    assert_eq!(
                        parse(&bytes[..length]).unwrap().journal.records(),
                        &whole.journal.records()[..body / RECORD_BYTES]
                    )
                }
                None => assert!(matches!(parse(&bytes[..length]), Err(Error::Input(_)))),
            }
        }
    }
}

#[test]
fn a_flip_at_any_byte_is_seen_and_costs_one_record() {
    for bytes in FINISHED.iter() {
        let whole = parse(bytes).unwrap();
        for place in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[place] ^= 1 << (place % 8);
            let Some(body) = place.checked_sub(whole.header.byte_count as usize) else {
                assert!(matches!(parse(&damaged), Err(Error::Input(_))));
                continue;
            };
            let mut expected = whole.journal.records().to_vec();
            expected[body / RECORD_BYTES] = None;
            assert_eq!(parse(&damaged).unwrap().journal.records(), expected);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_cut_and_damaged_file_resumes_to_the_right_total(
        which in 0..METHODS.len(),
        cut: Index,
        flips in prop::collection::vec((any::<Index>(), 1..=255u8), 0..4),
    ) {
        let mut bytes = FINISHED[which].clone();
        let header = parse(&bytes).unwrap().header.byte_count as usize;
        bytes.truncate(header + cut.index(bytes.len() - header + 1));
        for (place, mask) in flips {
            *place.get_mut(&mut bytes) ^= mask;
        }
        in_a_file(&bytes, |path| {
            if bytes[..header] != FINISHED[which][..header] {
                assert!(matches!(count(path, METHODS[which]), Err(Error::Input(_))));
                return assert_eq!(std::fs::read(path).unwrap(), bytes);
            }
            let resumed = count(path, METHODS[which]).unwrap();
            let merged = merge(&[path.to_owned()]).unwrap().summary;
            assert_eq!([resumed.total, resumed.unique, merged.total], [92, 12, 92].map(Some));
        });
    }
}

/// A file with results that were withdrawn for being wrong, results of a second run, probes and an audit.
static EVENTFUL: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let plan = whole(8, MethodKind::CarryChain);
    let liar = Author::of_a_run([Target::Reference.worker()]).remove(0);
    in_a_file(&[], |path| {
        let mut writer = Writer::resume_or_create(path, &plan, Units::of_board(&plan).count).unwrap();
        (0..5).for_each(|unit| writer.journal().add(unit, 1000, &liar));
        writer.journal().set_probes(&liar, 1_000_000);
        writer.journal().set_elapsed(Duration::from_secs(3600));
        writer.save(true).unwrap();
        drop(writer);
        assert_eq!(Checkpoint::read(path).unwrap().distrust(|worker| *worker == liar.worker, drop).unwrap(), 5);
        assert!(count(path, plan.method).unwrap().elapsed > Duration::from_secs(3600));
        let checkpoint = Checkpoint::read(path).unwrap();
        Auditor::new(&checkpoint).sample(7, 0).run(&Target::Cpu, &Default::default(), |_| {}).unwrap();

        let (mut writer, entry) = (Writer::reopen(&checkpoint).unwrap(), checkpoint.journal.entries().next().unwrap());
        writer.journal().set_probes(checkpoint.journal.author(&entry).unwrap(), 1000);
        writer.save(true).unwrap();
        std::fs::read(path).unwrap()
    })
});

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damage_never_restores_a_withdrawn_result_or_adds_evidence(
        cut: Option<Index>,
        flips in prop::collection::vec((any::<Index>(), 1..=255u8), 0..6),
    ) {
        let mut bytes = EVENTFUL.clone();
        let intact = parse(&bytes).unwrap();
        let (header, truth) = (intact.header.byte_count as usize, intact.ledger().unwrap());
        flips.into_iter().for_each(|(place, mask)| *place.get_mut(&mut bytes[header..]) ^= mask);
        cut.into_iter().for_each(|cut| bytes.truncate(header + cut.index(EVENTFUL.len() - header)));
        let damaged = parse(&bytes).unwrap();
        prop_assert!(damaged.journal.entries().all(|entry| entry.subtotal == truth.get(entry.unit).unwrap().subtotal));
        let alone = damaged.summary().unwrap();
        prop_assert!(alone.probes <= 1000 && alone.units_confirmed <= 7 && alone.total.is_none_or(|total| total == 92));
        let beside_the_original = Merged::new(&[damaged, intact]).unwrap().summary;
        let Summary { total, probes, units_confirmed, .. } = beside_the_original;
        prop_assert_eq!((total, probes, units_confirmed), (Some(92), 1000, 7));
    }
}

/// Two files of one count. Its first run's results are right, so only their author tells them from their replacements.
struct Stages {
    /// All that the first run wrote.
    live: Vec<u8>,
    /// An earlier snapshot of that, in which the run was distrusted, and which another run then finished.
    renewed: Vec<u8>,
}

static STAGES: LazyLock<Stages> = LazyLock::new(|| {
    let (plan, truth) = (whole(8, METHODS[0]), parse(&FINISHED[0]).unwrap().ledger().unwrap());
    let doubted = Author::of_a_run([Target::Reference.worker()]).remove(0);
    let first_run = |units| {
        in_a_file(&[], |path| {
            let mut writer = Writer::resume_or_create(path, &plan, Units::of_board(&plan).count).unwrap();
            writer.journal().set_probes(&doubted, 1_000_000);
            truth.entries().take(units).for_each(|entry| writer.journal().add(entry.unit, entry.subtotal, &doubted));
            writer.save(true).unwrap();
            std::fs::read(path).unwrap()
        })
    };
    let renewed = in_a_file(&first_run(6), |path| {
        Checkpoint::read(path).unwrap().distrust(|_| true, drop).unwrap();
        count(path, plan.method).unwrap();
        std::fs::read(path).unwrap()
    });
    Stages { live: first_run(12), renewed }
});

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    /// There are fewer flips than withdrawals. With none left, nothing would tell the file from an older one.
    #[test]
    fn damage_never_lets_a_copy_from_before_a_withdrawal_undo_it(
        damages_the_copy: bool,
        copy_comes_first: bool,
        flips in prop::collection::vec((any::<Index>(), 1..=255u8), 0..6),
    ) {
        let mut files = [STAGES.renewed.clone(), STAGES.live.clone()];
        // Both files start with the first run's records, which are the ones that matter here.
        let first_run = parse(&STAGES.live).unwrap().header.byte_count as usize..STAGES.live.len();
        let damaged = &mut files[usize::from(damages_the_copy)][first_run];
        flips.into_iter().for_each(|(place, mask)| *place.get_mut(damaged) ^= mask);
        let mut files = files.map(|bytes| parse(&bytes).unwrap());
        let alone = files[0].summary().unwrap();
        files.rotate_left(usize::from(copy_comes_first));
        let merged = Merged::new(&files).unwrap();
        let Summary { total, probes, units_confirmed, .. } = merged.summary;
        prop_assert_eq!((units_confirmed, probes < 1_000_000), (0, true));
        prop_assert!(total == alone.total, "{total:?}");
        let credits = merged.credits().contributions;
        prop_assert!(credits.iter().all(|credit| credit.repeats == 0), "{credits:?}");
        prop_assert_eq!(credits.iter().map(|credit| credit.units).sum::<u32>(), alone.units_done);
    }
}

#[test]
fn a_run_stops_once_a_copy_in_which_it_is_distrusted_has_replaced_its_checkpoint() {
    in_a_file(&[], |path| {
        let (copy, plan) = (path.with_extension("copy"), &whole(8, METHODS[0]));
        let (units, observe) = (Units::of_board(plan), &mut |_| {});
        let mut books = Books::open(plan, &units, Some(path), &[Target::Reference], observe).unwrap();
        books.record(0, 8, 0).and_then(|()| books.save(Duration::ZERO)).unwrap();
        std::fs::copy(path, &copy).unwrap();
        Checkpoint::read(&copy).unwrap().distrust(|_| true, drop).unwrap();
        std::fs::rename(&copy, path).unwrap();
        books.record(1, 8, 0).unwrap();
        assert!(books.save(Duration::ZERO).unwrap_err().is_miscount());
        assert_eq!(Checkpoint::read(path).unwrap().suspect_units(), 2);
    });
}

#[test]
fn a_count_gives_no_total_once_a_copy_with_withdrawals_has_replaced_its_checkpoint() {
    in_a_file(&FINISHED[0], |path| {
        let (copy, file) = (path.with_extension("copy"), Checkpoint::read(path).unwrap());
        std::fs::copy(path, &copy).unwrap();
        Checkpoint::read(&copy).unwrap().distrust(|_| true, drop).unwrap();
        let (units, observe) = (file.units().unwrap(), &mut |_| {});
        let mut books = Books::open(file.plan(), &units, Some(path), &[Target::Cpu], observe).unwrap();
        assert!(books.summary(file.plan(), Duration::ZERO).is_ok());
        std::fs::rename(&copy, path).unwrap();
        books.write(Duration::ZERO, true).unwrap();
        assert!(books.summary(file.plan(), Duration::ZERO).unwrap_err().is_miscount());
    });
}

#[test]
fn an_audit_that_is_stopped_while_it_settles_a_dispute_stays_on_record_as_failed() {
    in_a_file(&[], |path| {
        let plan = whole(8, METHODS[0]);
        let mut writer = Writer::resume_or_create(path, &plan, Units::of_board(&plan).count).unwrap();
        writer.journal().add(0, 999, &Author::of_a_run([Target::Reference.worker()])[0]);
        writer.close(drop).unwrap();
        let (file, cancel) = (Checkpoint::read(path).unwrap(), Cancel::new());
        let stop_at_the_dispute = |event| {
            if matches!(event, Event::Note(Note::Disputed(_))) {
                cancel.cancel();
            }
        };
        let audit =
            Auditor::new(&file).cancel_with(&cancel).run(&Target::Cpu, &Default::default(), stop_at_the_dispute);
        assert!(matches!(audit, Err(Error::Cancelled)), "{audit:?}");
        let audits = Checkpoint::read(path).unwrap().credits().audits;
        assert_eq!(Vec::from_iter(audits.iter().map(|(_, score)| score.disputed)), [1]);
    });
}

#[test]
fn a_thousand_shards_of_29_merge_past_64_bits() {
    for method in METHODS.iter().copied().filter(|method| method.can(Ability::OddSizes)) {
        let whole = whole(29, method);
        let (units, folder) = (Units::of_board(&whole), tempfile::tempdir().unwrap());
        // Made-up subtotals, with the same value in every search unit.
        let subtotal = |unit| if units.is_symmetric(unit) { 0 } else { 1 << 60 };
        let write_shard = |index| {
            let plan = Plan { shard: Some(format!("{index}/1000").parse().unwrap()), ..whole.clone() };
            let (header, mut bytes) = Header::encode(&plan, units.count);
            let record = |unit| Record::Unit(Entry { unit, subtotal: subtotal(unit), author: 0 }).encode(&header);
            bytes.extend(units.wanted(&plan).flat_map(record));
            let path = folder.path().join(format!("{index}"));
            std::fs::write(&path, bytes).unwrap();
            path
        };
        let paths: Vec<_> = (1..=1000).map(write_shard).collect();
        let merged = merge(&paths).unwrap();
        assert_eq!(merged.summary.total, Some((0..units.count).map(subtotal).sum()));
        assert!(merged.summary.check_published().is_err());
        merged.write(folder.path().join("whole")).unwrap();
        assert!(folder.path().join("whole").metadata().unwrap().len() < 50_000_000);
        assert_eq!(merge(&paths[1..]).unwrap().shards_to_run, ["1/1000".parse().unwrap()]);
    }
}
