//! Equal parts of a board that need no coordinator.

use std::str::FromStr;

use crate::error::{Error, Result};

/// Part `index` of `count`, counted from 1. It is written as `3/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, derive_more::Display)]
#[display("{index}/{count}")]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    const MAX_COUNT: u32 = 1_000_000;

    /// Part `index` of `count`, for `count` up to a million.
    pub fn new(index: u32, count: u32) -> Result<Self> {
        if (1..=count).contains(&index) && count <= Self::MAX_COUNT {
            return Ok(Self { index, count });
        }
        Err(Self::refusal(&format!("{index}/{count}")))
    }

    fn refusal(text: &str) -> Error {
        let most = Self::MAX_COUNT;
        Error::input(format!("'{text}' is not a shard: write I/K with I from 1 to K and K at most {most}, such as 3/8"))
    }

    /// How many parts there are.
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
    pub(crate) fn holding(unit: u32, count: u32) -> Self {
        Self { index: 1 + (unit % count + count - Self::turn(count, unit / count)) % count, count }
    }

    /// Which of them it is.
    pub fn index(self) -> u32 {
        self.index
    }

    /// Its units among the first `total`, in order.
    pub(crate) fn units(self, total: u32) -> impl Iterator<Item = u32> {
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

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(i, k)| Some((i.trim().parse().ok()?, k.trim().parse().ok()?)));
        numbers.map_or_else(|| Err(Self::refusal(text)), |(index, count)| Self::new(index, count))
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
}
