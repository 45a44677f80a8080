//! Cells that stand side by side, and how a line is parted into such rows.

use super::token::{Cell, Gap, Opening, Token};

/// Rows of different kinds are never parts of one board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Words with too few numbers for a board. Lines with the same hash differ only in those numbers.
    Words(u32),
    Single,
    Pairs,
    Squares,
    List,
    Grid,
}

/// The kind that numbers suggest. A grid's are mostly 0, but for a label in front.
pub fn kind_of(cells: &[Cell]) -> Kind {
    let filled = || cells.iter().skip(usize::from(cells.len() > 4)).filter(|&&cell| cell != Cell::Number(0));
    match cells {
        _ if cells.iter().all(|cell| matches!(cell, Cell::Lettered(..))) => Kind::Squares,
        [_] => Kind::Single,
        [_, Cell::Number(_)] => Kind::Pairs,
        [_, _, _, _, ..] if filled().all(|&one| one == Cell::Number(1)) || filled().nth(1).is_none() => Kind::Grid,
        _ => Kind::List,
    }
}

#[derive(Clone, Debug)]
pub struct Row {
    pub line: u64,

    pub is_wrapped: bool,
    pub kind: Kind,
    pub cells: Vec<Cell>,
    /// The gap before its first cell, and that before its last.
    pub lead: Gap,
    pub inner: Gap,
}

impl Row {
    /// `tokens` are from a text that starts on `line`.
    pub fn new(kind: Kind, tokens: &[Token], line: u64) -> Self {
        let ends = [tokens.first(), tokens.last()].map(|end| end.map(|end| (end.gap, end.line)).unwrap_or_default());
        let ([(lead, first), (inner, last)], cells) = (ends, tokens.iter().map(|token| token.cell).collect());
        Self { line: line + u64::from(first), is_wrapped: first < last, kind, cells, lead, inner }
    }

    /// Its numbers after the first `count`, as a row of their own kind.
    pub fn skipping(&self, count: usize) -> Self {
        Self { kind: kind_of(&self.cells[count..]), cells: self.cells[count..].into(), ..*self }
    }

    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        self.cells.iter().filter_map(|cell| cell.number())
    }

    /// As `0 1 2 3` does, which may be a header.
    pub fn counts_up(&self) -> bool {
        let counts_from = |first| self.numbers().zip(first..).all(|(number, place)| number == place);
        self.numbers().nth(2).is_some() && (counts_from(0) || counts_from(1))
    }
}

/// However a list of lists is punctuated, the gaps between its lists are fewer than those inside them. So this parts
/// cells at their rarest gap until all gaps are alike, or make pairs. Each run comes with whether it is pairs.
pub fn runs(tokens: &[Token]) -> Vec<(&[Token], bool)> {
    /// Text with more kinds of gaps than this has no pattern.
    const MOST_KINDS: usize = 24;
    let mut kinds: Vec<(usize, u32)> = Vec::new();
    for kind in tokens.iter().skip(1).map(|token| !token.gap.kind()) {
        match kinds.iter().position(|&(_, other)| other == kind) {
            Some(place) => kinds[place].0 += 1,
            None if kinds.len() < MOST_KINDS => kinds.push((1, kind)),
            None => return tokens.chunk_by(|_, next| next.gap.signs == 0).map(|run| (run, false)).collect(),
        }
    }
    // With two cells there is nothing to compare, so only a word or a value parts them. Of a tie, the stronger parts.
    let is_label = matches!(tokens, [_, last] if last.gap.has_word || last.gap.opening == Some(Opening::Value));
    let Some(&(_, rarest)) = kinds.iter().min().filter(|_| kinds.len() > 1 || is_label) else {
        return vec![(tokens, false)];
    };
    let is_joined = |_: &Token, next: &Token| next.gap.kind() != !rarest;
    // A counter in front may be set off just as the pairs are, as in `1) (0,1) (1,3)`.
    let (counter, pairs) = tokens.split_at(usize::from(tokens.len() % 2 == 1 && tokens[1].gap.has_sign));
    let is_tied = |last: &Token| last.gap.kind() == pairs[1].gap.kind() && matches!(last.cell, Cell::Number(_));
    let are_enough = pairs.len() > 4 || pairs.len() == 4 && pairs[2].gap.opening.is_some() && !pairs[1].gap.has_word;
    if are_enough && pairs.chunk_by(is_joined).all(|pair| pair.len() == 2 && is_tied(&pair[1])) {
        return vec![(counter, false), (pairs, true)];
    }
    let is_plain = tokens[1..].iter().all(|token| token.gap.signs == 0);
    let is_only_uneven = is_plain && tokens.chunk_by(is_joined).any(|piece| piece.len() < 3);
    if is_only_uneven { vec![(tokens, false)] } else { tokens.chunk_by(is_joined).flat_map(runs).collect() }
}
