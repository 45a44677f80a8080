//! Gathers neighboring rows of one kind, has them read, and skips what cannot be a part of a board.

use std::{collections::VecDeque, mem, ops::RangeInclusive, slice::from_ref};

use super::row::Kind::{Grid, List, Pairs, Single, Squares, Words};

use super::token::{Cell, MOST_TOKENS};
use super::written::{Reading, WrittenBoard};
use super::{MOST_QUEENS, grid, marks, numbers, readings, row::Row};

#[derive(Default)]
pub struct Blocks {
    pub size: Option<u32>,
    pub ready: VecDeque<Reading>,
    /// Since the last board: the refusals, and the bytes that are no part of another.
    pub idle: (usize, usize),
    /// Rows that later lines may add to, their cells, and how many of the first have a blank line after them.
    rows: Vec<Row>,
    pub cells: usize,
    spaced: usize,
    /// Words and lone numbers since the last board.
    skipped: Vec<Row>,
    /// A board of 1, which counts only if nothing else comes.
    smallest: Option<WrittenBoard>,
    has_boards: bool,
}

impl Blocks {
    pub fn take(&mut self, statement: &str, lines: RangeInclusive<u64>) {
        let above = self.rows.iter().rev().take(3).find(|row| row.kind == Grid && grid::stands_out(row));
        let (line, width) = (*lines.start(), above.map_or(0, |row| row.cells.len()));
        let text = &marks::spelled_out(statement, width);
        let rows = marks::rows(text, line, width).map_or_else(|| numbers::rows(text, line), Ok);
        let is_part = |row: &Row| !matches!(row.kind, Words(_) | Grid) || grid::stands_out(row);
        self.idle.1 += if rows.iter().flatten().any(is_part) { 0 } else { text.len() + 20 };
        match rows {
            Ok(rows) if rows.is_empty() && self.rows.len() < 1000 && lacks_rows(&self.rows, width) => {}
            Ok(rows) if rows.is_empty() && self.spaced + 1 >= self.rows.len() => self.spaced = self.rows.len(),
            Ok(rows) if !rows.is_empty() => rows.into_iter().for_each(|row| self.add(row)),
            rows => {
                self.end(self.rows.len());
                rows.err().into_iter().for_each(|cause| self.give(Reading::Unreadable(lines.clone(), cause)));
            }
        }
    }

    fn add(&mut self, row: Row) {
        // Lone rows with blank lines after them are no part of what follows with none, unless they are its header.
        let has_header = matches!(&self.rows[..], [a, b, ..] if a.counts_up() && a.cells.len() + 1 == b.cells.len());
        self.end(if self.spaced < self.rows.len() && !has_header { self.spaced } else { 0 });
        // Only the next row shows that `1000` was no number.
        if let Some(last) = self.rows.last().filter(|last| last.kind == Single && row.kind == Grid)
            && let digits = String::from_iter(last.numbers().map(|number| number.to_string()))
            && let Some(above) = marks::rows(&marks::spelled_out(&digits, row.cells.len()), last.line, 0)
        {
            self.rows.pop();
            above.into_iter().for_each(|above| self.add(above));
        }
        let board = (row.kind == List).then(|| readings::list(from_ref(&row)).ok()).flatten();
        let (is_valid, width) = (board.as_ref().is_some_and(WrittenBoard::is_valid), row.cells.len());
        let counts_on = |last: &Row| last.numbers().zip(row.numbers()).take(1).any(|(a, b)| a < b && b - a == 1);
        let joins = self.rows.last().is_some_and(|last| match (self.rows[0].kind, last.kind, row.kind) {
            (_, List | Grid, List | Grid) if !is_valid && last.cells.len() == width.max(5) && counts_on(last) => true,
            (_, List, Grid) => last.counts_up() && (self.rows.len() == 1 || self.rows[1].kind == Grid),
            (_, Grid, List) => row.counts_up(),
            (List, List, List) if last.counts_up() || counts_on(last) => true,
            (kind, List, List) => kind == List && !is_valid && self.cells < MOST_QUEENS as usize / 8,

            (_, last, next) => last == next,
        });
        self.end(if joins { 0 } else { self.rows.len() });
        // A list is answered at once, unless it may be a header or start with a counter.
        let has_counter = || width == 3 || width > 4 && readings::behind_counters(from_ref(&row)).is_some();
        let may_go_on = || row.counts_up() || row.numbers().next() <= Some(1) && has_counter();
        let is_whole = self.rows.is_empty() && board.is_some() && (is_valid || !may_go_on());
        if let Some(board) = board.filter(|_| is_whole && is_valid) {
            return self.give(Reading::Board(board));
        }
        self.cells += width;
        self.rows.push(row);
        self.end(is_whole.into());
    }

    /// Reads the first `count` rows as a block.
    fn end(&mut self, count: usize) {
        let mut rows = Vec::from_iter(self.rows.drain(..count));
        (self.spaced, self.cells) = if count > 0 { (0, 0) } else { return };
        if rows.iter().any(|row| row.kind == Grid) {
            grid::drop_frames(&mut rows);
        }
        // A data frame's header leaves room for the index before each row.
        if let [header, rest @ ..] = &rows[..]
            && rest.first().is_some_and(|row| header.lead.kind() > row.lead.kind() && !header.lead.has_sign)
            && header.counts_up()
            && rest.iter().all(|row| row.kind == List && row.cells.len() == header.cells.len() + 1)
        {
            rows = rest.iter().map(|row| row.skipping(1)).collect();
        }
        let readings = match rows.first().map(|row| row.kind) {
            Some(Words(_)) => in_words(&rows).into_iter().flatten().map(Reading::Board).collect(),
            Some(Single) if self.size == Some(1) => rows.chunks(1).flat_map(|row| readings::read(row, None)).collect(),
            Some(_) if !is_no_board(&rows) => readings::read(&rows, self.size),
            _ => Vec::new(),
        };
        self.skipped.extend(rows.into_iter().filter(|_| readings.is_empty()));
        readings.into_iter().for_each(|reading| self.give(reading));
    }

    fn give(&mut self, reading: Reading) {
        let cause = "it is either a board of 1, or a part of a larger one: check it by itself";
        let doubt = |board: WrittenBoard| Reading::Unreadable(board.line..=board.line, cause.into());
        let (mut skipped, is_first) = (mem::take(&mut self.skipped), !mem::replace(&mut self.has_boards, true));
        self.ready.extend(self.smallest.take().map(doubt));
        self.ready.extend(skip(&mut skipped, is_first.then_some(Reading::Title)));
        // Junk has a wrong board by chance now and then, so after a refusal only a valid one makes a fresh start.
        let is_fresh = matches!(&reading, Reading::Board(board) if self.idle.0 == 0 || board.is_valid());
        self.idle.0 += usize::from(matches!(reading, Reading::Unreadable(..)));
        self.idle = if is_fresh { (0, 0) } else { self.idle };
        match reading {
            Reading::Board(board) if board.n == 1 && self.size != Some(1) => self.smallest = Some(board),
            reading => self.ready.push_back(reading),
        }
        self.ready.extend(self.smallest.take_if(|_| !is_first).map(doubt));
    }

    /// Ends the text, at its end or with a `refusal` of the rest.
    pub fn finish(&mut self, refusal: Option<Reading>) {
        self.end(if self.cells <= MOST_TOKENS { self.rows.len() } else { 0 });
        refusal.into_iter().for_each(|refusal| self.give(refusal));
        let lone = Vec::from_iter(self.skipped.iter().filter(|row| row.kind == Single).take(2).cloned());
        if let Some(Ok(board)) = (!self.has_boards && lone.len() == 1).then(|| readings::list(&lone)) {
            self.skipped.retain(|row| row.kind != Single);
            self.give(Reading::Board(board));
        }
        self.ready.extend(self.smallest.take().map(Reading::Board));
        self.ready.extend(skip(&mut self.skipped, self.has_boards.then_some(Reading::Summary)));
    }
}

/// Whether a grid of this `width`, or a board of pairs, must go on after a blank line.
fn lacks_rows(rows: &[Row], width: usize) -> bool {
    let side = width.saturating_sub(grid::labels(&rows[rows.len().saturating_sub(3)..]).iter().sum());
    let lacks_queens = || !readings::squares(rows).is_ok_and(|board| board.queens.len() >= board.n.max(4) as usize);
    let is_pairs = rows.first().is_some_and(|row| matches!(row.kind, Pairs | Squares));
    if is_pairs { lacks_queens() } else { rows.iter().filter(|row| row.cells.len() == width).count() < side }
}

/// Whether the digits of a number are a board's columns, as in 15863724. A 0 in front has been lost.
fn has_columns(number: u32) -> bool {
    let digits = number.to_string();
    number > 99 && ('1'..).take(digits.len() - usize::from(digits.contains('0'))).all(|digit| digits.contains(digit))
}

/// A size or a count, a name such as `N8`, or an ornament.
fn is_no_board(rows: &[Row]) -> bool {
    let numbers = || rows.iter().flat_map(Row::numbers);
    let are_counts = || rows[0].lead.opening.is_none() && !numbers().any(has_columns);
    match rows[0].kind {
        Single => (rows.len() == 1 || rows.len() == 2 && numbers().fold(0, u32::saturating_add) != 1) && are_counts(),
        Squares => rows.len() == 1 && matches!(rows[0].cells[..], [cell] if cell != Cell::Lettered(1, 1)),
        Grid => rows.len() < 3 && !rows.iter().any(grid::stands_out) && numbers().next().is_none(),
        _ => false,
    }
}

/// Lines such as `Queen in row 0, column 1`. Unless they make a solution they may be a log, so none is called wrong.
fn in_words(rows: &[Row]) -> Option<Vec<WrittenBoard>> {
    let has_numbers = rows.len() > 3 && rows.iter().all(|row| row.cells.len() == rows[0].cells.len().max(1));
    let rows = Vec::from_iter(has_numbers.then_some(rows)?.iter().map(|row| row.skipping(0)));
    let is_right = |boards: &Vec<WrittenBoard>| boards.iter().all(WrittenBoard::is_valid);
    readings::plainly(&rows).into_iter().chain(readings::behind_counters(&rows)).find(is_right)
}

/// Gives skipped rows a `name`, unless some differ only in small numbers, and so may be a board.
fn skip(rows: &mut [Row], name: Option<fn(RangeInclusive<u64>) -> Reading>) -> Option<Reading> {
    let lines = rows.first()?.line..=rows.last()?.line;
    rows.sort_by_key(|row| row.kind);
    let is_board = |rows: &&[Row]| {
        let small = rows.iter().filter(|row| row.numbers().max().is_some_and(|most| most as usize <= 2 * rows.len()));
        let mut values = rows.iter().filter(|row| row.inner.has_sign).filter_map(|row| row.numbers().last());
        rows.len() + rows[0].cells.len().min(2) > 4 && small.count() * 4 >= rows.len() * 3 || values.any(has_columns)
    };
    let Some(rows) = rows.chunk_by(|one, next| one.kind == next.kind).find(is_board) else { return Some(name?(lines)) };
    let cause = "it is either a board, or mere words: write it as a list of columns, or start its lines with #";
    Some(Reading::Unreadable(rows[0].line..=rows[rows.len() - 1].line, cause.into()))
}
