//! Which units a run is to compute, and what their subtotals add up to.

mod ledger;
mod number_list;
mod shard;
mod summary;
mod units;
mod worker;

use std::fmt;

pub use ledger::{Entry, Ledger};
pub use number_list::NumberList;
pub use shard::Shard;
pub use summary::{Effort, Summary};
pub use units::{Counts, Unit, Units};
pub use worker::Worker;

use crate::board::{Puzzle, Size, published};
use crate::error::{Ability, Error, Result};
use crate::methods::MethodKind;

/// A chunk is named by the last rows of the board, at most this many, as bits.
const CHUNK_BITS: u32 = 12;

/// The work of a count: a board, a method, and perhaps only a part of its units.
/// A checkpoint stores its plan, and resumes no other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    pub(crate) size: Size,
    pub(crate) method: MethodKind,
    pub(crate) shard: Option<Shard>,
    pub(crate) chunks: Option<NumberList>,
    pub(crate) units: Option<NumberList>,
    /// Never an empty one.
    pub(crate) puzzle: Option<Puzzle>,
}

impl Plan {
    /// The board's side.
    pub fn n(&self) -> u32 {
        self.size.get()
    }

    /// The method, whose units the plan is made of.
    pub fn method(&self) -> MethodKind {
        self.method
    }

    /// The shard that it is limited to.
    pub fn shard(&self) -> Option<Shard> {
        self.shard
    }

    /// The chunks that it is limited to.
    pub fn chunks(&self) -> Option<&NumberList> {
        self.chunks.as_ref()
    }

    /// The queens that are placed beforehand, and the blocked squares.
    pub fn puzzle(&self) -> Option<&Puzzle> {
        self.puzzle.as_ref()
    }

    /// The units that it asks for, in order. Numbering a large board takes about a second.
    pub fn units(&self) -> Vec<Unit> {
        let units = Units::of_board(self);
        units
            .wanted(self)
            .map(|number| Unit { number, cost: units.cost(number), counts: units.counts(number) })
            .collect()
    }

    /// That of its checkpoint. A list of units goes into a file of the whole board, which any other run can add to.
    pub(crate) fn stored(&self) -> Self {
        if self.units.is_some() { self.whole() } else { self.clone() }
    }

    /// Whether published figures will show any error in its result.
    pub(crate) fn is_checked_by_published(&self) -> bool {
        let with_a_sum: NumberList = published::chunk_sums(self.size).map(|(chunk, _)| chunk).collect();
        let is_covered = match &self.chunks {
            Some(chunks) => chunks.iter().all(|chunk| with_a_sum.contains(chunk)),
            None => published::counts(self.size).total.is_some(),
        };
        is_covered && self.puzzle.is_none() && self.shard.is_none() && self.units.is_none()
    }

    /// The plan for all units of the same board.
    pub(crate) fn whole(&self) -> Self {
        Self { shard: None, chunks: None, units: None, ..self.clone() }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.shard.is_none() && self.chunks.is_none() && self.units.is_none()
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let abilities =
            [self.chunks.as_ref().map(|_| Ability::Chunks), self.puzzle.as_ref().map(|_| Ability::Completions)];
        self.method.require(self.n(), &abilities.into_iter().flatten().collect::<Vec<_>>())?;
        if let Some(last) = self.units.iter().flat_map(NumberList::iter).last() {
            let (whole, count) = (self.whole(), Units::of_board(self).count);
            if last >= count {
                return Err(Error::input(format!("{whole} has no unit {last}: it has {count} units, numbered from 0")));
            }
        }
        self.chunks.iter().flat_map(NumberList::iter).last().map_or(Ok(()), |last| check_chunk(self.size, last))
    }
}

pub fn check_chunk(size: Size, chunk: u32) -> Result<()> {
    let most = (1 << size.get().min(CHUNK_BITS)) - 1;
    if chunk > most {
        return Err(Error::input(format!("N = {size} has no chunk {chunk}: its chunks run from 0 to {most}")));
    }
    Ok(())
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "N = {} by {}", self.size, self.method)?;
        if let Some(puzzle) = &self.puzzle {
            // The checksum tells two boards apart in a message, where their grids would be too long.
            let (placed, blocked, checksum) =
                (puzzle.placed().len(), puzzle.blocked().count(), crc32fast::hash(puzzle.to_string().as_bytes()));
            write!(f, ", board {checksum:08x} ({placed} placed, {blocked} blocked)")?;
        }
        self.shard.iter().try_for_each(|shard| write!(f, ", shard {shard}"))?;
        self.chunks.iter().try_for_each(|chunks| write!(f, ", chunks {chunks}"))?;
        self.units.iter().try_for_each(|units| write!(f, ", units {units}"))
    }
}
