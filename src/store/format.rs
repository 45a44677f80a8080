//! The bytes of format 1: a header, then records of one size that each carry their own checksum.
//! So damage stays inside the record that it hit, and a cut file is a valid shorter one.

use std::io::Read;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Author;
use crate::board::{Puzzle, Size};
use crate::methods::MethodKind;
use crate::plan::{Entry, Plan};

const MAGIC: &[u8; 8] = b"NQUEENS\n";
const VERSION: u32 = 1;
/// Far more than the longest list of chunks needs.
const MAX_PLAN_BYTES: u32 = 1 << 16;
pub const RECORD_BYTES: usize = 32;
/// Above any board's total, and low enough that a million subtotals cannot overflow their sum.
const MAX_SUBTOTAL: u128 = 1 << 100;

#[derive(Serialize, Deserialize)]
struct PlanText {
    n: u32,
    method: MethodKind,
    shard: Option<String>,
    chunks: Option<String>,
    /// A puzzle has its count of units inside it, so that the first release, which knows no puzzles, refuses the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    units: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    puzzle: Option<PuzzleText>,
}

#[derive(Serialize, Deserialize)]
struct PuzzleText {
    rows: String,
    units: u32,
}

#[derive(Clone, Debug)]
pub struct Header {
    pub plan: Plan,
    /// Of the whole board.
    pub unit_count: u32,
    pub byte_count: u64,
    /// Also starts the checksum of every record, which ties the records to their plan.
    checksum: u32,
}

#[derive(Debug, thiserror::Error)]
pub enum BadHeader {
    #[error("it is not a checkpoint")]
    Foreign,
    #[error("it has format {0}, and this version reads up to format {VERSION}: use a newer nqueens")]
    Newer(u32),
    #[error("its header is damaged or cut short")]
    Damaged,
    #[error(transparent)]
    Unreadable(std::io::Error),
}

impl Header {
    pub fn encode(plan: &Plan, units: u32) -> (Self, Vec<u8>) {
        let (shard, chunks) = (plan.shard.map(|s| s.to_string()), plan.chunks.as_ref().map(|c| c.to_string()));
        let puzzle = plan.puzzle().map(|puzzle| PuzzleText { rows: puzzle.to_string(), units });
        let text = PlanText {
            n: plan.size.get(),
            method: plan.method,
            shard,
            chunks,
            units: puzzle.is_none().then_some(units),
            puzzle,
        };
        let text = serde_json::to_vec(&text).expect("plain data");
        let mut bytes = [MAGIC, &VERSION.to_le_bytes()[..], &(text.len() as u32).to_le_bytes(), &text].concat();
        let checksum = crc32fast::hash(&bytes);
        bytes.extend(checksum.to_le_bytes());
        (Self { plan: plan.clone(), unit_count: units, byte_count: bytes.len() as u64, checksum }, bytes)
    }

    pub fn read(file: &mut impl Read) -> Result<Self, BadHeader> {
        let mut bytes = Vec::new();
        let mut read_on =
            |bytes: &mut Vec<u8>, count: u32| file.take(count.into()).read_to_end(bytes).map_err(BadHeader::Unreadable);
        read_on(&mut bytes, 16)?;
        if !bytes.starts_with(MAGIC) {
            return Err(BadHeader::Foreign);
        }
        let word =
            |bytes: &[u8], at: usize| bytes.get(at..at + 4).map(|word| number(word) as u32).ok_or(BadHeader::Damaged);
        let length = match (word(&bytes, 8)?, word(&bytes, 12)?) {
            (VERSION, length @ ..=MAX_PLAN_BYTES) => length,
            (version, _) if version > VERSION => return Err(BadHeader::Newer(version)),
            _ => return Err(BadHeader::Damaged),
        };
        read_on(&mut bytes, length + 4)?;
        let end = 16 + length as usize;
        let checksum = word(&bytes, end)?;
        let decode = || {
            let text: PlanText = serde_json::from_slice(&bytes[16..end]).ok()?;
            let shard = text.shard.map(|shard| shard.parse()).transpose().ok()?;
            let chunks = text.chunks.map(|chunks| chunks.parse()).transpose().ok()?;
            let unit_count = text.puzzle.as_ref().map(|puzzle| puzzle.units).or(text.units)?;
            let puzzle = text
                .puzzle
                .map(|puzzle| puzzle.rows.parse().ok().filter(|puzzle: &Puzzle| puzzle.n() == text.n).ok_or(()))
                .transpose()
                .ok()?;
            let plan = Plan { size: Size::new(text.n).ok()?, method: text.method, shard, chunks, puzzle };
            Some(Self { plan, unit_count, byte_count: bytes.len() as u64, checksum })
        };
        (checksum == crc32fast::hash(&bytes[..end]))
            .then(decode)
            .flatten()
            .filter(|header| header.plan.validate().is_ok())
            .ok_or(BadHeader::Damaged)
    }

    /// None of them may be damaged, or those after it would lose their places.
    pub fn encode_records(&self, records: &[Option<Record>]) -> Vec<u8> {
        records.iter().flat_map(|record| record.expect("a whole record").encode(self)).collect()
    }

    fn record_checksum(&self, body: &[u8]) -> [u8; 4] {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(body);
        hasher.finalize().to_le_bytes()
    }
}

/// A little-endian number of up to 16 bytes.
fn number(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte))
}

const TEXT_BYTES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Record {
    Unit(Entry),
    /// A unit's record, changed in place. A mark in a record of its own could be lost to damage or a
    /// cut, and the bad result would then count again.
    Suspect(Entry),
    /// One part of an author's JSON, which is padded with spaces.
    AuthorText {
        author: u32,
        part: u32,
        text: [u8; TEXT_BYTES],
    },
    /// The time spent so far, over all restarts.
    Clock(Duration),
    /// The probes that an author has passed so far. It is stored as a clock that shows 0, which the
    /// first release passes over.
    Probes {
        author: u32,
        passed: u32,
    },
}

impl Record {
    pub fn author(&self) -> Option<u32> {
        match *self {
            Self::Unit(entry) | Self::Suspect(entry) => Some(entry.author),
            Self::AuthorText { author, .. } | Self::Probes { author, .. } => Some(author),
            Self::Clock(_) => None,
        }
    }

    pub fn describing(number: u32, author: &Author) -> Vec<Self> {
        let mut json = serde_json::to_vec(author).expect("plain data");
        json.resize(json.len().next_multiple_of(TEXT_BYTES), b' ');
        json.as_chunks()
            .0
            .iter()
            .zip(0..)
            .map(|(&text, part)| Self::AuthorText { author: number, part, text })
            .collect()
    }

    pub fn encode(&self, header: &Header) -> [u8; RECORD_BYTES] {
        let wide = |value: u128| std::array::from_fn(|index| *value.to_le_bytes().get(index).unwrap_or(&0));
        let (kind, author, index, payload) = match *self {
            Self::Unit(entry) => (b'U', entry.author, entry.unit, wide(entry.subtotal)),
            Self::Suspect(entry) => (b'S', entry.author, entry.unit, wide(entry.subtotal)),
            Self::AuthorText { author, part, text } => (b'W', author, part, text),
            Self::Probes { author, passed } => (b'T', author, passed, wide(0)),
            Self::Clock(elapsed) => (b'T', 0, 0, wide(elapsed.as_millis())),
        };
        let body = [&[kind], &author.to_le_bytes()[..3], &index.to_le_bytes(), &payload].concat();
        [&body[..], &header.record_checksum(&body)].concat().try_into().expect("32 bytes")
    }

    /// `None` for a damaged record.
    pub fn decode(bytes: &[u8; RECORD_BYTES], header: &Header) -> Option<Self> {
        if header.record_checksum(&bytes[..28]) != bytes[28..] {
            return None;
        }
        let (author, index, value) = (number(&bytes[1..4]) as u32, number(&bytes[4..8]) as u32, number(&bytes[8..24]));
        let entry = (index < header.unit_count && value < MAX_SUBTOTAL).then_some(Entry {
            unit: index,
            subtotal: value,
            author,
        });
        match bytes[0] {
            b'U' => entry.map(Self::Unit),
            b'S' => entry.map(Self::Suspect),
            b'W' => Some(Self::AuthorText { author, part: index, text: bytes[8..28].try_into().ok()? }),
            b'T' if index > 0 => Some(Self::Probes { author, passed: index }),
            b'T' => Some(Self::Clock(Duration::from_millis(value.try_into().ok()?))),
            _ => None,
        }
    }
}
