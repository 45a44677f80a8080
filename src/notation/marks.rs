//! The rows of a grid in a line of marks.

use super::row::{Kind, Row, runs};
use super::token::{self, Cell, QUEENS, SLIP, Token};

const WORD_ENDS: [char; 7] = [' ', '\t', '\n', '"', '\'', ',', ';'];

/// `None` if the line is not marks. Under a grid's row of `width` cells, `1,,,` is such a row and not a number.
pub fn rows(text: &str, line: u64, width: usize) -> Option<Vec<Row>> {
    // This spares a list the time of being cut twice.
    let mut digits = text.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_digit() && !pair[1].is_ascii_digit());
    let lacks_queens = || text.is_ascii() && !['Q', 'q', '@'].iter().any(|&queen| text.contains(queen));
    if (digits.nth(5).is_some() || text.parse::<u32>().is_ok()) && lacks_queens() {
        return None;
    }
    let (mut tokens, _, has_words) = token::cut(text, true);
    let marks = || tokens.iter().filter_map(|token| if let Cell::Mark(mark) = token.cell { Some(mark) } else { None });
    let has_queen = marks().any(|mark| QUEENS.contains(&mark));
    let is_other = |cell: Cell| cell == SLIP || cell.number().is_some_and(|number| number > 0 || !has_queen);
    let others = tokens.iter().filter(|token| is_other(token.cell)).count();
    let (is_empty, is_framed) = (|token: &Token| token.cell == Cell::Mark(' '), text.contains(['|', '│', '[']));
    let is_padding = ![1, width].contains(&tokens.len()) && tokens.iter().skip(1).all(is_empty) && !is_framed;
    if tokens.is_empty() && !has_words && text.contains(|c: char| !c.is_whitespace() && !"[]\"".contains(c)) {
        return Some(vec![Row::new(Kind::Grid, &[], line)]);
    } else if tokens.len() <= 2 * others || !has_queen && (others > 3 || is_padding) {
        return None;
    }
    // Where a mark stands for an empty square, empty cells are only padding.
    let first = marks().find(|&mark| mark != ' ');
    let has_blanks = marks().any(|mark| mark != ' ' && Some(mark) != first) && !text.contains("| ");
    tokens.retain(|token| !has_blanks || !is_empty(token));
    let mut rows = Vec::from_iter(runs(&tokens).into_iter().map(|(run, _)| Row::new(Kind::Grid, run, line)));
    let widest = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    // Among words, dots and dashes are more often punctuation.
    let is_labelled = |row: &Row| row.lead.has_sign && row.cells.iter().any(|&cell| cell != row.cells[0]);
    rows.retain(|row| match row.cells.len() {
        ..=2 => widest <= 2 && (!has_words || has_queen && row.lead.opening.is_some()),
        length => !has_words || has_queen || length == width || is_labelled(row),
    });
    if rows.len() > 1 && !rows.len().is_multiple_of(widest) {
        // They make no whole grids, so they stand side by side.
        rows = vec![Row { cells: rows.iter().flat_map(|row| &row.cells).copied().collect(), ..rows[0] }];
    }
    Some(rows).filter(|rows| !rows.is_empty())
}

/// Writes rows such as `0100`, and the ranks of FEN, as marks. `1000` is a number unless the `width` is 4.
pub fn spelled_out(text: &str, width: usize) -> std::borrow::Cow<'_, str> {
    let (label, body) = text.split_at(text.trim_end_matches(|c| "01 \t\n,;\"'[]{}()".contains(c)).len());
    let bits = || body.split(|c: char| !c.is_ascii_digit()).filter(|bits| !bits.is_empty());
    let is_no_number = |bits: &str| bits.starts_with('0') || bits.len() == width || bits.len() > 9;
    if label.ends_with([':', '=']) != label.is_empty() && bits().all(|bits| bits.len() > 2) && bits().any(is_no_number)
    {
        return format!("{label}{}", body.replace('1', "Q").replace('0', ".")).into();
    } else if !text.contains('/') || !text.split_inclusive(WORD_ENDS).any(|word| from_fen(word).is_some()) {
        return text.into();
    }
    // The fields after the ranks start with the side to move.
    let words = text.split_inclusive(WORD_ENDS).take_while(|word| !["w", "b"].contains(&word.trim()));
    words.map(|word| from_fen(word).unwrap_or(word.into())).collect()
}

/// `None` if the word is not the ranks of FEN, in which a number is that many blanks.
fn from_fen(word: &str) -> Option<String> {
    let (ranks, side) = (word.trim_end_matches(WORD_ENDS).split('/'), word.split('/').count());
    let blanks = |count: &str| Some(".".repeat(format!("0{count}").parse().ok().filter(|&count| count <= side)?));
    let rank = |rank: &str| Some(rank.split(['Q', 'q']).map(blanks).collect::<Option<Vec<_>>>()?.join("Q"));
    let is_fen = side > 1 && side.saturating_mul(word.len()) < token::MOST_TOKENS && word.contains(['Q', 'q']);
    Some(format!("[{}]", is_fen.then(|| ranks.map(rank).collect::<Option<Vec<_>>>())??.join("/")))
}
