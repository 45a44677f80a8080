//! Who computed a unit.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::tasks::Target;

/// One version of the program on one device of one host.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Worker {
    pub host: String,
    pub device: String,
    /// The adapter's index, which tells twin cards apart.
    pub index: Option<usize>,
    pub backend: String,
    pub driver: String,
    pub version: String,
}

impl Worker {
    pub fn here(target: &Target) -> Self {
        let info = target.info();
        Self {
            host: sysinfo::System::host_name().unwrap_or_default(),
            device: info.name,
            index: info.index,
            backend: info.backend,
            driver: info.driver,
            version: crate::VERSION.into(),
        }
    }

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
