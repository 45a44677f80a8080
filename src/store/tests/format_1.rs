//! What the marks of format 1 turn into.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;
use crate::error::Error;

/// A finished count by four hosts, and the same after one of them was distrusted and an audit passed.
const BEFORE: &[u8] = include_bytes!("../../../tests/samples/workers-v1.ckpt");
const AFTER: &[u8] = include_bytes!("../../../tests/samples/withdrawn-v1.ckpt");

fn header_of(file: &[u8]) -> &[u8] {
    &file[..20 + u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize]
}

fn record(kind: u8, author: u8, index: u32, payload: &[u8]) -> Vec<u8> {
    let mut record = [&[kind, author, 0, 0][..], &index.to_le_bytes(), payload].concat();
    record.resize(28, if kind == b'W' { b' ' } else { 0 });
    let checksum = crc32fast::hash(&[header_of(BEFORE).split_last_chunk::<4>().unwrap().0, &record].concat());
    [record, checksum.to_le_bytes().into()].concat()
}

/// An author: the name of its run, if it has one, and its results as a kind and a unit. Their subtotals are 8.
type Made<'a> = (Option<&'a str>, &'a [(u8, u32)]);
/// The name of a run whose description is damaged.
const LOST: Option<&str> = Some("lost");

fn made(authors: &[Made]) -> Facts {
    let mut bytes = header_of(BEFORE).to_vec();
    for (&(run, results), number) in authors.iter().zip(0..) {
        let mut json = serde_json::json!(worker("h"));
        json["run"] = run.into();
        let parts = json.to_string().into_bytes();
        let parts = parts.chunks(20).zip(0..).filter(|_| run != LOST);
        bytes.extend(parts.flat_map(|(text, part)| record(b'W', number, part, text)));
        bytes.extend(results.iter().flat_map(|&(kind, unit)| record(kind, number, unit, &[8])));
    }
    parse(&bytes).unwrap().facts
}

fn together(files: &[&Facts]) -> Vec<u32> {
    finished(&files.iter().flat_map(|facts| facts.iter()).collect()).unwrap()
}

#[test]
fn a_withdrawal_reaches_copies_and_later_results_even_where_an_author_is_damaged() {
    for (in_the_snapshot, in_the_live_file) in
        [(Some("a"), Some("a")), (LOST, Some("a")), (Some("a"), LOST), (LOST, LOST)]
    {
        let snapshot = made(&[(in_the_snapshot, &[(b'S', 1)])]);
        let live = made(&[(in_the_live_file, &[(b'U', 1), (b'U', 2)])]);
        assert_eq!([together(&[&live]), together(&[&live, &snapshot])], [vec![1, 2], vec![]]);
    }
}

#[test]
fn a_result_that_was_computed_again_stands() {
    for (first, second) in [(Some("a"), Some("b")), (LOST, Some("b")), (Some("a"), LOST)] {
        assert_eq!(together(&[&made(&[(first, &[(b'S', 1), (b'S', 2)]), (second, &[(b'U', 1)])])]), [1]);
    }
    // Without the name of its run, one author stands for them all.
    assert_eq!(together(&[&made(&[(None, &[(b'S', 1), (b'S', 2), (b'U', 1)])])]), [1]);
    assert_eq!(together(&[&made(&[(None, &[(b'S', 1)])]), &made(&[(None, &[(b'U', 1), (b'U', 2)])])]), [2]);
}

#[test]
fn converting_loses_nothing() {
    let old = parse(AFTER).unwrap();
    assert_eq!(parse(&encode(old.plan(), &old.facts)).unwrap().facts, old.facts);
    let merged = Merged::new(&[parse(BEFORE).unwrap(), old]).unwrap().summary;
    assert_eq!((merged.subtotal, merged.elapsed, merged.units_confirmed), (218, Duration::from_millis(13), 5));
}

#[test]
fn a_flip_at_any_byte_is_seen_and_costs_one_record() {
    for place in 0..BEFORE.len() {
        let mut damaged = BEFORE.to_vec();
        damaged[place] ^= 1 << (place % 8);
        match parse(&damaged) {
            Ok(file) => assert!(file.damaged_records() == 1 && file.summary().unwrap().units_done >= 44),
            Err(error) => assert!(matches!(error, Error::Input(_)) && place < header_of(BEFORE).len()),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    /// There are fewer flips than withdrawals. With none left, nothing would tell the file from an older one.
    #[test]
    fn damage_never_lets_a_copy_from_before_a_withdrawal_undo_it(
        damages_the_copy: bool,
        flips in prop::collection::vec((any::<Index>(), 1..=255u8), 0..6),
    ) {
        let mut files = [AFTER.to_vec(), BEFORE.to_vec()];
        let damaged = &mut files[usize::from(damages_the_copy)][header_of(BEFORE).len()..];
        flips.into_iter().for_each(|(place, mask)| *place.get_mut(damaged) ^= mask);
        let merged = Merged::new(&files.map(|bytes| parse(&bytes).unwrap())).unwrap().summary;
        prop_assert!(merged.probes <= 3 && merged.units_confirmed <= 5);
        prop_assert_eq!(merged.units_left, Vec::from_iter(parse(AFTER).unwrap().standing().suspects.clone()));
    }
}
