//! Files with right checksums and wrong content.

use std::time::Duration;

use super::super::format::{Header, Record};
use super::*;
use crate::error::{Error, Result};
use crate::plan::Entry;

fn read(unit_count: u32, records: &[Record]) -> Result<Checkpoint> {
    let (header, mut bytes) = Header::encode(&whole(9), unit_count);
    bytes.extend(records.iter().flat_map(|record| record.encode(&header)));
    Checkpoint::read_from(&mut &bytes[..], Path::new("run"))
}

fn result(unit: u32, subtotal: u128) -> Entry {
    Entry { unit, subtotal, author: 0 }
}

#[test]
fn a_unit_or_a_subtotal_out_of_range_is_damage() {
    let file = read(10, &[result(9, (1 << 100) - 1), result(10, 1), result(8, 1 << 100)].map(Record::Unit)).unwrap();
    assert_eq!((file.journal.entries().count(), file.damaged_records()), (1, 2));
    assert!(matches!(&Vec::from_iter(file.notes())[..], [Note::Damaged(_, 2)]));
    assert!(matches!(file.summary(), Err(Error::Input(text)) if text.contains("it has 10 units")));
}

#[test]
fn a_file_that_contradicts_itself_has_no_total() {
    let file = read(10, &[result(1, 8), result(1, 16)].map(Record::Unit)).unwrap();
    assert!(matches!(file.ledger(), Err(Error::Miscount(_))) && file.notes().count() == 0);
}

#[test]
fn suspect_units_and_the_latest_clock_are_read() {
    let clock = |seconds| Record::Clock(Duration::from_secs(seconds));
    let [one, two, three] = [1, 2, 3].map(|unit| Record::Suspect(result(unit, 8)));
    let file = read(10, &[clock(9), one, two, three, Record::Unit(result(2, 16)), clock(4)]).unwrap();
    assert!(matches!(&Vec::from_iter(file.notes())[..], [Note::Suspect(_, 2)]));
    assert_eq!(file.journal.elapsed().as_secs(), 9);
}

#[test]
fn a_bad_header_is_told_apart_from_a_newer_one_and_from_a_folder() {
    let cause = |version: u8| {
        let mut bytes = Header::encode(&whole(9), 10).1;
        bytes[8] = version;
        Checkpoint::read_from(&mut &bytes[..], Path::new("run")).unwrap_err().to_string()
    };
    assert!(cause(2).contains("format 2") && cause(0).contains("damaged"));
    assert!(matches!(Checkpoint::read(tempfile::tempdir().unwrap().path()), Err(Error::Input(_))));
    let longest = Plan { chunks: Some((0..4096).step_by(2).collect()), ..whole(20) };
    assert_eq!(Header::read(&mut &Header::encode(&longest, 10).1[..]).unwrap().plan, longest);
}

#[test]
fn a_damaged_authors_number_is_never_given_to_another() {
    let (first, second) = (author(), author());
    let numbered = |author| Record::Unit(Entry { author, ..result(1, 8) });
    let probes = Record::Probes { author: 7, passed: 1 };
    for (records, next) in [(vec![numbered(4)], 5), (vec![numbered(0), probes], 8), (Record::describing(2, &first), 3)]
    {
        let mut journal = read(10, &records).unwrap().journal;
        journal.add(2, 8, &second);
        let added = journal.entries().last().unwrap();
        assert_eq!((added.author, journal.worker(&added)), (next, Some(&second.worker)));
    }
}

#[test]
fn credits_tell_first_results_from_repeats() {
    let file = checkpoint_with(&whole(9), &[1, 2, 3], |journal| {
        [3, 4].into_iter().for_each(|unit| journal.add(unit, 10 * u128::from(unit), &author()))
    });
    let [Contribution { worker: Some(_), units: 4, repeats: 1 }] = file.credits().contributions[..] else {
        panic!("{:?}", file.credits())
    };
    assert!(file.modified.is_some());
}

#[test]
fn a_distrusted_auditors_pass_is_no_evidence() {
    let (mut journal, mut auditors) = (Journal::default(), [author(), author()]);
    for (disputed, auditor) in auditors.iter_mut().enumerate() {
        auditor.audit = Some(AuditScore { checked: 2, disputed });
        journal.add(1, 10, auditor);
    }
    let listed =
        |journal: &Journal| Vec::from_iter(Credits::of(journal).audits.iter().map(|(_, score)| score.disputed));
    assert_eq!(listed(&journal), [0, 1]);
    journal.withdraw(|_, _| true);
    assert_eq!(listed(&journal), [1]);
}
