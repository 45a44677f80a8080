//! A statement is one line, or the lines that open brackets hold together. This says what one is.

use super::brackets::{self, CLOSING, DEEPEST, OPENING, Part};
use super::marks::{MarkRow, is_rule};
use super::prose;
use super::row::{self, Cells, NoRow, Row, is_separator};

/// After a `#`, these are broken cells and not comments.
const SPREADSHEET_ERRORS: [&str; 7] = ["DIV/0!", "N/A", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!"];
const FORMS: &str =
    "a board is a list (1 3 0 2), a grid of Q and . or of 1 and 0, pairs ((0,1) (1,3)), chess squares or FEN";

#[derive(Debug)]
pub enum Statement {
    Blank,
    /// A frame or a separator, which neither adds to a grid nor ends it.
    Rule,
    /// A title, a heading or a summary, which cannot be a board.
    Prose,
    Rows(Vec<Part>),
    /// Meant as a board, but not one, and why.
    Unreadable(String),
}

pub fn without_comment(line: &str) -> &str {
    let Some((content, comment)) = line.split_once('#') else { return line };
    // As in `Solution #2: ...` and `#2: ...`.
    let is_numbering = comment.starts_with(|c: char| c.is_ascii_digit())
        && !content.contains(|c: char| c.is_ascii_digit())
        && (content.contains(char::is_alphabetic)
            || comment.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(':'));
    let is_blank_mark = MarkRow::read(line).is_some_and(|row| !row.queens.is_empty());
    if is_broken_cell(comment) || is_numbering || is_blank_mark { line } else { content }
}

/// The brackets that are open after a line, given those before it. It is past [`DEEPEST`] if the line ever is.
pub fn depth_after(line: &str, before: usize) -> usize {
    let step = |depth: usize, c| {
        if depth > DEEPEST {
            depth
        } else {
            (depth + usize::from(OPENING.contains(&c))).saturating_sub(usize::from(CLOSING.contains(&c)))
        }
    };
    let depth = line.chars().fold(before, step);
    // A title may leave a bracket open, as `Results (first run`, `Results (N = 8` and a terminal's colors do.
    let is_title = before == 0 && (1..=DEEPEST).contains(&depth) && {
        let tail = line.rsplit(OPENING).next().unwrap_or_default();
        let is_word = |word: &str| word.len() > 1 && word.chars().all(char::is_alphabetic);
        row::words(tail).last().is_some_and(is_word) || tail.contains('=') || line.contains('\x1b')
    };
    if is_title { 0 } else { depth }
}

/// `text` starts on `line`, and has no comments.
pub fn read(text: &str, line: u64) -> Statement {
    if is_rule(text) {
        return Statement::Rule;
    }
    if text.trim_start_matches(|c: char| c == '[' || c.is_whitespace()).starts_with('{') && text.contains("\":") {
        let is_summary = !text.contains('[') && !prose::could_be_a_board(text);
        return if is_summary { Statement::Prose } else { read_json(text, line) };
    }
    let (label, body) = split_label(text);
    let loose = |row| Statement::Rows(vec![Part::Loose(vec![Row { line, cells: Cells::Marks(row) }])]);
    // In `[ ][Q][ ][ ]` brackets only frame the squares, and a framed row may have no mark at all.
    let framed = (body.contains("[ ]") && body.len() < 1 << 16)
        .then(|| body.replace("] [", "|").replace("][", "|").replace(['[', ']'], "|"));
    let is_framed =
        |text: &&str| text.trim_start().starts_with(['|', '│']) && !text.contains(|c: char| c.is_ascii_digit());
    if let Some(row) = Some(framed.as_deref().unwrap_or(body)).filter(is_framed).and_then(MarkRow::read) {
        return loose(row);
    }
    let read = match MarkRow::read_fen(body) {
        Some(ranks) => {
            Ok(vec![Part::Closed(ranks.into_iter().map(|rank| Row { line, cells: Cells::Marks(rank) }).collect())])
        }
        None => brackets::read(body, line),
    };
    let parts = match read {
        Ok(parts) if !prose::could_be_a_board(label) => parts,
        Ok(_) => {
            return Statement::Unreadable(format!("what stands before its last colon or sign is no label; {FORMS}"));
        }
        Err(NoRow::Broken(_))
            if depth_after(text, 0) == 0 && text.contains(char::is_alphabetic) && !prose::could_be_a_board(text) =>
        {
            return Statement::Prose;
        }
        Err(NoRow::Broken(cause)) => return Statement::Unreadable(cause),
        Err(NoRow::Word(word))
            if word.starts_with('#') && word.len() > 3
                || prose::could_be_a_board(text)
                || text.trim().contains('\n') =>
        {
            return Statement::Unreadable(format!("'{word}' is not a column number; {FORMS}"));
        }
        Err(NoRow::Word(_)) => return Statement::Prose,
    };
    let rows: Vec<&Row> = parts.iter().flat_map(|(Part::Closed(rows) | Part::Loose(rows))| rows).take(4).collect();
    let is_labelled = label.contains(char::is_alphabetic);
    match rows[..] {
        [] if label.is_empty() => Statement::Blank,
        [] => Statement::Prose,
        [Row { cells: Cells::Numbers(numbers), .. }]
            if numbers.len() == 1 && prose::are_columns(body.trim_matches(is_separator)) =>
        {
            Statement::Unreadable(format!(
                "{} is either a count or a board: put spaces between its columns",
                body.trim()
            ))
        }
        // As in `Total: 92` and `Size (8, 8)`, but not `Solution 1: [0]`.
        [Row { cells: Cells::Numbers(numbers), .. }]
            if is_labelled
                && numbers.len() <= 2
                && !(body.contains('[') && numbers.iter().all(|&number| number as usize <= numbers.len())) =>
        {
            Statement::Prose
        }
        [Row { cells: Cells::Pair(_), .. }] if body.contains(':') => Statement::Prose,
        _ if is_header(body) => Statement::Prose,
        _ => Statement::Rows(parts),
    }
}

/// Cuts off what stands before a board, as in `Solution 3: ...`, `q = [...]`, `Board 2 [...]` and `2. ...`.
fn split_label(text: &str) -> (&str, &str) {
    let before_bracket = &text[..text.find(OPENING).unwrap_or(text.len())];
    let is_digit = |c: char| c.is_ascii_digit();
    let ends_label = |&(at, sign): &(usize, &str)| {
        sign != ":" || !(text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit))
    };
    let after_number = text.trim_start().trim_start_matches(is_digit);
    let is_numbered = text.trim_start().starts_with(is_digit)
        && [". ", ") ", ".\t", ")\t"].iter().any(|mark| after_number.starts_with(mark))
        && row::words(&after_number[1..])
            .next()
            .is_none_or(|word| word.strip_suffix('.').and_then(row::number).is_none());
    let names_bracket = before_bracket.len() < text.len()
        && before_bracket.ends_with(char::is_whitespace)
        && before_bracket.contains(char::is_alphabetic);
    let start = match before_bracket.rmatch_indices([':', '=', '>']).find(ends_label) {
        _ if names_bracket => before_bracket.len(),
        Some((at, _)) => at + 1,
        None if is_numbered => text.len() - after_number.len() + 1,
        None => 0,
    };
    let (label, body) = text.split_at(start);
    // A bare number before a board only counts it.
    (if row::number(label.trim().trim_matches([':', '.', ')', '#'])).is_some() { "" } else { label }, body)
}

/// A spreadsheet's header such as `c0,c1,c2,c3` counts up behind one letter. Only `a1 a2 a3 a4` is taken for squares.
fn is_header(text: &str) -> bool {
    let mut titles = row::words(text)
        .map(|word| word.split_at_checked(1).and_then(|(letter, number)| Some((letter, number.parse::<u64>().ok()?))));
    let Some(Some((letter, first @ (0 | 1)))) = titles.next() else { return false };
    letter.contains(char::is_alphabetic)
        && !letter.eq_ignore_ascii_case("a")
        && titles.clone().nth(2).is_some()
        && titles.zip(first + 1..).all(|(title, number)| title == Some((letter, number)))
}

/// The objects that `list` and `solve` print, alone or in an array.
fn read_json(text: &str, line: u64) -> Statement {
    #[derive(serde::Deserialize)]
    struct Object {
        columns: Vec<u32>,
    }
    let objects = if text.trim_start().starts_with('[') {
        serde_json::from_str(text)
    } else {
        serde_json::from_str(text.trim_end().trim_end_matches(',')).map(|object| vec![object])
    };
    let list = |Object { columns }| Part::Closed(vec![Row { line, cells: Cells::Numbers(columns) }]);
    match objects {
        Ok::<Vec<Object>, _>(objects)
            if objects.iter().all(|object| (1..=super::MOST_QUEENS as usize).contains(&object.columns.len())) =>
        {
            Statement::Rows(objects.into_iter().map(list).collect())
        }
        _ => Statement::Unreadable(format!(
            "a JSON object must have a list of 1 to {} `columns`; {FORMS}",
            super::MOST_QUEENS
        )),
    }
}

/// Whether the text after a `#` is a spreadsheet's error, and so no comment.
pub fn is_broken_cell(text: &str) -> bool {
    SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error))
}
