//! One count: resumes its checkpoint, schedules what is missing, and adds up what comes back.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use fastrand::Rng;

use super::books::Books;
use super::progress::Meter;
use super::run::Role;
use super::scheduler::{Scheduler, Staffing};
use super::settle::{PATIENCE, settle};
use super::{Cancel, Device, Event, Progress, Target, repeats};
use crate::board::published::Published;
use crate::board::{Puzzle, Size, Square};
use crate::error::{Ability, Error, Result};
use crate::gpu::Backend;
use crate::methods::MethodKind;
use crate::plan::{Effort, NumberList, Plan, Shard, Summary, Units};
use crate::seam::Settings;
use crate::store::fact::UnitResult;
use crate::store::{Checkpoint, Header, Id, Journal, Note, Standing, Writer};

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
    units: Option<NumberList>,
    placed: Vec<Square>,
    puzzle: Option<Puzzle>,
    pub(super) checkpoint: Option<PathBuf>,
    devices: Vec<Device>,
    backend: Option<Backend>,
    /// In place of `devices` and `backend`, unless it is empty.
    targets: Vec<Target>,
    pub(super) settings: Settings,
    pub(super) cancel: Cancel,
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
        let (abilities, shard, chunks, units, placed, checkpoint, backend, targets, settings, cancel) =
            Default::default();
        let (puzzle, method, devices) = (None, None, vec![Device::Auto]);
        Self {
            n,
            method,
            abilities,
            shard,
            chunks,
            units,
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

    /// Computes only these of the [units](Plan::units). Its checkpoint is one of the whole board, which can be merged,
    /// or finished by any other run.
    pub fn units(self, units: NumberList) -> Self {
        Self { units: Some(units), ..self }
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

    /// Counts a whole board, and returns when it is done.
    pub fn count(&self) -> Result<Count> {
        self.count_with_progress(|_| {})
    }

    /// The same, and calls `on_progress` on this thread about ten times a second.
    pub fn count_with_progress(&self, mut on_progress: impl FnMut(Progress)) -> Result<Count> {
        if self.shard.is_some() || self.chunks.is_some() || self.units.is_some() {
            return Err(Error::input("a shard or a list of chunks or units has no total: use Counter::run"));
        }
        let summary = self.run(|event| {
            if let Event::Progress(progress) = event {
                on_progress(progress);
            }
        })?;
        let total = summary.total.ok_or_else(|| Error::device("the count ended with work left unfinished"))?;
        let matches_published = summary.published == Published::Match;
        Ok(Count { total, unique: summary.unique, matches_published, elapsed: summary.elapsed })
    }

    /// What it would compute. It refuses a count that makes no sense, and opens no device.
    pub fn plan(&self) -> Result<Plan> {
        let size = Size::new(self.n)?;
        let puzzle = self.puzzle.clone().map_or_else(|| Puzzle::new(self.n), Ok)?.place(self.placed.iter().copied())?;
        if puzzle.size != size {
            return Err(Error::input(format!("the puzzle is {0} x {0}, and N is {size}", puzzle.size)));
        }
        let puzzle = Some(puzzle).filter(|puzzle| !puzzle.is_empty());
        let mut abilities = self.abilities.clone();
        abilities.extend(self.chunks.as_ref().map(|_| Ability::Chunks));
        abilities.extend(puzzle.as_ref().map(|_| Ability::Completions));
        let method = match (self.method, &self.checkpoint) {
            (Some(method), _) => method,
            (None, Some(path)) if path.exists() => Checkpoint::read(path)?.plan().method,
            (None, _) => MethodKind::fastest_with(self.n, &abilities),
        };
        method.require(self.n, &abilities)?;
        let plan =
            Plan { size, method, shard: self.shard, chunks: self.chunks.clone(), units: self.units.clone(), puzzle };
        plan.validate()?;
        Ok(plan)
    }

    /// Counts the board or its part, and calls `observe` on this thread.
    ///
    /// It first settles the disputes that are open in its checkpoint. Where no published figure can check its result,
    /// it computes one unit in forty twice. A result that is known to be wrong is an error.
    pub fn run(&self, observe: impl FnMut(Event)) -> Result<Summary> {
        self.run_unchecked(observe).and_then(Summary::checked)
    }

    /// The same, but it also returns a result that a published figure contradicts, to show what is wrong with it.
    pub fn run_unchecked(&self, mut observe: impl FnMut(Event)) -> Result<Summary> {
        let plan = &self.plan()?;
        pollster::block_on(self.run_on(Staffing::ThreadForEachDevice, plan, &self.find_targets()?, &mut observe))
    }

    pub(super) fn find_targets(&self) -> Result<Vec<Target>> {
        if self.targets.is_empty() { Target::find(&self.devices, self.backend) } else { Ok(self.targets.clone()) }
    }

    /// [`Counter::run`] on one target, in place of the chosen devices, for a caller that must not block. It awaits a GPU,
    /// and on the CPU gives way between units.
    pub async fn run_async(&self, target: &Target, mut observe: impl FnMut(Event)) -> Result<Summary> {
        self.run_on(Staffing::CallersThread, &self.plan()?, std::slice::from_ref(target), &mut observe).await?.checked()
    }

    async fn run_on(
        &self,
        staffing: Staffing,
        plan: &Plan,
        targets: &[Target],
        observe: &mut dyn FnMut(Event),
    ) -> Result<Summary> {
        let (settings, units) = (&self.settings.fitted(plan.size, targets.len())?, &*Units::of_board(plan));
        let scheduler = Scheduler { plan, units, targets, settings, cancel: &self.cancel, staffing };
        let (mut writer, journal) = self.resume(plan, units, observe)?;
        let books = &mut Books { journal, shelf: &mut writer, observe };
        settle(scheduler, targets, PATIENCE, books).await?;

        let mut standing = books.journal.standing();
        let (todo, spent_before) = (standing.missing(units.wanted(plan)), books.journal.facts().elapsed());
        let (mut effort, mut elapsed) = (Effort::default(), spent_before);
        // A file with nothing left to do stays as it is, however often it is opened.
        if !todo.is_empty() {
            self.note_suspects(books, &standing);
            let meter = &mut Meter::new(units, units.wanted(plan), &todo, spent_before);
            let to_repeat = if plan.is_checked_by_published() {
                BTreeSet::new()
            } else {
                repeats::draw(units, &todo, &mut Rng::new())
            };
            let worked = scheduler.run(&todo, to_repeat, meter, books, &mut Counting::default()).await;
            elapsed = meter.elapsed();
            effort = books.save_after(worked)?;
            standing = books.journal.standing();
        }
        let mut summary = books.add_up(&standing, plan, units)?;
        (summary.elapsed, summary.effort) = (elapsed, units.method.counts_steps().then_some(effort));
        Ok(summary)
    }

    /// Opens its checkpoint, if it has one.
    pub(super) fn resume(
        &self,
        plan: &Plan,
        units: &Units,
        observe: &mut dyn FnMut(Event),
    ) -> Result<(Option<Writer>, Journal)> {
        let Some(path) = &self.checkpoint else { return Ok(Default::default()) };
        let (mut writer, journal) =
            Writer::resume_or_create(path, &Header { plan: plan.stored(), unit_count: units.count })?;
        writer.notes.drain(..).for_each(|note| observe(Event::Note(note)));
        Ok((Some(writer), journal))
    }

    pub(super) fn note_suspects(&self, books: &mut Books, standing: &Standing) {
        if let (Some(path), count @ 1..) = (&self.checkpoint, standing.suspects.len()) {
            books.note(Note::Suspect(path.clone(), count));
        }
    }
}

/// The role of a count's run, which stops at the first dispute.
#[derive(Default)]
struct Counting {
    authors: Vec<Id>,
}

impl Role for Counting {
    fn begin(&mut self, books: &mut Books, authors: &[Id]) {
        self.authors = authors.to_vec();
        let (facts, findings) = (books.journal.facts(), &books.journal.trust().findings);
        let wrong = || findings.iter().filter_map(|finding| finding.worker.as_ref());
        let workers = authors.iter().map(|id| facts.authors[id].worker.clone());
        let once_wrong: Vec<_> = workers.filter(|worker| wrong().any(|wrong| wrong.is_same_device(worker))).collect();
        once_wrong.into_iter().for_each(|worker| books.note(Note::WasWrong(Box::new(worker))));
    }

    fn enter(&mut self, books: &mut Books, result: UnitResult) -> Result<()> {
        if !books.journal.add_result(result) {
            return Ok(());
        }
        books.save_doubts();
        Err(books.conflict(&books.journal.standing()))
    }

    fn check(&mut self, books: &Books, _elapsed: Duration) -> Result<()> {
        if self.authors.iter().all(|&author| books.journal.trust().trusts(author)) {
            return Ok(());
        }
        Err(Error::miscount("this run is distrusted in the file that replaced its checkpoint"))
    }

    fn is_timed(&self) -> bool {
        true
    }
}
