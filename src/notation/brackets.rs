//! The nesting of a statement: which rows its brackets hold together.

use super::row::{self, Cells, NoRow, Row, is_separator};
use crate::board::Square;

/// Far more than a list of grids needs.
pub const DEEPEST: usize = 16;
pub const OPENING: [char; 3] = ['[', '(', '{'];
pub const CLOSING: [char; 3] = [']', ')', '}'];

/// The rows of a statement, in order.
#[derive(Debug)]
pub enum Part {
    /// Rows that a bracket holds together, and apart from all others.
    Closed(Vec<Row>),
    /// Rows that may belong with those on the lines around them.
    Loose(Vec<Row>),
}

pub fn read(text: &str, line: u64) -> Result<Vec<Part>, NoRow> {
    let mut scanner = Scanner { rest: text, line };
    let (parts, _) = scanner.content(0)?;
    // Brackets at the end that close nothing are left over from a list whose start was cut off.
    if scanner.rest.contains(|c| !is_separator(c) && !CLOSING.contains(&c)) {
        return Err(NoRow::Broken("it closes a bracket that is not open".into()));
    }
    Ok(parts)
}

struct Scanner<'t> {
    rest: &'t str,
    line: u64,
}

impl<'t> Scanner<'t> {
    /// The text up to the next bracket, the line that it starts on, and that bracket.
    fn advance(&mut self) -> (&'t str, u64, Option<char>) {
        let (text, after) = self
            .rest
            .split_at(self.rest.find(|c| OPENING.contains(&c) || CLOSING.contains(&c)).unwrap_or(self.rest.len()));
        let line = self.line;
        self.line += text.matches('\n').count() as u64;
        self.rest = after.get(1..).unwrap_or_default();
        (text, line, after.chars().next())
    }

    /// Reads on to the bracket that ends this level, and also says whether there were any inside it.
    fn content(&mut self, depth: usize) -> Result<(Vec<Part>, bool), NoRow> {
        if depth > DEEPEST {
            return Err(NoRow::Broken(format!("its brackets are nested deeper than the limit of {DEEPEST}")));
        }
        let (mut parts, mut has_brackets) = (Vec::new(), false);
        loop {
            let (text, line, bracket) = self.advance();
            let opens = bracket.is_some_and(|bracket| OPENING.contains(&bracket));
            if bracket.is_none() && depth > 0 {
                return Err(NoRow::Broken("a bracket is never closed, so the text may be cut off".into()));
            }
            if !opens && !has_brackets {
                return Ok((vec![Part::Loose(row::read(text, line)?)], false));
            }
            let name = name_before_bracket(text, opens)?;
            if !opens {
                return Ok((parts, true));
            }
            has_brackets = true;
            let (inner, is_nested) = self.content(depth + 1)?;
            for part in inner {
                match (part, parts.last_mut()) {
                    (Part::Loose(rows), _) if is_nested || rows.len() > 1 => parts.push(Part::Closed(rows)),
                    (Part::Loose(rows), Some(Part::Loose(before))) => before.extend(as_fact(rows, name)?),
                    (Part::Loose(rows), _) => parts.push(Part::Loose(as_fact(rows, name)?)),
                    (closed, _) => parts.push(closed),
                }
            }
        }
    }
}

/// Between brackets there may be only punctuation, and a name that is joined to the next one, as in
/// `q(1,2)` or `np.array([1,3,0,2])`. Returns whether there is such a name.
fn name_before_bracket(text: &str, opens: bool) -> Result<bool, NoRow> {
    let text = text.trim_start_matches(|c| is_separator(c) || c == '.');
    let is_name =
        opens && text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
    match row::words(text).next() {
        Some(word) if !is_name => Err(NoRow::Word(word.chars().take(20).collect())),
        _ => Ok(is_name),
    }
}

fn as_fact(mut rows: Vec<Row>, has_name: bool) -> Result<Vec<Row>, NoRow> {
    if let ([Row { cells, .. }], true) = (&mut rows[..], has_name)
        && let Cells::Numbers(numbers) = cells
    {
        match numbers[..] {
            [row, column] => *cells = Cells::Pair(Square { row, column }),
            [_] => return Err(NoRow::Broken("a fact with one number is no square: show only the queens".into())),
            _ => {}
        }
    }
    Ok(rows)
}
