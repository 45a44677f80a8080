//! One count: resumes its checkpoint, schedules what is missing, and adds up what comes back.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use super::books::Books;
use super::progress::Meter;
use super::scheduler::{Scheduler, Staffing};
use super::{Cancel, Device, Event, Progress, Target};
use crate::board::published::Published;
use crate::board::{Puzzle, Size, Square};
use crate::error::{Ability, Error, Result};
use crate::gpu::Backend;
use crate::methods::{Engines, MethodKind, with_method};
use crate::plan::{NumberList, Plan, Shard, Summary, Units};
use crate::seam::settings::Settings;
use crate::store::Checkpoint;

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
    /// `None` stands for the fastest.
    method: Option<MethodKind>,
    abilities: Vec<Ability>,
    shard: Option<Shard>,
    chunks: Option<NumberList>,
    placed: Vec<Square>,
    puzzle: Option<Puzzle>,
    checkpoint: Option<PathBuf>,
    devices: Vec<Device>,
    backend: Option<Backend>,
    /// In place of `devices` and `backend`, unless it is empty.
    targets: Vec<Target>,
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
    /// A count of the N x N board, for N from 1 to 32: by the [fastest](Counter::fastest) method, on the best device.
    pub fn new(n: u32) -> Self {
        let (abilities, shard, chunks, placed, checkpoint, backend, targets, settings, cancel) = Default::default();
        let (puzzle, method, devices) = (None, None, vec![Device::Auto]);
        Self {
            n,
            method,
            abilities,
            shard,
            chunks,
            placed,
            puzzle,
            checkpoint,
            devices,
            backend,
            targets,
            settings,
            cancel,
        }
    }

    /// Chooses the counting method.
    pub fn method(self, method: MethodKind) -> Self {
        Self { method: Some(method), ..self }
    }

    /// Chooses the fastest method that can do this count, or that of the checkpoint if it exists. It is the default.
    pub fn fastest(self) -> Self {
        Self { method: None, ..self }
    }

    /// Insists on a method with this ability, such as [`Ability::Chunks`] to get a whole board's chunk sums.
    pub fn needing(mut self, ability: Ability) -> Self {
        self.abilities.push(ability);
        self
    }

    /// Computes only one part of the board. [`Merged`](crate::Merged) combines the checkpoints of the parts.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Computes only these chunks.
    pub fn chunks(self, chunks: NumberList) -> Self {
        Self { chunks: Some(chunks), ..self }
    }

    /// Saves progress in this file, and resumes from it.
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(path.into()), ..self }
    }

    /// Chooses the devices, which then share the work.
    pub fn devices(self, devices: impl IntoIterator<Item = Device>) -> Self {
        Self { devices: devices.into_iter().collect(), targets: Vec::new(), ..self }
    }

    /// The same for devices that [`Target::find`] has found already.
    pub fn targets(self, targets: impl IntoIterator<Item = Target>) -> Self {
        Self { targets: targets.into_iter().collect(), devices: Vec::new(), ..self }
    }

    /// Replaces all settings, [`Counter::threads`] and [`Counter::memory`] among them.
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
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

    /// Sets the bytes of host memory that a bulk method may use for each device.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.settings.memory = bytes;
        self
    }

    /// Counts only the solutions with a queen on each of these squares. It needs carry chain.
    pub fn place(self, squares: impl IntoIterator<Item = Square>) -> Self {
        Self { placed: squares.into_iter().collect(), ..self }
    }

    /// Counts only the solutions of this puzzle, to which [`Counter::place`] adds. It needs carry chain.
    pub fn puzzle(self, puzzle: Puzzle) -> Self {
        Self { puzzle: Some(puzzle), ..self }
    }

    /// Lets `cancel` stop the count.
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// Counts a whole board, and returns when it is done. Its errors are [plain](Error::into_plain).
    pub fn count(&self) -> Result<Count> {
        self.count_with_progress(|_| {})
    }

    /// The same, and calls `on_progress` on this thread about ten times a second.
    pub fn count_with_progress(&self, mut on_progress: impl FnMut(Progress)) -> Result<Count> {
        if self.shard.is_some() || self.chunks.is_some() {
            return Err(Error::Input("a shard or a list of chunks has no total: use Counter::run".into()));
        }
        let counted = self.run(|event| {
            if let Event::Progress(progress) = event {
                on_progress(progress);
            }
        });
        let summary =
            counted.and_then(|summary| summary.check_published().map(|()| summary)).map_err(Error::into_plain)?;
        let total = summary.total.ok_or_else(|| Error::Device("the count ended with work left unfinished".into()))?;
        let matches_published = summary.published == Published::Match;
        Ok(Count { total, unique: summary.unique, matches_published, elapsed: summary.elapsed })
    }

    /// What it would compute. It refuses a count that makes no sense, and opens no device.
    pub fn plan(&self) -> Result<Plan> {
        let size = Size::new(self.n)?;
        let puzzle = self.puzzle.clone().map_or_else(|| Puzzle::new(self.n), Ok)?.place(self.placed.iter().copied())?;
        if puzzle.size != size {
            return Err(Error::Input(format!("the puzzle is {0} x {0}, and N is {size}", puzzle.size)));
        }
        let puzzle = Some(puzzle).filter(|puzzle| !puzzle.is_empty());
        let mut abilities = self.abilities.clone();
        abilities.extend(self.chunks.as_ref().map(|_| Ability::Chunks));
        abilities.extend(puzzle.as_ref().map(|_| Ability::Completions));
        let method = match (self.method, &self.checkpoint) {
            (Some(method), _) => method,
            (None, Some(path)) if path.exists() => Checkpoint::read_plan(path)?.method,
            (None, _) => MethodKind::fastest_with(self.n, &abilities),
        };
        method.require(self.n, &abilities)?;
        let plan = Plan { size, method, shard: self.shard, chunks: self.chunks.clone(), puzzle };
        plan.validate()?;
        Ok(plan)
    }

    /// Counts the board or its part, and calls `observe` on this thread. A result that contradicts a
    /// published one is returned too, so follow it with [`Summary::check_published`].
    pub fn run(&self, mut observe: impl FnMut(Event)) -> Result<Summary> {
        let plan = &self.plan()?;
        let targets =
            &if self.targets.is_empty() { Target::find(&self.devices, self.backend)? } else { self.targets.clone() };
        pollster::block_on(self.run_on(Staffing::ThreadForEachDevice, plan, targets, &mut observe))
    }

    /// The same on one target, in place of the chosen devices, for a caller that must not block. It awaits a GPU,
    /// and on the CPU gives way between units.
    pub async fn run_async(&self, target: &Target, mut observe: impl FnMut(Event)) -> Result<Summary> {
        self.run_on(Staffing::CallersThread, &self.plan()?, std::slice::from_ref(target), &mut observe).await
    }

    async fn run_on(
        &self,
        staffing: Staffing,
        plan: &Plan,
        targets: &[Target],
        observe: &mut dyn FnMut(Event),
    ) -> Result<Summary> {
        let this = self.clone().settings(self.settings.fitted(plan.size, targets.len())?);
        with_method!(plan.method, M => this.run_with(staffing, &plan.build::<M>(), plan, targets, observe).await)
    }

    async fn run_with<M: Engines>(
        &self,
        staffing: Staffing,
        method: &M,
        plan: &Plan,
        targets: &[Target],
        observe: &mut dyn FnMut(Event),
    ) -> Result<Summary> {
        let Self { checkpoint, settings, cancel, .. } = self;
        let units = &Units::of(method, plan);
        let mut books = Books::open(plan, units, checkpoint.as_deref(), targets, observe)?;
        let todo = books.ledger.missing(plan, units);
        let mut meter = Meter::new(units, units.wanted(plan), &todo, books.spent_before);

        let scheduler = Scheduler { method, plan, units, targets, settings, cancel };
        let worked = scheduler.run(staffing, &todo, &mut meter, &mut books).await;
        // A file with nothing left to do keeps its time, however often it is opened.
        let elapsed = if todo.is_empty() && checkpoint.is_some() { books.spent_before } else { meter.elapsed() };
        let effort = match (worked, books.write(elapsed, true)) {
            (Err(error), _) if error.is_miscount() => return Err(error),
            (worked, saved) => saved.and(worked)?,
        };
        let mut summary = books.summary(plan, elapsed)?;
        summary.effort = M::COUNTS_STEPS.then_some(effort);
        Ok(summary)
    }
}
