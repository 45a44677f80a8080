//! Reads a puzzle from a grid of `Q`, `x` and `.`.

use std::io::Read;

use super::row::is_separator;
use crate::board::{Puzzle, Size, Square};
use crate::error::{Error, Result};

/// Far more than 32 rows with wide cells and comments.
const MAX_BYTES: u64 = 1 << 16;

impl Puzzle {
    /// Reads a grid of N lines: `Q` is a placed queen, `x` a blocked square, and `.` or `_` a free one.
    /// Spaces, bars, commas and letter case do not matter, and a `#` starts a comment.
    pub fn read(source: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        super::decoded(source)
            .take(MAX_BYTES + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| Error::Input(error.to_string()))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(Error::Input(format!("it is too large for a board of at most {0} x {0}", Size::MAX)));
        }
        let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
        let marks =
            |line: &str| line.chars().take_while(|&c| c != '#').filter(|&c| !is_separator(c)).collect::<Vec<_>>();
        let rows: Vec<(usize, Vec<char>)> =
            (1..).zip(text.split(['\n', '\r']).map(marks)).filter(|(_, row)| !row.is_empty()).collect();

        let (mut placed, mut blocked) = (Vec::new(), Vec::new());
        for ((line, marks), row) in rows.iter().zip(0..) {
            for (mark, column) in marks.iter().zip(0..) {
                match mark.to_ascii_lowercase() {
                    'q' => placed.push(Square { row, column }),
                    'x' => blocked.push(Square { row, column }),
                    '.' | '_' => {}
                    _ => {
                        let (mark, place) = (mark.escape_debug(), column + 1);
                        return Err(Error::Input(format!("line {line}, square {place}: '{mark}' is not Q, x, . or _")));
                    }
                }
            }
        }
        let usual = rows
            .iter()
            .map(|(_, row)| row.len())
            .max_by_key(|&width| rows.iter().take(64).filter(|(_, row)| row.len() == width).count());
        let usual = usual.ok_or_else(|| Error::Input("there is no grid in it".into()))?;
        if let Some((line, row)) =
            rows.iter().find(|(_, row)| row.len() != usual).or(rows.last().filter(|_| rows.len() != usual))
        {
            return Err(Error::Input(format!(
                "line {line} has {} squares, and the grid has {} rows",
                row.len(),
                rows.len()
            )));
        }
        Self::new(rows.len() as u32)?.block(blocked)?.place(placed)
    }
}

impl std::str::FromStr for Puzzle {
    type Err = Error;

    /// Reads what [`Puzzle`]'s `Display` writes.
    fn from_str(text: &str) -> Result<Self> {
        Self::read(text.replace('/', "\n").as_bytes())
    }
}
