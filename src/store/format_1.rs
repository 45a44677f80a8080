//! Reads format 1, and turns its records into facts. Nothing writes it any more.

use std::collections::{BTreeMap, BTreeSet};

use super::author::{Author, Id};
use super::fact::{Clock, Doubt, Fact, UnitResult};
use super::facts::Facts;
use super::header::{BadHeader, Content, Header};

pub const START: &[u8; 12] = b"NQUEENS\n\x01\0\0\0";
const RECORD_BYTES: usize = 32;

/// What the file holds under one author's number.
#[derive(Default)]
struct Numbered {
    json: Vec<u8>,
    next_part: u32,
    /// Each as its unit, its subtotal, and whether it is withdrawn.
    results: Vec<(u32, u128, bool)>,
    probes: u32,
}

/// `bytes` begin with [`START`].
pub fn read(bytes: &[u8]) -> Result<Content, BadHeader> {
    let (header, checksum, body) = split(bytes).ok_or(BadHeader::Damaged)?;
    let (mut authors, mut milliseconds, mut damaged) = (BTreeMap::<u32, Numbered>::new(), 0, 0);
    for record in body.as_chunks::<RECORD_BYTES>().0 {
        let mut hasher = crc32fast::Hasher::new_with_initial(checksum);
        hasher.update(&record[..28]);
        let (author, index, value) =
            (number(&record[1..4]) as u32, number(&record[4..8]) as u32, number(&record[8..24]));
        match record[0] {
            _ if hasher.finalize().to_le_bytes() != record[28..] => damaged += 1,
            kind @ (b'U' | b'S') if header.admits(index, value) => {
                authors.entry(author).or_default().results.push((index, value, kind == b'S'));
            }
            b'W' => {
                let author = authors.entry(author).or_default();
                if index == author.next_part {
                    author.next_part += 1;
                    author.json.extend(&record[8..28]);
                }
            }
            b'T' if index > 0 => {
                let author = authors.entry(author).or_default();
                author.probes = author.probes.max(index);
            }
            b'T' if value <= u64::MAX.into() => milliseconds = milliseconds.max(value as u64),
            _ => damaged += 1,
        }
    }
    Ok(Content { header, facts: facts_of(&authors, milliseconds), damaged })
}

/// The header, its checksum, and the records.
fn split(bytes: &[u8]) -> Option<(Header, u32, &[u8])> {
    let end = (number(bytes.get(12..16)?) as usize).checked_add(16)?;
    let (checksum, body) = bytes.get(end..)?.split_first_chunk()?;
    let checksum = Some(u32::from_le_bytes(*checksum)).filter(|&stored| stored == crc32fast::hash(&bytes[..end]))?;
    Some((Header::from_json(&bytes[16..end])?, checksum, body))
}

/// A little-endian number of up to 16 bytes.
fn number(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte))
}

fn facts_of(authors: &BTreeMap<u32, Numbered>, milliseconds: u64) -> Facts {
    let (mut facts, mut withdrawn, mut runs) = (Vec::new(), Vec::new(), Vec::new());
    for (number, numbered) in authors {
        let described = serde_json::from_slice::<Author>(&numbered.json).ok();
        // Names come from what every copy of the file has, so that copies agree on them.
        let first_result = numbered.results.first().map(|(unit, subtotal, _)| format!("{unit} {subtotal}"));
        let first_result = first_result.unwrap_or_default();
        let id = match described {
            Some(_) => Id::derived_from(numbered.json.trim_ascii()),
            None => Id::derived_from(format!("{number} {first_result}").as_bytes()),
        };
        // Without the name of its run, an author stands for all runs of its worker, also those in other files.
        let is_withdrawn_whole = described.as_ref().is_none_or(|author| author.run.is_some())
            && !numbered.results.is_empty()
            && numbered.results.iter().all(|&(_, _, is_withdrawn)| is_withdrawn);
        facts.extend(is_withdrawn_whole.then_some(Fact::Doubt(Doubt::WithdrawnRun { author: id })));
        for &(unit, subtotal, is_withdrawn) in &numbered.results {
            let result = UnitResult { unit, subtotal, author: id, is_repeat: false };
            if is_withdrawn { withdrawn.push((result, is_withdrawn_whole)) } else { facts.push(Fact::Result(result)) }
        }
        if described.as_ref().is_none_or(|author| author.audit.is_none()) {
            runs.push((Id::derived_from(format!("{id} {first_result}").as_bytes()), numbered.results.len()));
        }
        facts.push(Fact::Probes { author: id, passed: numbered.probes });
        facts.extend(described.map(|author| Fact::Author(Author { id, ..author })));
    }

    let mut facts: Facts = facts.into_iter().chain(clocks(runs, milliseconds)).collect();
    let described: BTreeSet<Id> = facts.authors.keys().copied().collect();
    // A result that stands beside an equal withdrawn one was computed after it, and must not pass for a copy of it.
    withdrawn.retain(|(old, _)| {
        let may_be_the_same =
            |new: Id| new == old.author || !described.contains(&new) || !described.contains(&old.author);
        !facts.results_for(old.unit).any(|new| new.subtotal == old.subtotal && may_be_the_same(new.author))
    });
    for (result @ UnitResult { unit, subtotal, author, .. }, is_withdrawn_whole) in withdrawn {
        facts.results.insert(result);
        facts.doubts.extend((!is_withdrawn_whole).then_some(Doubt::WithdrawnResult { author, unit, subtotal }));
    }
    facts
}

/// The file has one clock. Shared out among its runs by their numbers of results, the time that it has in common
/// with another file counts once.
fn clocks(mut runs: Vec<(Id, usize)>, mut milliseconds_left: u64) -> impl Iterator<Item = Fact> {
    runs.retain(|&(_, results)| results > 0);
    if runs.is_empty() {
        runs.push((Id::default(), 1));
    }
    let mut results_left: usize = runs.iter().map(|(_, results)| results).sum();
    runs.into_iter().map(move |(id, results)| {
        let milliseconds = (u128::from(milliseconds_left) * results as u128 / results_left as u128) as u64;
        (milliseconds_left, results_left) = (milliseconds_left - milliseconds, results_left - results);
        Fact::Clock(Clock { id, milliseconds, date: None, ended: true })
    })
}
