//! Rows of a grid, written with a mark for each square.

use super::row::is_separator;

/// `@` is how our own drawings show a queen that was placed beforehand.
const QUEENS: &str = "Qq@♛♕👑";
const BLANKS: &str = "._-·•*#xXoO0□■";
const BARS: [char; 3] = ['|', '│', '┃'];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MarkRow {
    pub width: u32,
    /// Their columns.
    pub queens: Vec<u32>,
    /// Bit i says that it uses mark i of [`BLANKS`].
    pub blanks: u32,
}

pub fn is_queen(mark: char) -> bool {
    QUEENS.contains(mark)
}

pub fn is_mark(mark: char) -> bool {
    is_queen(mark) || BLANKS.contains(mark)
}

impl MarkRow {
    /// Reads `.Q..`, `. Q . .`, `| |Q| | |` or `,Q,,`. `None` for anything else.
    pub fn read(text: &str) -> Option<Self> {
        // An emoji may be followed by a selector of its style.
        let marks = |text| {
            str::chars(text)
                .filter(|&c| !is_separator(c) && !BARS.contains(&c) && !matches!(c, '\u{fe0e}' | '\u{fe0f}'))
        };
        if !marks(text).all(is_mark) {
            return None;
        }
        let framed = text.trim().strip_prefix(BARS).and_then(|inner| inner.strip_suffix(BARS));
        let cells = match framed {
            Some(inner) => Some(inner.split(&BARS[..])),
            None => [&[','][..], &[';'], &['\t']]
                .into_iter()
                .find(|between| text.contains(*between))
                .map(|between| text.split(between)),
        };
        // Only where no mark stands for an empty square does an empty cell.
        match cells.filter(|cells| marks(text).all(is_queen) && cells.clone().all(|cell| marks(cell).count() <= 1)) {
            Some(cells) => Self::from_marks(cells.map(|cell| marks(cell).next().unwrap_or(' '))),
            None => Self::from_marks(marks(text)),
        }
    }

    /// Reads `0100`.
    pub fn read_bits(word: &str) -> Option<Self> {
        let is_bits = word.len() >= 3 && word.bytes().all(|digit| matches!(digit, b'0' | b'1'));
        Self::from_marks(word.chars().map(|digit| if digit == '1' { 'Q' } else { '0' }).take_while(|_| is_bits))
    }

    /// Reads the rows of `1Q2/3Q/Q3/2Q1 w - - 0 1`, in which a number is that many empty squares.
    pub fn read_fen(text: &str) -> Option<Vec<Self>> {
        let mut words = text.split(is_separator).filter(|word| !word.is_empty());
        let ranks = words.next().filter(|ranks| ranks.contains('/') && ranks.contains(['Q', 'q']))?;
        let is_field = |word: &str| ["w", "b", "-"].contains(&word) || word.parse::<u32>().is_ok();
        if words.clone().count() > 5 || !words.all(is_field) {
            return None;
        }
        let read_rank = |rank: &str| {
            let mut row = Self::default();
            for (gap, queens_before) in rank.split(['Q', 'q']).zip(0..) {
                if queens_before > 0 {
                    row.queens.push(row.width);
                    row.width = row.width.checked_add(1)?;
                }
                row.width = row.width.checked_add(if gap.is_empty() { 0 } else { gap.parse().ok()? })?;
            }
            Some(row).filter(|row| row.width > 0)
        };
        ranks.split('/').map(read_rank).collect()
    }

    fn from_marks(marks: impl Iterator<Item = char>) -> Option<Self> {
        let mut row = Self::default();
        for mark in marks {
            row.queens.extend(is_queen(mark).then_some(row.width));
            row.blanks |= BLANKS.chars().position(|blank| blank == mark).map_or(0, |index| 1 << index);
            row.width += 1;
        }
        Some(row).filter(|row| row.width > 0)
    }
}

/// Whether a line only frames a grid or parts two boards, as `+---+---+`, `|---|---|` and `=====` do.
/// A line of dashes alone could also be an empty row, so that is left to its neighbors.
pub fn is_rule(line: &str) -> bool {
    let is_stroke = |c: char| "+=~".contains(c) || ('─'..='╿').contains(&c) && !BARS.contains(&c);
    let is_ruled_table = line.contains('|') && line.contains("--");
    (line.contains(is_stroke) || is_ruled_table)
        && line.chars().all(|c| is_stroke(c) || "-:| \t".contains(c) || BARS.contains(&c))
}
