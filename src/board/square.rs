//! Squares as people name them, and queens placed on them beforehand.

use std::str::FromStr;

use super::{Position, Size};
use crate::error::{Error, Result};

/// A square of the board. It parses from `ROW:COL` (`3:1`) or from chess notation (`b4`).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{row}:{column}")]
pub struct Square {
    /// Counted from 0. In chess notation, the rank less one.
    pub row: u32,
    /// Counted from 0. In chess notation, the file.
    pub column: u32,
}

impl Square {
    /// Whether a queen here attacks another square.
    pub fn attacks(self, other: Self) -> bool {
        self != other && self.shared_line(other).is_some()
    }

    /// What two queens on different squares have in common, if they attack each other.
    pub(crate) fn shared_line(self, other: Self) -> Option<&'static str> {
        match (self.row.abs_diff(other.row), self.column.abs_diff(other.column)) {
            (0, _) => Some("row"),
            (_, 0) => Some("column"),
            (down, across) => (down == across).then_some("diagonal"),
        }
    }

    /// `None` past file z.
    pub(crate) fn chess_name(self) -> Option<String> {
        Some(format!("{}{}", ('a'..='z').nth(self.column as usize)?, u64::from(self.row) + 1))
    }

    /// In both notations, since a message cannot know which one was typed.
    pub(crate) fn both_names(self) -> String {
        self.chess_name().map_or_else(|| self.to_string(), |name| format!("{name} ({self})"))
    }
}

impl FromStr for Square {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().to_ascii_lowercase();
        let square = || match name.split_once(':') {
            Some((row, column)) => Some(Self { row: row.trim().parse().ok()?, column: column.trim().parse().ok()? }),
            None => {
                let file = name.bytes().next().filter(u8::is_ascii_lowercase)?;
                Some(Self { row: name[1..].parse::<u32>().ok()?.checked_sub(1)?, column: u32::from(file - b'a') })
            }
        };
        square().ok_or_else(|| {
            Error::input(format!("'{text}' is not a square: write ROW:COL counted from 0 (3:1) or chess notation (b4)"))
        })
    }
}

/// The board with queens on `squares`. A square named twice holds one queen.
pub fn place_all(size: Size, squares: &[Square]) -> Result<Position> {
    let mut position = Position::empty(size);
    for (index, &square) in squares.iter().enumerate() {
        let earlier = &squares[..index];
        if square.row.max(square.column) >= size.get() {
            return Err(Error::input(format!("{} is off the {size} x {size} board", square.both_names())));
        }
        if earlier.contains(&square) {
            continue;
        }
        if let Some((other, line)) = earlier.iter().find_map(|other| Some((other, other.shared_line(square)?))) {
            let (first, second) = (other.both_names(), square.both_names());
            return Err(Error::input(format!("the queens on {first} and {second} attack each other along a {line}")));
        }
        position = position.with_queen(square.row, square.column);
    }
    Ok(position)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_both_notations() {
        for text in ["b4", "B4", " 3:1", "3 : 1"] {
            assert_eq!(text.parse::<Square>().unwrap(), Square { row: 3, column: 1 });
        }
        for text in ["", "b", "b0", "4b", "3:", "-1:2", "é4", "1:2:3"] {
            assert!(text.parse::<Square>().is_err(), "{text}");
        }
    }
}
