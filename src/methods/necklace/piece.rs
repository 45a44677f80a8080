//! Pieces of work: units, single necklaces, and parts of necklaces.

use std::fmt;

use super::bracelets::{Band, Bracelets};
use super::tile::Tile;
use super::turns::Necklace;
use crate::board::Size;
use crate::error::{Error, Result};
use crate::methods::bulk::{Color, Parity, Pattern, Restriction, mirror, pack, reference, unpack};

/// The solutions of every turn of some necklaces whose white columns have their strands in two bands. Its
/// subtotal counts each of them [`Necklace::weight`] times the lower [`Piece::strand_weight`] of the two.
///
/// Its text is `K:A+B` for a tile or `ROWS/TURNS` for one necklace, then `/FROM-TO` for each band, both ranks
/// included, and then the restriction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub(super) size: Size,
    pub(super) rows: Rows,
    /// For the even and for the odd columns. They are not empty, and have no rank below [`Piece::rank`].
    pub(super) bands: [Band; 2],
    /// It has pins only if there is a single turn.
    pub(super) restriction: Restriction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rows {
    Tile(Tile),
    One(Necklace),
}

impl Piece {
    pub(super) fn new(size: Size, rows: Rows, bands: [Band; 2]) -> Self {
        Self { size, rows, bands, restriction: Restriction::none(size) }
    }

    /// The same columns for one necklace.
    pub(super) fn only(&self, necklace: Necklace) -> Self {
        Self { rows: Rows::One(necklace), ..self.clone() }
    }

    /// The same columns for `turns` turns of a necklace, from its turn `first` on.
    pub(super) fn only_turns(&self, necklace: Necklace, first: u32, turns: u32) -> Self {
        let mut part = self.only(necklace.part(first, turns));
        if first % 2 == 1 {
            // Turn 0 has a white corner, so the board is seen in a mirror, which swaps even and odd columns.
            let Pattern { white, open } = self.restriction.columns;
            part.restriction.columns = Pattern { white: mirror(self.size, white), open: mirror(self.size, open) };
            part.bands.reverse();
        }
        part
    }

    pub(super) fn class(&self) -> u32 {
        match self.rows {
            Rows::Tile(tile) => tile.class,
            Rows::One(necklace) => necklace.class(),
        }
    }

    /// The [`Necklace::rank`] of all its necklaces.
    pub(super) fn rank(&self) -> usize {
        match self.rows {
            Rows::Tile(tile) => tile.ranks[0],
            Rows::One(necklace) => necklace.rank(),
        }
    }

    pub(super) fn bracelets(&self) -> &'static Bracelets {
        Bracelets::of(self.size, self.class())
    }

    pub(super) fn necklaces(&self) -> Vec<Necklace> {
        match self.rows {
            Rows::Tile(tile) => tile.necklaces(self.size),
            Rows::One(necklace) => vec![necklace],
        }
    }

    /// White's strands in the columns of one parity, by rank, as far as the restriction leaves them.
    pub(super) fn strands(&self, parity: Parity) -> Vec<u16> {
        let (columns, lines) = (self.restriction.white_columns(), parity.lines(self.size));
        let band = self.bracelets().strands(self.bands[parity as usize].clone());
        band.iter().copied().filter(|&strand| columns.matches(unpack(strand, parity), lines)).collect()
    }

    /// Transposition swaps the rank of a solution's rows with that of its columns. So a solution counts twice if
    /// its columns have the higher rank, once if they have the same, and otherwise not at all.
    pub(super) fn strand_weight(&self, strand: u16) -> u32 {
        let (columns, rows) = (self.bracelets().rank(strand), self.rank());
        u32::from(columns >= rows) + u32::from(columns > rows)
    }

    /// How often a solution with these white columns counts for its columns' sake, or 0 if it is outside the bands.
    pub(super) fn cell_weight(&self, columns: u32) -> u32 {
        let [even, odd] = Parity::BOTH.map(|parity| {
            let strand = pack(columns, parity);
            let is_in_band = self.bands[parity as usize].contains(&self.bracelets().rank(strand));
            if is_in_band { self.strand_weight(strand) } else { 0 }
        });
        even.min(odd)
    }

    /// The subtotal by the plain reference, or `None` if `stopped` said so on the way. It searches each turn and
    /// each cell for itself, so it checks what the engines share among them.
    pub(super) fn reference(&self, stopped: &dyn Fn() -> bool) -> Option<u128> {
        let mut subtotal = 0;
        for necklace in self.necklaces() {
            let weight = u128::from(necklace.weight());
            for turn in 0..necklace.turns {
                let (board, rows) = (self.only_turns(necklace, turn, 1), necklace.rows_at(turn, Color::White));
                let cell_weight = |columns| board.cell_weight(columns);
                subtotal += weight * reference::subtotal(self.size, rows, &board.restriction, cell_weight, stopped)?;
            }
        }
        Some(subtotal)
    }

    /// The reference searches all the columns that the restriction leaves, whatever the bands. So a piece with one
    /// bracelet of odd columns, as a benchmark has, is far quicker for it in a part for each odd strand.
    pub(super) fn parts_for_the_reference(&self) -> Vec<Self> {
        if self.bands[Parity::Odd as usize].len() > 1 || self.restriction != Restriction::none(self.size) {
            return vec![self.clone()];
        }
        let part = |strand| {
            let columns = self.restriction.columns.decide(Parity::Odd.lines(self.size), unpack(strand, Parity::Odd));
            Self { restriction: Restriction { columns, ..self.restriction }, ..self.clone() }
        };
        self.strands(Parity::Odd).into_iter().map(part).collect()
    }

    pub(super) fn parse(size: Size, text: &str) -> Result<Self> {
        Self::parse_fields(size, text).ok_or_else(|| {
            Error::input(format!(
                "'{text}' is not a necklace piece of N = {size}: expected K:A+B or ROWS/TURNS, then \
                 /FROM-TO/FROM-TO[/COLUMNS[/ROW:COL,...]], where ROWS has {size} letters w or b, and COLUMNS also x"
            ))
        })
    }

    fn parse_fields(size: Size, text: &str) -> Option<Self> {
        let mut fields = text.split('/');
        let first = fields.next()?;
        let rows = match first.split_once(':') {
            Some((class, ranks)) => Rows::Tile(parse_tile(size, class, ranks)?),
            None => Rows::One(parse_necklace(size, first, fields.next()?)?),
        };
        let mut band = || parse_ranks(fields.next()?, '-').map(|[from, to]| from..to + 1);
        let bands = [band()?, band()?];
        let piece = Self { size, rows, bands, restriction: Restriction::parse(size, fields)? };
        let fits = |band: &Band| piece.rank() <= band.start && band.end <= piece.bracelets().count();
        let has_one_turn = matches!(rows, Rows::One(Necklace { turns: 1, .. }));
        (piece.bands.iter().all(fits) && (has_one_turn || piece.restriction.pins.is_empty())).then_some(piece)
    }
}

/// Two ranks, lower first.
fn parse_ranks(text: &str, separator: char) -> Option<[usize; 2]> {
    let (lower, upper) = text.split_once(separator)?;
    Some([lower.parse::<u16>().ok()?.into(), upper.parse::<u16>().ok()?.into()]).filter(|ranks| ranks.is_sorted())
}

fn parse_tile(size: Size, class: &str, ranks: &str) -> Option<Tile> {
    let class = class.parse().ok().filter(|&class| class <= size.get() / 4)?;
    let ranks = parse_ranks(ranks, '+').filter(|ranks| ranks[1] < Bracelets::of(size, class).count())?;
    Some(Tile { class, ranks })
}

fn parse_necklace(size: Size, rows: &str, turns: &str) -> Option<Necklace> {
    let rows = Pattern::parse(size, rows).filter(|rows| rows.open == 0)?.white;
    let [even, odd] = Parity::BOTH.map(|parity| pack(rows, parity).count_ones());
    let whole = (even == odd && odd <= size.get() / 4).then(|| Necklace::whole(size, rows))?;
    Some(whole.part(0, turns.parse().ok().filter(|turns| (1..=size.get()).contains(turns))?))
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.rows {
            Rows::Tile(Tile { class, ranks: [lower, upper] }) => write!(f, "{class}:{lower}+{upper}")?,
            Rows::One(Necklace { rows, turns, .. }) => write!(f, "{}/{turns}", Pattern::exactly(rows).text(self.size))?,
        }
        self.bands.iter().try_for_each(|band| write!(f, "/{}-{}", band.start, band.end - 1))?;
        f.write_str(&self.restriction.text(self.size))
    }
}
