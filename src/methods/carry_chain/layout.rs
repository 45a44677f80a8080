//! How the shader holds a position in 32-bit words. The CPU follows the same choice with lanes of 16 or 32 bits.

use crate::board::{Position, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// One word for each family of diagonals, for the 16 rows and columns from `margin` on.
    /// Twin of `shaders/one_word.wgsl`.
    OneWord { margin: u32 },
    /// Any position. Twin of `shaders/two_words.wgsl`.
    TwoWords,
}

impl Layout {
    /// The fastest layout for positions whose `filled_rings` outer rings hold no open line.
    pub fn new(size: Size, filled_rings: u32) -> Self {
        if size.get() <= 16 + 2 * filled_rings { Self::OneWord { margin: filled_rings } } else { Self::TwoWords }
    }

    #[inline]
    pub fn row(self, row: u32) -> u32 {
        match self {
            Self::OneWord { margin } => row - margin,
            Self::TwoWords => row,
        }
    }

    #[inline]
    pub fn columns(self, columns: u32) -> u32 {
        match self {
            Self::OneWord { margin } => columns << (16 - margin),
            Self::TwoWords => columns,
        }
    }

    #[inline]
    pub fn diagonals(self, position: &Position) -> [u32; 4] {
        let &Position { differences, sums, .. } = position;
        match self {
            Self::OneWord { margin } => [differences >> 15, sums << 1 >> (2 * margin), 0, 0],
            Self::TwoWords => [differences, differences >> 31, sums, sums >> 31],
        }
        .map(|word| word as u32)
    }
}
