//! Damage of every kind and size, against files that real runs wrote.

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::{Counter, Device, Target};
use crate::error::{Error, Result};
use crate::methods::MethodKind;
use crate::plan::{Entry, Plan, Summary, Units};
use crate::store::format::{Header, RECORD_BYTES, Record};
use crate::store::*;

const METHODS: [MethodKind; 2] = [MethodKind::CarryChain, MethodKind::ColorSplit];

fn count(path: &Path, method: MethodKind) -> Result<Summary> {
    Counter::new(9).method(method).devices([Device::Cpu]).checkpoint(path).run(|_| {})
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
static FINISHED: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    METHODS.map(|method| in_a_file(&[], |path| count(path, method).map(|_| std::fs::read(path).unwrap()).unwrap()))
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
                    assert_eq!(parse(&bytes[..length]).unwrap().records, whole.records[..body / RECORD_BYTES])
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
            let mut expected = whole.records.clone();
            expected[body / RECORD_BYTES] = None;
            assert_eq!(parse(&damaged).unwrap().records, expected);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_cut_and_damaged_file_resumes_to_the_right_total(
        which in 0..2usize,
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
            assert_eq!([resumed.total, resumed.unique, merged.total], [352, 46, 352].map(Some));
        });
    }
}

#[test]
fn only_the_chosen_results_become_suspect_and_time_is_kept() {
    let plan = whole(9, MethodKind::CarryChain);
    let (honest, liar) = (Target::Cpu.worker(), Target::Reference.worker());
    in_a_file(&[], |path| {
        let (mut writer, _) = Writer::resume_or_create(path, &plan, &Units::of_board(&plan)).unwrap();
        writer.add(0, 1000, &liar);
        writer.add(1, 1000, &honest);
        writer.save(Duration::from_secs(3600), true).unwrap();
        writer.add(2, 1000, &liar);
        writer.mark_suspect(|_, worker| worker == Some(&liar));
        let stored = Checkpoint::read(path).unwrap();
        assert_eq!(
            (stored.entries().map(|entry| entry.unit).collect::<Vec<_>>(), stored.suspect_units()),
            (vec![1], 2)
        );
        writer.mark_suspect(|unit, _| unit == 1);
        drop(writer);
        let resumed = count(path, plan.method).unwrap();
        assert!(resumed.total == Some(352) && resumed.elapsed > Duration::from_secs(3600));
    });
}

#[test]
fn a_thousand_shards_of_29_merge_past_64_bits() {
    for method in METHODS {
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
