//! What all the devices of a run are to work on, and how. `listener.rs` runs them.

use super::{Cancel, Target};
use crate::plan::{Plan, Units};
use crate::seam::Settings;

/// Who runs the devices.
#[derive(Clone, Copy)]
pub enum Staffing {
    /// The run blocks. If no thread can be had, it goes on as with [`Staffing::CallersThread`].
    ThreadForEachDevice,
    /// Only the first device works, and the run awaits it.
    CallersThread,
}

#[derive(Clone, Copy)]
pub struct Scheduler<'a> {
    pub plan: &'a Plan,
    pub units: &'a Units,
    pub targets: &'a [Target],
    pub settings: &'a Settings,
    pub cancel: &'a Cancel,
    pub staffing: Staffing,
}
