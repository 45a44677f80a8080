//! The library's way to count.

use std::num::NonZeroUsize;
use std::time::Duration;

use crate::board::published::Published;
use crate::board::{Size, Square};
use crate::error::{Error, Result};
use crate::gpu::Backend;
use crate::seam::settings::Settings;
use crate::tasks::{Cancel, Device, Event, MethodKind, Plan, Progress, Run, Selection};

/// Describes a count, and runs it.
///
/// ```
/// use nqueens::{Counter, Device, Method};
///
/// let count = Counter::new(10).method(Method::ColorSplit).devices([Device::Cpu]).count()?;
/// assert_eq!((count.total, count.unique), (724, Some(92)));
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Counter {
    n: u32,
    method: MethodKind,
    devices: Vec<Device>,
    backend: Option<Backend>,
    placed: Vec<Square>,
    settings: Settings,
    cancel: Cancel,
}

/// The result of a count.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// All solutions, or all completions of the placed queens.
    pub total: u128,
    /// Solutions that differ under turns and reflections. `None` with placed queens.
    pub unique: Option<u128>,
    /// Whether a published count confirms it. One that contradicts it is an [`Error::Miscount`].
    pub matches_published: bool,
    /// Wall time.
    pub elapsed: Duration,
}

impl Counter {
    /// A count of the N x N board, for N from 1 to 32: by carry chain, on the best device.
    pub fn new(n: u32) -> Self {
        let (method, settings, cancel) = Default::default();
        Self { n, method, devices: vec![Device::Auto], backend: None, placed: Vec::new(), settings, cancel }
    }

    /// Chooses the counting method.
    pub fn method(self, method: MethodKind) -> Self {
        Self { method, ..self }
    }

    /// Chooses the devices, which then share the work.
    pub fn devices(self, devices: impl IntoIterator<Item = Device>) -> Self {
        Self { devices: devices.into_iter().collect(), ..self }
    }

    /// Takes adapters from this graphics API, in place of `WGPU_BACKEND` or the best one present.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    /// Limits the CPU threads, which are one for each core by default.
    pub fn threads(mut self, threads: NonZeroUsize) -> Self {
        self.settings.threads = threads;
        self
    }

    /// Sets the bytes of host memory that color split may use for each device.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.settings.memory = bytes;
        self
    }

    /// Counts only the solutions with a queen on each of these squares. It needs carry chain.
    pub fn place(self, squares: impl IntoIterator<Item = Square>) -> Self {
        Self { placed: squares.into_iter().collect(), ..self }
    }

    /// Lets `cancel` stop the count.
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// Counts, and returns when it is done.
    pub fn count(&self) -> Result<Count> {
        self.count_with_progress(|_| {})
    }

    /// Counts, and calls `on_progress` on this thread about ten times a second.
    pub fn count_with_progress(&self, on_progress: impl FnMut(Progress)) -> Result<Count> {
        self.count_typed(on_progress).map_err(Error::into_plain)
    }

    fn count_typed(&self, mut on_progress: impl FnMut(Progress)) -> Result<Count> {
        let Self { placed, settings, cancel, .. } = self;
        let plan = &Plan::whole(Size::new(self.n)?, self.method);
        let targets = &Selection::new(&self.devices, self.backend)?.targets;
        let counted = Run { plan, placed, checkpoint: None, targets, settings, cancel }.count(&mut |event| {
            if let Event::Progress(progress) = event {
                on_progress(progress);
            }
        })?;
        let summary = counted.summary;
        summary.check_published()?;
        let total = summary.total.ok_or_else(|| Error::Device("the count ended with work left unfinished".into()))?;
        let matches_published = summary.published == Published::Match;
        Ok(Count { total, unique: summary.unique, matches_published, elapsed: summary.elapsed })
    }
}
