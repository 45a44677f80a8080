//! Who computed a unit.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One version of the program on one device of one host.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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
    /// `None` is a worker whose description is damaged.
    pub(crate) fn name_of(worker: Option<&Self>) -> String {
        worker.map_or("an unknown device".into(), Self::to_string)
    }

    /// Whether it is the same piece of hardware, whatever the driver and the program's version.
    pub fn is_same_device(&self, other: &Self) -> bool {
        (&self.host, &self.device, self.index) == (&other.host, &other.device, other.index)
    }

    /// All that it goes by: its host, its device, its driver, and itself in more and more detail.
    pub fn names(&self) -> [String; 6] {
        let [host, device, driver, version] =
            [&self.host, &self.device, &self.driver, &self.version].map(|name| plain(name));
        let (with_driver, in_full) = (format!("{self}, {driver}"), format!("{self}, {driver}, nqueens {version}"));
        [host, device, driver, self.to_string(), with_driver, in_full]
    }

    /// Whether `name` is the whole of one of its [names](Worker::names), in any letter case.
    pub fn is_named(&self, name: &str) -> bool {
        let name = plain(name).trim().to_lowercase();
        !name.is_empty() && self.names().iter().any(|own| own.trim().to_lowercase() == name)
    }
}

impl fmt::Display for Worker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&plain(&self.device))?;
        self.index.iter().try_for_each(|index| write!(f, " #{index}"))?;
        write!(f, " on {}", plain(&self.host))
    }
}

/// Names come from drivers and from other people's files, and must not steer a terminal or start a line.
fn plain(name: &str) -> String {
    name.replace(char::is_control, " ")
}
