//! Which run computed a result, which is what tells a second computation from a copy.

use std::hash::{BuildHasher, RandomState};
use std::num::ParseIntError;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::date::Date;
use crate::plan::Worker;

/// A checksum of this program's source, and then its platform.
pub const BUILD: &str = env!("NQUEENS_BUILD");

/// A name that is the same in every file, so that joining files renames nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
#[display("{_0:016x}")]
pub struct Id(u64);

impl Id {
    pub fn fresh() -> Self {
        // A generator seeded from the clock could repeat itself on machines that start together.
        Self(RandomState::new().hash_one(fastrand::u64(..)))
    }

    /// FNV-1a. Converted files store what it returns, so it can never change.
    pub fn derived_from(bytes: &[u8]) -> Self {
        let mix = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        Self(bytes.iter().fold(0xcbf2_9ce4_8422_2325, mix))
    }

    pub fn number(self) -> u64 {
        self.0
    }
}

impl FromStr for Id {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        u64::from_str_radix(text, 16).map(Self)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

/// A worker during one run: a count, an audit or a ruling.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Author {
    /// Format 1 has none, and its reader derives one.
    #[serde(default)]
    pub id: Id,
    #[serde(flatten)]
    pub worker: Worker,
    /// The same for all workers of one run. The oldest files of format 1 have none.
    pub run: Option<String>,
    /// Format 1 has none.
    pub build: Option<String>,
    /// Format 1 has none, which comes before every date.
    pub began: Option<Date>,
    /// All that format 1 keeps of an audit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub audit: Option<AuditScore>,
}

/// How an audit went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AuditScore {
    /// The units that it computed again.
    pub checked: usize,
    /// Those that came out differently.
    pub disputed: usize,
}

impl Author {
    /// A worker that begins its part in a run.
    pub fn new(worker: Worker, run: Id, build: &str, began: Date) -> Self {
        let (run, build, began) = (Some(run.to_string()), Some(build.to_owned()), Some(began));
        Self { id: Id::fresh(), worker, run, build, began, audit: None }
    }

    /// The authors of a new run.
    #[cfg(test)]
    pub fn of_a_run(workers: impl IntoIterator<Item = Worker>, began: Date) -> Vec<Self> {
        let run = Id::fresh();
        workers.into_iter().map(|worker| Self::new(worker, run, BUILD, began)).collect()
    }

    /// Whether it is certain that the two worked in different runs.
    pub fn worked_apart_from(&self, other: &Self) -> bool {
        match (&self.run, &other.run) {
            (Some(one), Some(another)) => one != another,
            // The first release drops the name of the run when it merges, so this may be a copy.
            _ => self.worker != other.worker,
        }
    }
}
