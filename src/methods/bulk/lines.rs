//! Halves, images and patterns of sets of lines, as bit masks with bit i for line i.

use std::iter;

use crate::board::Size;

/// Half of the lines of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Parity {
    Even = 0,
    Odd = 1,
}

impl Parity {
    pub const BOTH: [Self; 2] = [Self::Even, Self::Odd];

    pub fn lines(self, size: Size) -> u32 {
        size.all_lines() & (0x5555_5555 << self as u32)
    }
}

pub fn mirror(size: Size, set: u32) -> u32 {
    set.reverse_bits() >> (32 - size.get())
}

pub fn complement(size: Size, set: u32) -> u32 {
    !set & size.all_lines()
}

/// All subsets of a set, in increasing order.
pub fn subsets(set: u32) -> impl Iterator<Item = u32> {
    iter::successors(Some(0u32), move |&subset| (subset != set).then(|| subset.wrapping_sub(set) & set))
}

/// Packs the lines of one parity: line `2 * i + parity` becomes bit i.
pub fn pack(set: u32, parity: Parity) -> u16 {
    let mut bits = (set >> parity as u32) & 0x5555_5555;
    for (shift, keep) in [(1, 0x3333_3333), (2, 0x0f0f_0f0f), (4, 0x00ff_00ff), (8, 0x0000_ffff)] {
        bits = (bits | bits >> shift) & keep;
    }
    bits as u16
}

/// The inverse of [`pack`].
pub fn unpack(packed: u16, parity: Parity) -> u32 {
    let mut bits = u32::from(packed);
    for (shift, keep) in [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)] {
        bits = (bits | bits << shift) & keep;
    }
    bits << parity as u32
}

/// The columns that give the queen of a row its color.
pub fn parity_in_row(white_rows: u32, row: u32) -> Parity {
    if (white_rows >> row ^ row) & 1 == 1 { Parity::Even } else { Parity::Odd }
}

/// How many lines of a parity white has when it has `odd_count` odd ones.
pub fn white_count(size: Size, odd_count: u32, parity: Parity) -> u32 {
    match parity {
        Parity::Even => odd_count + size.get() % 2,
        Parity::Odd => odd_count,
    }
}

pub fn binomial(n: u32, k: u32) -> u64 {
    if k > n { 0 } else { (0..u64::from(k)).fold(1, |ways, i| ways * (u64::from(n) - i) / (i + 1)) }
}

/// The sets that hold all of `white`, any of `open`, and nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub white: u32,
    pub open: u32,
}

impl Pattern {
    pub fn any(size: Size) -> Self {
        Self { white: 0, open: size.all_lines() }
    }

    pub fn exactly(set: u32) -> Self {
        Self { white: set, open: 0 }
    }

    /// A letter for each line from 0 on: `w` for white, `b` for black and `x` for either.
    pub fn text(self, size: Size) -> String {
        let letter = |line: u32| match (self.open >> line & 1, self.white >> line & 1) {
            (1, _) => 'x',
            (_, 1) => 'w',
            _ => 'b',
        };
        (0..size.get()).map(letter).collect()
    }

    pub fn parse(size: Size, text: &str) -> Option<Self> {
        let lines = |letter| text.bytes().rev().fold(0, |set: u32, byte| set << 1 | u32::from(byte == letter));
        (text.len() == size.get() as usize && text.bytes().all(|byte| b"wbx".contains(&byte)))
            .then(|| Self { white: lines(b'w'), open: lines(b'x') })
    }

    /// Whether `set` agrees with the pattern on these lines.
    pub fn matches(self, set: u32, lines: u32) -> bool {
        (set ^ self.white) & lines & !self.open == 0
    }

    /// Decides the open ones of these lines as `set` has them.
    pub fn decide(self, lines: u32, set: u32) -> Self {
        Self { white: self.white | (set & lines & self.open), open: self.open & !lines }
    }

    /// The matching subsets of `lines` with `count` members, in increasing order.
    pub fn choices(self, lines: u32, count: u32) -> impl Iterator<Item = u32> {
        let white = self.white & lines;
        subsets(self.open & lines).map(move |chosen| white | chosen).filter(move |set| set.count_ones() == count)
    }

    /// How many [`Pattern::choices`] there are.
    pub fn choice_count(self, lines: u32, count: u32) -> u64 {
        let missing = count.checked_sub((self.white & lines).count_ones());
        missing.map_or(0, |missing| binomial((self.open & lines).count_ones(), missing))
    }
}
