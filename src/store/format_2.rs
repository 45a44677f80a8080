//! Format 2: a line of text for each fact, with its own checksum, so that damage ends at the next line.
//!
//! The [vital](Facts::is_vital) facts are in the header, under one more checksum. So a file that has lost one of them
//! does not open, and no result outlives a fact that doubts it.

use std::io::Write;

use crc32fast::Hasher;

use super::fact::{Fact, UnitResult};
use super::facts::Facts;
use super::header::{BadHeader, Content, Header, NEWEST_FORMAT};

pub const START: &[u8] = b"NQUEENS\nformat 2\n";
const END_OF_HEADER: &str = "end of header";
const CHECKSUM_DIGITS: usize = 8;

/// A whole file.
pub fn encode(header: &Header, facts: &Facts) -> Vec<u8> {
    let mut bytes = [START, header.to_json().as_bytes(), b"\n"].concat();
    bytes.extend(encode_lines(header, facts.iter().filter(|fact| facts.is_vital(fact))));
    let checksum = crc32fast::hash(&bytes);
    bytes.extend(format!("{END_OF_HEADER} {checksum:08x}\n").bytes());
    bytes.extend(encode_lines(header, facts.iter().filter(|fact| !facts.is_vital(fact))));
    bytes
}

pub fn encode_lines(header: &Header, facts: impl Iterator<Item = Fact>) -> Vec<u8> {
    let (mut bytes, board) = (Vec::new(), board_checksum(header));
    for fact in facts {
        let start = bytes.len();
        match fact {
            Fact::Result(UnitResult { unit, subtotal, author, is_repeat }) => {
                write!(bytes, "{} {unit} {subtotal} {author}", if is_repeat { "repeat" } else { "result" })
            }
            other => serde_json::to_writer(&mut bytes, &other).map_err(Into::into),
        }
        .and_then(|()| {
            let checksum = line_checksum(&board, &bytes[start..]);
            writeln!(bytes, " {checksum:08x}")
        })
        .expect("plain data, written to memory");
    }
    bytes
}

/// `text` begins with `NQUEENS`.
pub fn read(text: &[u8]) -> Result<Content, BadHeader> {
    // Space at the end of a line is no part of it, so a file that has been through Windows reads the same.
    let mut lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).filter(|line| !line.is_empty());
    let header_lines = header_lines(&mut lines)?;
    let header = header_lines.get(2).and_then(|json| Header::from_json(json)).ok_or(BadHeader::Damaged)?;
    let board = board_checksum(&header);
    let decode = |line: &[u8]| decode_line(line, &header, &board);
    let vital = header_lines[3..].iter().map(|line| decode(line)).collect::<Option<Vec<_>>>();

    let (mut damaged, mut last_is_whole) = (0, true);
    let body = lines.filter_map(|line| {
        let fact = decode(line);
        last_is_whole = fact.is_some();
        damaged += usize::from(!last_is_whole);
        fact
    });
    let facts = vital.ok_or(BadHeader::Damaged)?.into_iter().chain(body).collect();
    let is_cut = !last_is_whole && !text.ends_with(b"\n");
    Ok(Content { header, facts, damaged: damaged - usize::from(is_cut) })
}

/// Takes the header's lines, but for the last, which vouches for them.
fn header_lines<'t>(lines: &mut impl Iterator<Item = &'t [u8]>) -> Result<Vec<&'t [u8]>, BadHeader> {
    let (mut taken, mut hasher) = (Vec::new(), Hasher::new());
    for line in lines {
        if let Some(format) = line.strip_prefix(b"format ").and_then(|digits| str::from_utf8(digits).ok()?.parse().ok())
            && format > NEWEST_FORMAT
        {
            return Err(BadHeader::Newer(format));
        }
        if line.starts_with(END_OF_HEADER.as_bytes()) {
            let is_whole = line == format!("{END_OF_HEADER} {:08x}", hasher.finalize()).as_bytes();
            return is_whole.then_some(taken).ok_or(BadHeader::Damaged);
        }
        hasher.update(line);
        hasher.update(b"\n");
        taken.push(line);
    }
    Err(BadHeader::Damaged)
}

/// `None` for a damaged line.
fn decode_line(line: &[u8], header: &Header, board: &Hasher) -> Option<Fact> {
    let (text, checksum) = str::from_utf8(line).ok()?.rsplit_once(' ')?;
    if checksum.len() != CHECKSUM_DIGITS
        || u32::from_str_radix(checksum, 16) != Ok(line_checksum(board, text.as_bytes()))
    {
        return None;
    }
    let (is_repeat, fields) = match text.split_at_checked("result ".len())? {
        ("result ", fields) => (false, fields),
        ("repeat ", fields) => (true, fields),
        _ => return serde_json::from_str(text).ok(),
    };
    let mut fields = fields.split_ascii_whitespace();
    let (unit, subtotal, author) =
        (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
    header.admits(unit, subtotal).then_some(Fact::Result(UnitResult { unit, subtotal, author, is_repeat }))
}

/// Starts the checksum of every line. So a line is valid in any file of its board and method, and in no other.
fn board_checksum(Header { plan, .. }: &Header) -> Hasher {
    let puzzle = plan.puzzle().map(|puzzle| format!("{puzzle} ")).unwrap_or_default();
    let mut hasher = Hasher::new();
    hasher.update(format!("{} {} {puzzle}", plan.n(), plan.method).as_bytes());
    hasher
}

fn line_checksum(board: &Hasher, text: &[u8]) -> u32 {
    let mut hasher = board.clone();
    hasher.update(text);
    hasher.finalize()
}
