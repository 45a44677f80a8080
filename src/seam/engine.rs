//! How work gets to a device, and how its results come back.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::pin::Pin;

use crate::error::Result;

/// A method on a device.
pub trait Engine<P> {
    /// Works until the feed is dry and every job taken is finished, or within a fraction of a
    /// second of [`Feed::stopped`]. It may be called again with another feed, and keeps its caches.
    ///
    /// A GPU engine awaits its device. A CPU engine has nothing to wait for, and is ready when first polled.
    fn run<'a>(&'a mut self, feed: &'a dyn Feed<P>) -> Running<'a>;

    /// The tuning values in use, by the names of their settings, for reports.
    fn tuning(&self) -> Tuning;

    /// What it takes to work on a piece, for estimates. It does none of the work.
    fn needs(&mut self, _piece: &P) -> Needs {
        Needs::default()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    /// The most bytes of its budget that it would use at once. `None` if it does not know.
    pub memory: Option<u64>,
    /// If it gives each piece to one thread alone, how many threads it has.
    pub one_thread_of: Option<usize>,
}

pub type Running<'a> = Pin<Box<dyn Future<Output = Result<()>> + 'a>>;
pub type BoxedEngine<'m, P> = Box<dyn Engine<P> + 'm>;
pub type Tuning = BTreeMap<String, String>;

pub fn tuning(values: &[(&str, &dyn Display)]) -> Tuning {
    values.iter().map(|(setting, value)| (setting.to_string(), value.to_string())).collect()
}

/// A feed's name for a job that it handed out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JobId(pub u64);

#[derive(Clone, Debug)]
pub struct Job<P> {
    pub id: JobId,
    pub piece: P,
}

/// What an engine did on the way, which no count depends on.
pub enum Statistic {
    /// A job came to this many work items.
    Items(JobId, u64),
    Steps(u64),
    /// A GPU left a dispatch unfinished, so the open jobs start again.
    Retry,
}

/// Where an engine gets its work and leaves its results. Any of its threads may call it.
pub trait Feed<P>: Sync {
    /// The next job, without blocking. `None` means that the feed is dry.
    fn next(&self) -> Option<Job<P>>;

    /// Says how much of an open job is done, from 0 to 1. Due several times a second on long jobs.
    fn advance(&self, _job_id: JobId, _done: f64) {}

    /// Reports a job that provably ran to its end, once.
    fn finish(&self, job_id: JobId, subtotal: u128);

    fn record(&self, _statistic: Statistic) {}

    /// Whether to drop the open jobs and return. Cheap enough to ask every millisecond.
    fn stopped(&self) -> bool;
}
