//! Tells titles and summaries from boards that could not be read. A board must never pass for a title.

use super::brackets::{CLOSING, OPENING};
use super::marks::{is_mark, is_queen};
use super::row::is_separator;
use crate::board::Square;

/// The words with which solvers number their boards.
const HEADINGS: [&str; 7] = ["answer", "arrangement", "board", "case", "model", "no", "solution"];

pub fn could_be_a_board(text: &str) -> bool {
    let between = |c: char| is_separator(c) || OPENING.contains(&c) || CLOSING.contains(&c);
    let words = || text.split(between).filter(|word| !word.is_empty());
    let lettered = words().filter(|word| word.contains(char::is_alphabetic)).count();
    let numbers = words()
        .filter(|word| word.contains(|c: char| c.is_ascii_digit()) && !word.contains(char::is_alphabetic))
        .count();
    let is_mostly_numbers = numbers > lettered && (lettered == 0 || numbers > 2);

    let marks = || words().filter(|word| word.chars().count() == 1).flat_map(str::chars);
    let has_marks = marks().any(is_queen) && marks().filter(|&mark| is_mark(mark)).count() >= 3
        || is_one_mark_among_blanks(marks());
    let is_grid_word = |word: &str| {
        let is_of_marks = word.len() >= 3 && word.contains(is_queen) && word.chars().all(|c| is_mark(c) || c == '/');
        let is_fen =
            word.matches('/').count() >= 3 && word.contains(['Q', 'q']) && word.contains(|c: char| c.is_ascii_digit());
        is_of_marks || is_fen || is_one_mark_among_blanks(word.chars()) && words().count() == 1
    };
    let files: Vec<u32> = words()
        .filter(|word| !word.contains(':'))
        .filter_map(|word| Some(word.parse::<Square>().ok()?.column))
        .collect();
    let has_squares = files.len() >= 3 && files.iter().any(|&file| file != files[0]);
    is_mostly_numbers
        || has_marks
        || is_one_word_among_others(&words().take(1000).collect::<Vec<_>>())
        || words().any(is_grid_word)
        || has_squares
        || text.split(char::is_alphabetic).any(has_columns)
}

/// Whether three or more numbers stand together that are all small enough for the columns of one board.
/// A date or a time has larger ones.
fn has_columns(text: &str) -> bool {
    let numbers = || text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse::<usize>().ok());
    let count = numbers().count();
    let is_version_or_time = count == 3 && text.split_whitespace().any(|word| word.matches(['.', ':']).count() == 2);
    count >= 3 && !is_version_or_time && numbers().filter(|&number| number > count).count() <= count / 8
}

/// As in `False True False False`.
fn is_one_word_among_others(words: &[&str]) -> bool {
    let all_but_one = |blank| words.iter().filter(|&word| word == blank).count() + 1 == words.len();
    words.len() >= 4 && words[..2].iter().any(all_but_one)
}

/// As in `. . K .`, whose marks we do not know.
fn is_one_mark_among_blanks(marks: impl Iterator<Item = char>) -> bool {
    let marks: Vec<char> = marks.collect();
    let all_but_one = |blank: &char| {
        !blank.is_alphanumeric() && marks.iter().filter(|&mark| mark == blank).count() + 1 == marks.len()
    };
    marks.len() >= 4 && marks[..2].iter().any(all_but_one)
}

/// Whether the digits of a lone number could be a board's columns, as in 15863724.
pub fn are_columns(digits: &str) -> bool {
    let mut sorted: Vec<u8> = digits.bytes().collect();
    sorted.sort_unstable();
    sorted.len() >= 4 && (b"0123456789".starts_with(&sorted) || b"123456789".starts_with(&sorted))
}

/// Whether a line announces the board under it, as `Solution 2:` does.
pub fn is_heading(text: &str) -> bool {
    let first_word = text.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty()).unwrap_or_default();
    text.trim_end().ends_with(':')
        || text.contains(|c: char| c.is_ascii_digit()) && HEADINGS.contains(&&*first_word.to_lowercase())
}

/// A line with each number replaced by `0`, so that `Try 9` and `Try 10` have the same shape.
pub fn shape(text: &str) -> String {
    let mut shape: Vec<char> =
        text.trim().chars().take(200).map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    shape.dedup_by(|one, other| (*one, *other) == ('0', '0'));
    shape.into_iter().collect()
}
