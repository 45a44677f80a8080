//! The lists and pairs in a line of numbers. Runs that are too short for a board are its labels.

use super::row::{Kind, Row, kind_of, runs};
use super::token::{self, Cell, MOST_TOKENS, Opening, SLIP, Token};

const FORMS: &str = "a board is a list (1 3 0 2), a grid, pairs ((0,1) (1,3)), chess squares or FEN";

/// A blank line has none, and mere words are one row of their own kind.
pub fn rows(text: &str, line: u64) -> Result<Vec<Row>, String> {
    let (tokens, tail, has_words) = token::cut(text, false);
    let spelling = |token: &Token| token::start(&text[token.at as usize..], |c| !",;| \t\n])\"".contains(c));
    let (runs, most) = (runs(&tokens), super::MOST_QUEENS);
    let is_fact = matches!(tokens[..], [first, _] if first.gap.opening == Some(Opening::Call));
    let (has_pairs, mut rows, mut has_strays, mut end) = (runs.iter().any(|run| run.1), Vec::new(), false, 0);
    for &(run, is_pairs) in runs.iter().filter(|(run, _)| !run.is_empty()) {
        if run.len() > most as usize * (1 + usize::from(is_pairs)) || tokens.len() >= MOST_TOKENS {
            return Err(format!("it has too many entries: the limit is {most} queens"));
        }
        end += run.len();
        let (lead, inner, after) = (run[0].gap, run[run.len() - 1].gap, tokens.get(end).map_or(tail, |next| next.gap));
        has_strays |= end > run.len() && lead.signs > 0 && !lead.has_sign && !lead.has_word;
        let numbers = || run.iter().filter_map(|token| token.cell.number());
        let is_pairs = is_pairs || run.len() == 2 && (has_pairs || is_fact);
        let is_small = lead.opening == Some(Opening::Value) && matches!(numbers().max(), Some(..=2));
        let is_mixed = |cell: Cell| std::mem::discriminant(&cell) != std::mem::discriminant(&run[0].cell);
        let is_slip = |cell: Cell| cell.number().is_none() || !is_pairs && run.len() > 2 && is_mixed(cell);
        let slip = run.iter().find(|token| is_slip(token.cell));
        let entries = numbers().count() + run.iter().filter(|token| token.cell == SLIP).count();
        // Digits and letters with nothing between them, as in a checksum, are one word.
        let is_long = entries > 2 + usize::from(inner.has_word) && (inner.kind() > 0 || slip.is_none());
        let is_broken = run.iter().any(|token| token.cell == SLIP && spelling(token).starts_with('#'));
        if !(is_pairs || is_small || is_long || is_broken) && (has_words || runs.len() > 1) {
            let is_counter = run.len() == 1 && (end == 1 && after.has_sign || after.opening == Some(Opening::Value));
            let is_named = lead.has_word && after.signs > 0 || lead.has_sign && (lead.has_word || after.has_word);
            has_strays |= !is_counter && !is_named && (numbers().next().is_some() || !has_words && !lead.has_sign);
            continue;
        }

        if let Some(slip) = slip {
            return Err(format!("'{:.20}' is not a column number; {FORMS}", spelling(slip)));
        }
        if let [.., before_last, last] = run
            && !is_pairs
            && !inner.has_word
            && let Some(separator) = text.get(before_last.at as usize + spelling(before_last).len()..last.at as usize)
            && let Some(rest) = text[last.at as usize + spelling(last).len()..].strip_prefix(separator)
            && separator.contains([',', ';'])
            && rest.starts_with(char::is_alphabetic)
        {
            // It is set off just as the entries are, so the list may be longer than its numbers.
            return Err(format!("'{:.20}' is not a column number; {FORMS}", token::start(rest, char::is_alphanumeric)));
        }
        let mut row = Row::new(Kind::Pairs, run, line);
        row.kind = if is_pairs { Kind::Pairs } else { kind_of(&row.cells) };
        rows.extend((is_pairs || !is_titles(&row)).then_some(row));
    }
    if !rows.is_empty() && !has_strays || tokens.is_empty() && !has_words {
        return Ok(rows);
    }
    let gaps = tokens.iter().map(|token| token.gap).chain(tail.has_word.then_some(tail));
    let mut words = Row::new(Kind::Words(gaps.fold(0, |hash, gap| hash.rotate_left(7) ^ gap.signs)), &tokens, line);
    words.cells.retain(|cell| cell.number().is_some());
    let (count, first) = (words.cells.len(), u32::from(words.numbers().all(|number| number > 0)));
    let is_small = count > 3 && words.numbers().all(|number| ((number - first) as usize) < count);
    let are_columns = is_small && std::collections::BTreeSet::from_iter(words.numbers()).len() * 2 > count;
    let is_number = |token: &Token| token.cell.number().is_some();
    let is_close = |pair: &&[Token]| matches!(pair[1].gap.kind(), 1..256) && pair.iter().all(is_number);
    let is_counted_pair = count == 3 && tokens[1].gap.opening.is_some();
    let is_wordy = has_words && !are_columns && tokens.windows(2).filter(is_close).nth(1).is_none();
    if rows.is_empty() && !repeats_a_word(text) && (is_wordy || is_counted_pair || runs.len() == 1) {
        return Ok(vec![words]);
    }
    Err(format!("it has an empty cell or a slip among its numbers; {FORMS}"))
}

/// As a row such as `queen empty empty empty` does: all words but one are the same.
fn repeats_a_word(text: &str) -> bool {
    let words = Vec::from_iter(text.split([' ', '\t', ',', '|', '[', ']']).filter(|word| !word.is_empty()).take(999));
    words.len() > 3 && words[..2].iter().any(|blank| words.iter().filter(|&word| word != blank).count() == 1)
}

/// The titles of a table count up behind one name, as in `Row 1,Row 2,Row 3,Row 4` and `r0,r1,r2,r3`.
/// But `b1 b2 b3 b4` is squares, so the letter must be off the board, or the `c` of a table's columns.
fn is_titles(row: &Row) -> bool {
    let is_named = row.inner.has_word && !row.inner.has_sign;
    let Cell::Lettered(letter, _) = row.cells[0] else { return is_named && row.counts_up() };
    let is_name = letter as usize > row.cells.len() || letter == 3 && row.inner.separator > 1;
    is_name && row.counts_up() && row.cells.iter().all(|&cell| matches!(cell, Cell::Lettered(own, _) if own == letter))
}
