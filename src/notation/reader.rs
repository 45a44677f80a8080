//! Turns a stream of text into boards, in order, holding little more of it than one board needs.

use std::io::{self, BufRead, BufReader, Read};

use super::token::{self, MOST_TOKENS};
use super::{MOST_QUEENS, blocks::Blocks, written::Reading};

/// A statement is a line, or the lines that brackets hold together. It has room for the most queens, widely spaced.
const LONGEST_STATEMENT: usize = 12 * MOST_QUEENS as usize;

/// After this many bytes with no board, or 1,000 refusals, the text is taken for something else.
const MOST_IDLE: usize = 8_000_000;
const DEEPEST: usize = 16;

/// An iterator over the boards in a text: lists of columns, grids, pairs, chess squares and FEN.
///
/// ```
/// use nqueens::{BoardReader, Reading};
///
/// for reading in BoardReader::new("Solution 1: [1, 3, 0, 2]\nb1 d2 a3 c4\n".as_bytes()) {
///     assert!(matches!(reading?, Reading::Board(board) if board.n == 4 && board.check().is_ok()));
/// }
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct BoardReader<R> {
    input: BufReader<encoding_rs_io::DecodeReaderBytes<R, Vec<u8>>>,
    is_over: bool,
    line: u64,
    /// The statement so far, the line that it starts on, and its open brackets.
    statement: (String, u64, usize),
    blocks: Blocks,
}

impl<R: Read> BoardReader<R> {
    /// Takes UTF-8, or UTF-16 with a byte-order mark.
    pub fn new(source: R) -> Self {
        let (statement, blocks) = Default::default();
        Self { input: BufReader::new(super::decoded(source)), is_over: false, line: 0, statement, blocks }
    }

    /// Rules out second readings of other sizes. A board of 1 is read among others only if that size is expected.
    #[must_use]
    pub fn expecting(mut self, size: Option<u32>) -> Self {
        self.blocks.size = size;
        self
    }

    /// Whether the next reading needs more input, for which someone at a keyboard may want an answer first.
    pub fn would_wait(&self) -> bool {
        self.blocks.ready.is_empty() && self.input.buffer().is_empty()
    }

    fn read_on(&mut self) -> io::Result<()> {
        let (mut bytes, room) = (Vec::new(), LONGEST_STATEMENT.saturating_sub(self.statement.0.len()));
        let length = self.input.by_ref().take(room as u64 + 1).read_until(b'\n', &mut bytes);
        let length = length.inspect_err(|_| self.is_over = true)?;
        let text = String::from_utf8_lossy(&bytes);
        let stop = match length {
            0 => (self.statement.2 > 0).then(|| "a bracket is never closed, so the text may be cut off".into()),
            _ if length > room => Some(format!("it is too long: the limit is {MOST_QUEENS} queens")),
            _ if bytes.contains(&0) => Some("it is not text, or it is UTF-16 with no byte-order mark".into()),
            _ => text.trim_end_matches(['\r', '\n']).split('\r').find_map(|line| self.take_line(line)),
        };
        self.is_over = length == 0 || stop.is_some();
        if self.is_over {
            let first = if self.statement.2 > 0 { self.statement.1 } else { self.line + 1 };
            self.blocks.finish(stop.map(|cause| Reading::Unreadable(first..=self.line.max(first), cause)));
        }
        Ok(())
    }

    /// Returns why reading must stop, if it must.
    fn take_line(&mut self, line: &str) -> Option<String> {
        self.line += 1;
        let (content, (text, first, depth)) = (without_comment(line), &mut self.statement);
        *first = if *depth == 0 { self.line } else { *first };
        text.extend([if *depth == 0 { "" } else { "\n" }, content]);
        *depth = depth_after(content, *depth);
        if *depth == 0 && text.len() > MOST_IDLE && text.matches(char::is_alphabetic).count() / 2 > MOST_IDLE {
            self.blocks.idle.1 = MOST_IDLE;
        } else if *depth == 0 {
            self.blocks.take(text, *first..=self.line);
            text.clear();
        }
        match self.blocks.idle {
            _ if *depth > DEEPEST => Some(format!("its brackets are nested deeper than the limit of {DEEPEST}")),
            _ if self.blocks.cells > MOST_TOKENS => Some(format!("it is too long: the limit is {MOST_QUEENS} queens")),
            (1000.., _) | (_, MOST_IDLE..) => Some("too much text has had no board, so the rest is not read".into()),
            _ => None,
        }
    }
}

impl<R: Read> Iterator for BoardReader<R> {
    type Item = io::Result<Reading>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.blocks.ready.is_empty() && !self.is_over {
            if let Err(error) = self.read_on() {
                return Some(Err(error));
            }
        }
        self.blocks.ready.pop_front().map(Ok)
    }
}

/// A `#` starts a comment, but not in `Solution #2`, `#2:`, `#REF!` or a grid's row.
fn without_comment(line: &str) -> &str {
    let Some((content, comment)) = line.split_once('#') else { return line };
    let digits = token::start(comment, |c| c.is_ascii_digit());
    let is_named = content.contains(char::is_alphabetic) && !content.contains(char::is_numeric);
    let is_counter = !digits.is_empty() && (is_named || comment[digits.len()..].starts_with(':'));
    let row = line.trim_start().trim_start_matches(char::is_numeric);
    let mut words = row.split(|c: char| c.is_whitespace() || ",|[]\"'".contains(c)).filter(|word| !word.is_empty());
    let width = words.next().map_or(0, |word| word.chars().count());
    let is_marks = !row.contains(|c: char| c.is_alphanumeric() && !"Qq".contains(c));
    let has_queen = line.contains(token::QUEENS) || line.contains('.') && !comment.contains('#');
    let is_row = is_marks && has_queen && words.all(|word| word.chars().count() == width);
    if is_row || token::is_broken_cell(comment) || is_counter { line } else { content }
}

/// The brackets that are open after a line, given those before it. It is past [`DEEPEST`] if the line ever is.
fn depth_after(line: &str, before: usize) -> usize {
    let step = |(depth, last): (usize, u8), byte| match byte {
        b'[' | b'(' | b'{' if last != 0x1b => (depth + 1, byte),
        _ => (depth.saturating_sub(usize::from(matches!(byte, b']' | b')' | b'}') && depth <= DEEPEST)), byte),
    };
    // Words may leave one open, as `Results (first run` and `No solution :(` do.
    let aside = line.rsplit_once('(').filter(|_| !line.contains(['[', '{'])).map_or("[", |(_, aside)| aside);
    let numbers = || aside.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).count();
    let is_aside = || aside.starts_with(char::is_alphabetic) && !aside.ends_with([',', ';']) && numbers() < 2;
    let (depth, _) = line.bytes().fold((before, 0), step);
    if (before, depth) == (0, 1) && (is_aside() || line.ends_with(":(")) { 0 } else { depth }
}
