//! Reads text that has no brackets in it as one or more rows.

use super::MOST_QUEENS;
use super::marks::MarkRow;
use super::written::WrittenBoard;
use crate::board::Square;

/// What stands side by side. Whether it is a board, or part of one, depends on its neighbors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub line: u64,
    pub cells: Cells,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cells {
    Numbers(Vec<u32>),
    Marks(MarkRow),
    /// A row and a column that can be nothing else, as in `q(1,2)` or `1:2`. It counts from 0 or from 1.
    Pair(Square),
    Chess(Square),
}

/// Why text is no row.
#[derive(Debug)]
pub enum NoRow {
    /// It has this word, which may well be part of a title.
    Word(String),
    /// It is meant as a board, and this is wrong with it.
    Broken(String),
}

/// A byte-order mark can be inside a text that was joined from several files.
pub fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '|' | '"' | '\'' | '\u{feff}')
}

pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// Spreadsheets and data frames write whole numbers as 3.0, and NumPy as 3 with a bare point.
pub fn number(word: &str) -> Option<u32> {
    word.parse()
        .ok()
        .or_else(|| word.split_once('.').filter(|(_, zeros)| ["", "0", "00"].contains(zeros))?.0.parse().ok())
}

/// `text` starts on `line`, and may go on over several.
pub fn read(text: &str, line: u64) -> Result<Vec<Row>, NoRow> {
    let rows_of = |cells: Vec<Cells>| Ok(cells.into_iter().map(|cells| Row { line, cells }).collect());
    let quoted: Vec<&str> = text.split(['"', '\'']).skip(1).step_by(2).take(MOST_QUEENS as usize + 1).collect();
    let is_a_row_itself = |string: &&str| words(string).nth(1).is_some();
    if quoted.len() > 1
        && quoted.iter().all(is_a_row_itself)
        && text.split(['"', '\'']).step_by(2).all(|gap| words(gap).next().is_none())
    {
        return quoted
            .into_iter()
            .map(|string| read(string, line))
            .collect::<Result<Vec<_>, _>>()
            .map(|rows| rows.concat());
    }
    if let Some(rows) = words(text).map(MarkRow::read_bits).collect::<Option<Vec<_>>>().filter(|rows| !rows.is_empty())
    {
        return rows_of(rows.into_iter().map(Cells::Marks).collect());
    }
    let stranger = match words(text)
        .map(|word| number(word).ok_or(word))
        .take(MOST_QUEENS as usize + 1)
        .collect::<Result<Vec<_>, _>>()
    {
        Ok(numbers) if numbers.is_empty() => return Ok(Vec::new()),
        Ok(numbers) => return read_numbers(text, numbers, line).map_err(NoRow::Broken),
        Err(word) => word,
    };
    let square = |word: &str| word.parse().ok().map(if word.contains(':') { Cells::Pair } else { Cells::Chess });
    if let Some(squares) = words(text).map(square).collect() {
        return rows_of(squares);
    }
    let rows = read_marks(text).ok_or_else(|| NoRow::Word(stranger.chars().take(20).collect()))?;
    rows_of(rows.into_iter().map(Cells::Marks).collect())
}

fn read_marks(text: &str) -> Option<Vec<MarkRow>> {
    let are_strings = words(text).all(|word| word.chars().nth(1).is_some())
        && words(text).nth(1).is_some()
        && !text.contains('\u{fe0f}');
    if are_strings {
        return words(text).map(MarkRow::read).collect();
    }
    let has_rows = text.split([';', '\n']).any(|part| words(part).nth(1).is_some());
    let parts: Vec<&str> =
        if has_rows { text.split([';', '\n']).filter(|part| !part.trim().is_empty()).collect() } else { vec![text] };
    parts.into_iter().map(MarkRow::read).collect()
}

fn read_numbers(text: &str, numbers: Vec<u32>, line: u64) -> Result<Vec<Row>, String> {
    if numbers.len() > MOST_QUEENS as usize {
        return Err(format!("it has {} entries, and the limit is {MOST_QUEENS} queens", words(text).count()));
    }
    if has_empty_cell(text) {
        return Err("it has an empty cell between its numbers".into());
    }
    let cut_at = |mark: char| -> Vec<Row> {
        let mut line = line;
        let part = |part: &str| {
            let start = line + part[..part.len() - part.trim_start().len()].matches('\n').count() as u64;
            line += part.matches('\n').count() as u64 + u64::from(mark == '\n');
            let numbers: Vec<u32> = words(part).filter_map(number).collect();
            (!numbers.is_empty()).then_some(Row { line: start, cells: Cells::Numbers(numbers) })
        };
        text.split(mark).filter_map(part).collect()
    };
    // In MATLAB a semicolon ends a row. In a spreadsheet's file it only ends a cell.
    if text.contains(';') && text.split(';').any(|part| words(part).nth(1).is_some()) {
        return Ok(cut_at(';'));
    }
    if text.trim().contains('\n') {
        let rows = cut_at('\n');
        let lists =
            || rows.iter().filter_map(|row| if let Cells::Numbers(list) = &row.cells { Some(list) } else { None });
        let width = lists().next().map_or(0, Vec::len);
        if rows.len() > 1 && width > 2 && lists().all(|list| list.len() == width) {
            if numbers.iter().all(|&number| number <= 1) {
                return Ok(rows);
            }
            let boards: Result<Vec<_>, _> = lists().map(|list| WrittenBoard::from_list(line, list)).collect();
            if boards.is_ok_and(|boards| boards.iter().any(WrittenBoard::is_valid)) {
                let (all, count) = (numbers.len(), rows.len());
                return Err(format!(
                    "it is either one wrong list of {all}, or {count} boards of {width}: end each board with a semicolon"
                ));
            }
        }
    }
    Ok(vec![Row { line, cells: Cells::Numbers(numbers) }])
}

/// Tabs also align, so they mark an empty cell only where there are more of them than elsewhere.
fn has_empty_cell(text: &str) -> bool {
    let inner = text.trim_matches(is_separator);
    let mut tabs = inner
        .split(|c| !is_separator(c))
        .filter(|gap| gap.contains('\t') && !gap.contains('\n'))
        .map(|gap| gap.matches('\t').count());
    let has_uneven_tabs = inner.contains('\t') && tabs.next().is_some_and(|first| tabs.any(|count| count != first));
    has_uneven_tabs || inner.split([',', ';', '|']).any(|cell| cell.chars().all(is_separator))
}
