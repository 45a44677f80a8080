//! The published counts; `assets/README.md` gives their sources. They check results and never supply one.

use std::fmt;
use std::sync::LazyLock;

use crate::board::Size;

/// What others have published for one board.
#[derive(Clone, Copy, Debug)]
pub struct Figures {
    pub total: Option<u128>,
    pub unique: Option<u128>,
    pub half_turn: Option<u128>,
    pub quarter_turn: Option<u128>,
}

pub fn counts(size: Size) -> Figures {
    let table = include_str!("../../assets/published-counts.csv");
    let line = table.lines().nth(size.get() as usize).expect("the table has a line for every size");
    let field = |index| line.split(',').nth(index).and_then(|text: &str| text.parse().ok());
    Figures { total: field(1), unique: field(2), half_turn: field(3), quarter_turn: field(4) }
}

/// As (chunk, sum).
pub fn chunk_sums(size: Size) -> impl Iterator<Item = (u32, u128)> {
    // Every count asks, and a program may make thousands a second.
    static TABLE: LazyLock<Vec<(u32, u32, u128)>> = LazyLock::new(|| {
        let row = |line: &str| {
            let mut fields = line.split(',');
            Some((fields.next()?.parse().ok()?, fields.next()?.parse().ok()?, fields.next()?.parse().ok()?))
        };
        include_str!("../../assets/chunk-sums.csv").lines().filter_map(row).collect()
    });
    TABLE.iter().filter(move |row| row.0 == size.get()).map(|&(_, chunk, sum)| (chunk, sum))
}

/// How a result stands to the published one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Published {
    /// The total, or every chunk that was asked for, equals the published one.
    Match,
    /// Some figure differs: do not trust the result.
    Mismatch,
    /// Neither: nothing differs, but too little is published or finished for a match.
    None,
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
