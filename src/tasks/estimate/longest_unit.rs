//! What the planner of a campaign needs to know of a board's longest unit.

use crate::error::{Error, Refusal, Result};
use crate::plan::Units;
use crate::seam::Settings;
use crate::tasks::Target;

/// More than any board could use.
const AMPLE_MEMORY: u64 = 1 << 44;

#[derive(Default)]
pub struct LongestUnit {
    /// Its wall time over that of the whole count.
    pub share: f64,
    pub memory: u64,
    pub least_memory: u64,
}

/// It goes by the method's model of costs, and computes nothing.
pub async fn examine(units: &Units, target: &Target, settings: &Settings) -> Result<LongestUnit> {
    let (method, shares) = (&units.method, units.shares());
    let Some((unit, share)) = (0..).zip(shares).max_by(|(_, one), (_, other)| one.total_cmp(other)) else {
        return Ok(LongestUnit::default());
    };
    let with_memory = |memory| Settings { memory, ..settings.clone() };
    let needs = target.engine(method, &with_memory(AMPLE_MEMORY)).await?.needs(&method.unit(unit));
    let least_memory = match target.engine(method, &with_memory(0)).await {
        Err(Error::Input(Refusal::Memory { needed, .. })) => needed,
        opened => opened.map(|_| 0)?,
    };
    let share = share * needs.one_thread_of.unwrap_or(1) as f64;
    Ok(LongestUnit { share: share.min(1.0), memory: needs.memory.unwrap_or(0).max(least_memory), least_memory })
}
