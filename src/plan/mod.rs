//! Which work a run is to do. A checkpoint stores its plan, and resumes no other.

mod ledger;
mod units;

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use crate::board::Size;
use crate::error::{Ability, Error, Result};
use crate::methods::MethodKind;
pub use ledger::{Entry, Ledger, Summary};
pub use units::Units;

/// Part `index` of `count`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    const MAX_COUNT: u32 = 1_000_000;

    pub fn count(self) -> u32 {
        self.count
    }

    /// Each block of `count` units gives one to every shard. The blocks are turned by a hash, so that
    /// no period in the units' costs favours one shard. This is part of the checkpoint format.
    fn turn(count: u32, block: u32) -> u32 {
        let mixed = u64::from(block).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mixed = (mixed ^ mixed >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed >> 32) as u32 % count
    }

    /// The one of `count` shards that holds a unit.
    pub fn holding(unit: u32, count: u32) -> Self {
        Self { index: 1 + (unit % count + count - Self::turn(count, unit / count)) % count, count }
    }

    pub fn index(self) -> u32 {
        self.index
    }

    /// Its units among the first `total`, in order.
    pub fn units(self, total: u32) -> impl Iterator<Item = u32> {
        let Self { index, count } = self;
        let unit_in = move |block| block * count + (index - 1 + Self::turn(count, block)) % count;
        (0..total.div_ceil(count)).map(unit_in).filter(move |&unit| unit < total)
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 1, count: 1 }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(i, k)| Some((i.trim().parse().ok()?, k.trim().parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) && count <= Self::MAX_COUNT => {
                Ok(Self { index, count })
            }
            _ => Err(Error::Input(format!(
                "'{text}' is not a shard: write I/K with I from 1 to K and K at most {}, such as 3/8",
                Self::MAX_COUNT
            ))),
        }
    }
}

/// Color-split chunk numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChunkList(BTreeSet<u32>);

impl ChunkList {
    /// A chunk is the top 12 bits of a set of rows.
    const BITS: u32 = 12;

    pub fn contains(&self, chunk: u32) -> bool {
        self.0.contains(&chunk)
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.0.iter().copied()
    }
}

/// Writes ascending numbers with their runs as ranges: `7,100..120`.
pub fn ranges(numbers: &[u32]) -> String {
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}..{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(",")
}

/// Reads `7`, or an inclusive range as `5..17`, `5..=17` or `5-17`.
pub fn parse_range(text: &str) -> Option<(u32, u32)> {
    let ends = ["..=", "..", "-"].iter().find_map(|separator| text.split_once(separator));
    let (first, last) = ends.unwrap_or((text, text));
    Some((first.trim().parse().ok()?, last.trim().parse().ok()?))
}

impl fmt::Display for ChunkList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&ranges(&self.iter().collect::<Vec<_>>()))
    }
}

impl FromStr for ChunkList {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut chunks = BTreeSet::new();
        for part in text.split(',') {
            match parse_range(part) {
                Some((first, last)) if first <= last && last >> Self::BITS == 0 => chunks.extend(first..=last),
                _ => {
                    let expected = "a chunk from 0 to 4095 or a rising range of them, such as 7,100..120";
                    return Err(Error::Input(format!("'{part}' is not {expected}")));
                }
            }
        }
        Ok(Self(chunks))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    pub size: Size,
    pub method: MethodKind,
    pub shard: Option<Shard>,
    pub chunks: Option<ChunkList>,
}

impl Plan {
    pub fn whole(size: Size, method: MethodKind) -> Self {
        Self { size, method, shard: None, chunks: None }
    }

    pub fn is_whole(&self) -> bool {
        self.shard.is_none() && self.chunks.is_none()
    }

    pub fn validate(&self) -> Result<()> {
        self.method.require(self.size.get(), self.chunks.as_ref().map(|_| Ability::Chunks).as_slice())?;
        let Some(last) = self.chunks.as_ref().and_then(|chunks| chunks.iter().last()) else { return Ok(()) };
        let most = (1 << self.size.get().min(ChunkList::BITS)) - 1;
        if last > most {
            Err(Error::Input(format!("N = {} has no chunk {last}: its chunks run from 0 to {most}", self.size)))
        } else {
            Ok(())
        }
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "N = {} by {}", self.size, self.method)?;
        self.shard.iter().try_for_each(|shard| write!(f, ", shard {shard}"))?;
        self.chunks.iter().try_for_each(|chunks| write!(f, ", chunks {chunks}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_share_out_every_unit_once() {
        for (total, count) in [(1, 1), (5, 8), (1000, 7), (1001, 1000)] {
            let shards = || (1..=count).map(|index| Shard { index, count });
            let mut units: Vec<_> = shards().flat_map(|shard| shard.units(total)).collect();
            units.sort_unstable();
            assert_eq!(units, (0..total).collect::<Vec<_>>());
            assert!(shards().all(|shard| shard.units(total).all(|unit| Shard::holding(unit, count) == shard)));
        }
    }

    #[test]
    fn the_shards_of_stored_checkpoints_stay_as_they_are() {
        assert_eq!("3/8".parse::<Shard>().unwrap().units(48).collect::<Vec<_>>(), [2, 10, 21, 31, 33, 42]);
    }

    #[test]
    fn chunk_lists_are_sets() {
        assert_eq!("9, 7,100-102,101..=103,8".parse::<ChunkList>().unwrap().to_string(), "7..9,100..103");
        for text in ["", "4096", "5..3", "1,,2", "x"] {
            assert!(text.parse::<ChunkList>().is_err(), "{text}");
        }
    }
}
