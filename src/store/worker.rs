//! Who computed a unit.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One version of the program on one device of one host.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Worker {
    /// The machine's name.
    pub host: String,
    /// The name of the processor or the adapter, or `reference`.
    pub device: String,
    /// The adapter's index, which tells twin cards apart.
    pub index: Option<usize>,
    /// The graphics API, or `cpu`.
    pub backend: String,
    /// The driver and its version, or `native`.
    pub driver: String,
    /// This program's version.
    pub version: String,
}

impl Worker {
    /// Whether it is the same piece of hardware, whatever the driver and the program's version.
    pub fn is_same_device(&self, other: &Self) -> bool {
        (&self.host, &self.device, self.index) == (&other.host, &other.device, other.index)
    }
}

impl fmt::Display for Worker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.device)?;
        self.index.iter().try_for_each(|index| write!(f, " #{index}"))?;
        write!(f, " on {}", self.host)
    }
}
