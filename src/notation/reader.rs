//! Turns a stream of text into boards, in order, holding no more of it than one board needs.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::RangeInclusive;

use encoding_rs_io::DecodeReaderBytes;

use super::block::{self, Kind, Outcome};
use super::brackets::{DEEPEST, Part};
use super::row::Row;
use super::statement::{self, Statement};
use super::{MOST_QUEENS, WrittenBoard, prose};

/// Room for the most queens, each with its digits and a wide separator.
const LONGEST_STATEMENT: usize = 12 * MOST_QUEENS as usize;
/// This many lines of one shape, such as `Queen in row 0, column 1`, may be a board in words.
const LINES_LIKE_A_BOARD: usize = 4;

/// What some lines of a text are.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reading {
    /// A board, which may be wrong.
    Board(WrittenBoard),
    /// Text above the first board, which cannot be a board itself.
    Title(RangeInclusive<u64>),
    /// The same below the last board.
    Summary(RangeInclusive<u64>),
    /// Lines that are in no known notation, or that have two readings, and the cause.
    Unreadable(RangeInclusive<u64>, String),
}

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
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    is_over: bool,
    line: u64,
    /// The statement so far, the line that it starts on, and its open brackets.
    statement: (String, u64, usize),
    /// Rows that later lines may add to, and how many blank lines have come among them.
    block: (Vec<Row>, usize),
    /// Lines of text since the last board. Only what follows shows whether they may be skipped.
    prose: Option<Prose>,
    /// The shape of the line above the first board. Those of later boards may repeat it.
    first_heading: Option<String>,
    has_boards: bool,
    ready: VecDeque<Reading>,
}

struct Prose {
    lines: RangeInclusive<u64>,
    are_all_headings: bool,
    /// The shape of the last line, and how many in a row have had it.
    shape: (String, usize),
}

impl<R: Read> BoardReader<R> {
    /// Takes UTF-8, or UTF-16 with a byte-order mark.
    pub fn new(source: R) -> Self {
        let (statement, block, prose, first_heading, ready) = Default::default();
        let input = BufReader::new(super::decoded(source));
        Self { input, is_over: false, line: 0, statement, block, prose, first_heading, has_boards: false, ready }
    }

    /// Whether the next reading needs more input, for which someone at a keyboard may want an answer first.
    pub fn would_wait(&self) -> bool {
        self.ready.is_empty() && self.input.buffer().is_empty()
    }

    fn read_on(&mut self) -> io::Result<()> {
        let mut bytes = Vec::new();
        let room = LONGEST_STATEMENT.saturating_sub(self.statement.0.len());
        self.is_over = self.input.by_ref().take(room as u64 + 1).read_until(b'\n', &mut bytes)? == 0;
        if bytes.len() > room {
            self.end_block();
            let first = if self.statement.2 > 0 { self.statement.1 } else { self.line + 1 };
            self.refuse(first..=self.line + 1, format!("it is too long: the limit is {MOST_QUEENS} queens"));
            self.is_over = true;
        } else if self.is_over {
            self.end_statement();
            self.end_block();
            self.ready.extend(self.prose.take().filter(|_| self.has_boards).map(|prose| Reading::Summary(prose.lines)));
        } else {
            let text = String::from_utf8_lossy(&bytes);
            text.trim_end_matches(['\r', '\n']).split('\r').for_each(|line| self.take_line(line));
        }
        Ok(())
    }

    fn take_line(&mut self, line: &str) {
        self.line += 1;
        let (line, (text, first, depth)) = (statement::without_comment(line), &mut self.statement);
        if *depth == 0 {
            *first = self.line;
        } else {
            text.push('\n');
        }
        text.push_str(line);
        *depth = statement::depth_after(line, *depth);
        if *depth > DEEPEST {
            self.statement = Default::default();
            self.end_block();
            self.refuse(self.line..=self.line, format!("its brackets are nested deeper than the limit of {DEEPEST}"));
            self.is_over = true;
        } else if *depth == 0 {
            self.end_statement();
        }
    }

    fn end_statement(&mut self) {
        let (text, first, _) = std::mem::take(&mut self.statement);
        match statement::read(&text, first) {
            Statement::Rule
                if self.block.0.first().is_some_and(|row| matches!(block::kind(row), Kind::Bits | Kind::Marks)) => {}
            Statement::Blank if self.goes_on_after_a_blank() => self.block.1 += 1,
            Statement::Blank | Statement::Rule => self.end_block(),
            Statement::Prose => {
                self.end_block();
                self.add_prose(first, &text);
            }
            Statement::Unreadable(cause) => {
                self.end_block();
                self.refuse(first..=self.line, cause);
            }
            Statement::Rows(parts) => {
                for part in parts {
                    match part {
                        Part::Loose(rows) => rows.into_iter().for_each(|row| self.add_row(row)),
                        Part::Closed(rows) => {
                            self.end_block();
                            rows.chunk_by(|one, other| block::kind(one) == block::kind(other))
                                .for_each(|rows| self.resolve(rows, true));
                        }
                    }
                }
            }
        }
    }

    /// A grid may have a blank line after every row, but not after only some.
    fn goes_on_after_a_blank(&self) -> bool {
        let (rows, blanks) = &self.block;
        let is_unfinished_grid = |row: &Row| {
            // A lone queen may be a row whose empty squares are spaces.
            let width = block::width(row);
            matches!(block::kind(row), Kind::Bits | Kind::Marks) && (rows.len() < width || width == 1)
        };
        rows.first().is_some_and(is_unfinished_grid) && blanks + 1 >= rows.len() && !self.is_over
    }

    fn add_row(&mut self, row: Row) {
        let kind = block::kind(&row);
        if let [above] = &self.block.0[..]
            && block::numbers_the_columns(above)
            && matches!(kind, Kind::Bits | Kind::Marks)
            && block::width(above) == block::width(&row)
        {
            let line = above.line;
            self.block = Default::default();
            self.refuse(line..=line, "it is either a wrong list, or the header of a grid: start that with #".into());
        }
        if self.block.0.first().is_some_and(|first| block::kind(first) != kind || kind == Kind::List) {
            self.end_block();
        }
        let is_whole = kind == Kind::List && !block::numbers_the_columns(&row);
        self.block.0.push(row);
        if is_whole {
            self.end_block();
        }
    }

    fn end_block(&mut self) {
        let (rows, _) = std::mem::take(&mut self.block);
        if !rows.is_empty() {
            self.resolve(&rows, false);
        }
    }

    fn resolve(&mut self, rows: &[Row], is_closed: bool) {
        let outcomes = block::resolve(rows, is_closed);
        let last = if outcomes.len() == 1 { rows[rows.len() - 1].line } else { 0 };
        for (line, outcome) in outcomes {
            match outcome {
                Outcome::Board(board) => {
                    self.start_board();
                    self.ready.push_back(Reading::Board(board));
                }
                Outcome::Prose => self.add_prose(line, "0"),
                Outcome::Rule => {}
                Outcome::Unreadable(cause) => self.refuse(line..=last.max(line), cause),
            }
        }
    }

    fn add_prose(&mut self, line: u64, text: &str) {
        let shape = prose::shape(text);
        let is_heading = prose::is_heading(text) || self.first_heading.as_ref() == Some(&shape);
        let prose =
            self.prose.get_or_insert(Prose { lines: line..=line, are_all_headings: true, shape: Default::default() });
        prose.lines = *prose.lines.start()..=line;
        prose.are_all_headings &= is_heading;
        let repeats = if prose.shape.0 == shape && shape.contains('0') { prose.shape.1 + 1 } else { 1 };
        prose.shape = (shape, repeats);
        if repeats == LINES_LIKE_A_BOARD {
            self.prose = None;
            let cause = "these lines may be a board in words: write it as a list of columns, or start them with #";
            self.refuse(line.saturating_sub(LINES_LIKE_A_BOARD as u64) + 1..=line, cause.into());
        }
    }

    fn start_board(&mut self) {
        let is_first = !std::mem::replace(&mut self.has_boards, true);
        match self.prose.take() {
            Some(Prose { lines, shape, .. }) if is_first => {
                self.first_heading = Some(shape.0);
                self.ready.push_back(Reading::Title(lines));
            }
            Some(Prose { lines, are_all_headings: false, .. }) => {
                self.ready.push_back(Reading::Unreadable(
                    lines,
                    "text between boards; start it with # to make it a comment".into(),
                ));
            }
            _ => {}
        }
    }

    fn refuse(&mut self, lines: RangeInclusive<u64>, cause: String) {
        self.start_board();
        self.ready.push_back(Reading::Unreadable(lines, cause));
    }
}

impl<R: Read> Iterator for BoardReader<R> {
    type Item = io::Result<Reading>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.is_over {
            if let Err(error) = self.read_on() {
                self.is_over = true;
                return Some(Err(error));
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
