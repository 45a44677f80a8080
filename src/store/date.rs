//! When something happened.

use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A time in UTC, to the millisecond. It is written as `2026-03-01T12:00:00.000Z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
#[display("{}", humantime::format_rfc3339_millis(UNIX_EPOCH + self.since_1970()))]
pub struct Date {
    milliseconds: u64,
}

impl Date {
    /// The end of the year 9999, which is the last that can be written.
    const LAST: u64 = 253_402_300_799_999;

    pub(crate) fn now() -> Self {
        Self::after_1970(web_time::SystemTime::now().duration_since(web_time::UNIX_EPOCH).unwrap_or_default())
    }

    pub(crate) fn after_1970(time: Duration) -> Self {
        Self { milliseconds: time.as_millis().min(Self::LAST.into()) as u64 }
    }

    /// The time since the start of 1970.
    pub fn since_1970(self) -> Duration {
        Duration::from_millis(self.milliseconds)
    }

    pub(crate) fn next(self) -> Self {
        Self::after_1970(self.since_1970() + Duration::from_millis(1))
    }
}

impl Serialize for Date {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Date {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let time = humantime::parse_rfc3339(&String::deserialize(deserializer)?).map_err(de::Error::custom)?;
        time.duration_since(UNIX_EPOCH).map(Self::after_1970).map_err(de::Error::custom)
    }
}
