//! The published counts; `assets/README.md` gives their sources. They check results and never supply one.

use std::fmt;

use crate::board::Size;

/// What others have published for one board.
#[derive(Clone, Copy, Debug)]
pub struct Counts {
    pub total: Option<u128>,
    pub unique: Option<u128>,
    #[cfg(test)]
    pub half_turn: Option<u128>,
    #[cfg(test)]
    pub quarter_turn: Option<u128>,
}

pub fn counts(size: Size) -> Counts {
    let table = include_str!("../../assets/published-counts.csv");
    let line = table.lines().nth(size.get() as usize).expect("the table has a line for every size");
    let field = |index| line.split(',').nth(index).and_then(|text: &str| text.parse().ok());
    Counts {
        total: field(1),
        unique: field(2),
        #[cfg(test)]
        half_turn: field(3),
        #[cfg(test)]
        quarter_turn: field(4),
    }
}

/// How a result stands to the published one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Published {
    /// They are equal.
    Match,
    /// They differ: do not trust the result.
    Mismatch,
    /// Nothing is published, or the count is not of a whole, empty board.
    None,
}

impl Published {
    /// Compares each figure that has been published; a match needs the total among them.
    pub(crate) fn compare(size: Size, total: u128, unique: Option<u128>) -> Self {
        let published = counts(size);
        match published.total {
            None => Self::None,
            Some(expected) if expected == total && published.unique.is_none_or(|known| Some(known) == unique) => {
                Self::Match
            }
            Some(_) => Self::Mismatch,
        }
    }
}

impl fmt::Display for Published {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Match => "match",
            Self::Mismatch => "mismatch",
            Self::None => "none",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compares_both_figures() {
        let compare = |n, total, unique| Published::compare(Size::new(n).unwrap(), total, Some(unique));
        assert_eq!(compare(8, 92, 12), Published::Match);
        assert_eq!(compare(8, 100, 12), Published::Mismatch);
        assert_eq!(compare(8, 92, 13), Published::Mismatch);
        assert_eq!(compare(29, 28_898_919_943_828_158_328, 0), Published::Match);
        assert_eq!(compare(32, 1, 1), Published::None);
    }
}
