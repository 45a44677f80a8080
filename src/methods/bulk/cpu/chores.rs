//! Hands the threads their next chore: a family to build, or a task whose families are ready.
//!
//! All threads work on the oldest stage that has a chore left, so they share its families. A thread that finds none
//! opens the next stage, if the cache has room for it, and otherwise waits for the others.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use super::cache::{Admitted, Cache, Slot};
use super::family::Family;
use super::key::FamilyKey;
use super::stage::{Agenda, Planner, Stage};
use crate::seam::{Feed, JobId};

/// Stages that wait for a slow build may pile up to this many for each thread, while the others look for chores.
const WAITING_STAGES_PER_THREAD: usize = 4;

pub enum Chore<T> {
    Build(Arc<Slot>),
    Solve(T, Arc<OpenStage>),
}

/// What the running tasks of a stage share. Its families stay in the cache for as long as it lives.
pub struct OpenStage {
    pub job: Arc<OpenJob>,
    pub slots: Vec<Arc<Slot>>,
}

pub struct OpenJob {
    id: JobId,
    steps: usize,
    steps_done: AtomicUsize,
    /// How many tasks are unfinished, counting one for the stages still to come, and the sum of the others.
    progress: Mutex<(usize, u128)>,
}

impl OpenJob {
    pub fn advance<P>(&self, feed: &dyn Feed<P>) {
        let done = self.steps_done.fetch_add(1, Ordering::Relaxed) + 1;
        feed.advance(self.id, done as f64 / self.steps as f64);
    }

    pub fn finish_task<P>(&self, subtotal: u128, feed: &dyn Feed<P>) {
        let mut progress = self.progress.lock().unwrap();
        *progress = (progress.0 - 1, progress.1 + subtotal);
        if progress.0 == 0 {
            feed.finish(self.id, progress.1);
        }
    }
}

/// A stage that has chores left to hand out.
struct Waiting<T> {
    stage: Arc<OpenStage>,
    to_build: Vec<Arc<Slot>>,
    /// How many of its first slots are known to be filled.
    filled: usize,
    tasks: VecDeque<T>,
}

impl<T> Waiting<T> {
    fn take(&mut self) -> Option<Chore<T>> {
        if let Some(slot) = self.to_build.pop() {
            return Some(Chore::Build(slot));
        }
        let slots = &self.stage.slots;
        self.filled += slots[self.filled..].iter().take_while(|slot| slot.family.get().is_some()).count();
        let task = if self.filled == slots.len() { self.tasks.pop_front() } else { None };
        task.map(|task| Chore::Solve(task, Arc::clone(&self.stage)))
    }
}

struct State<'a, P: Planner> {
    planner: &'a mut P,
    cache: &'a mut Cache,
    /// The job whose stages are being opened.
    agenda: Option<(Arc<OpenJob>, Agenda<P::Task>)>,
    /// Its next stage, if the cache had no room for it yet.
    refused: Option<(Vec<FamilyKey>, Vec<P::Task>)>,
    waiting: VecDeque<Waiting<P::Task>>,
    /// How many threads are at a chore.
    busy: usize,
    is_dry: bool,
    is_closed: bool,
}

pub struct Chores<'a, P: Planner> {
    feed: &'a dyn Feed<P::Piece>,
    most_waiting: usize,
    state: Mutex<State<'a, P>>,
    changed: Condvar,
}

impl<'a, P: Planner> Chores<'a, P> {
    pub fn new(feed: &'a dyn Feed<P::Piece>, planner: &'a mut P, cache: &'a mut Cache, threads: usize) -> Self {
        let (agenda, refused, waiting) = Default::default();
        let state = State { planner, cache, agenda, refused, waiting, busy: 0, is_dry: false, is_closed: false };
        Self {
            feed,
            most_waiting: WAITING_STAGES_PER_THREAD * threads,
            state: Mutex::new(state),
            changed: Condvar::new(),
        }
    }

    /// `None` once every task is taken, or they are closed.
    pub fn first_chore(&self) -> Option<Chore<P::Task>> {
        self.take(self.state.lock().ok()?)
    }

    /// The same after a chore, with the family if it was to build one.
    pub fn next_chore(&self, built: Option<(Arc<Slot>, Family)>) -> Option<Chore<P::Task>> {
        let mut state = self.state.lock().ok()?;
        state.busy -= 1;
        if let Some((slot, family)) = built {
            state.cache.fill(&slot, family);
        }
        self.take(state)
    }

    /// A thread that leaves, for whatever reason, says so. None may go on waiting for it.
    pub fn close(&self) {
        if let Ok(mut state) = self.state.lock() {
            state.is_closed = true;
        }
        self.changed.notify_all();
    }

    fn take(&self, mut state: MutexGuard<State<'a, P>>) -> Option<Chore<P::Task>> {
        while !state.is_closed && !self.feed.stopped() {
            if let Some(chore) = state.waiting.iter_mut().find_map(Waiting::take) {
                state.waiting.retain(|waiting| !waiting.tasks.is_empty());
                state.busy += 1;
                // Threads wake one another in turn, for as long as they find chores.
                self.changed.notify_one();
                return Some(chore);
            }
            if state.is_dry && state.waiting.is_empty() {
                break;
            }
            if state.waiting.len() >= self.most_waiting || !state.open_next(self.feed) {
                state = self.changed.wait(state).ok()?;
            }
        }
        None
    }
}

impl<P: Planner> State<'_, P> {
    /// Moves on by one job or one stage. False if it has to wait for a thread to finish its chore.
    fn open_next(&mut self, feed: &dyn Feed<P::Piece>) -> bool {
        let Some((job, agenda)) = &mut self.agenda else { return self.open_job(feed) };
        let next = || agenda.stages.find(|stage| !stage.tasks.is_empty()).map(Stage::into_parts);
        let Some((keys, tasks)) = self.refused.take().or_else(next) else {
            job.finish_task(0, feed);
            self.agenda = None;
            return true;
        };
        let Some(Admitted { slots, mut to_build }) = self.cache.admit(&keys, agenda.worth_keeping, self.busy == 0)
        else {
            self.refused = Some((keys, tasks));
            return false;
        };
        // The largest are built first, so that the threads finish together.
        to_build.sort_by_cached_key(|slot| slot.key.bytes());
        job.progress.lock().unwrap().0 += tasks.len();
        let stage = Arc::new(OpenStage { job: Arc::clone(job), slots });
        self.waiting.push_back(Waiting { stage, to_build, filled: 0, tasks: tasks.into() });
        true
    }

    fn open_job(&mut self, feed: &dyn Feed<P::Piece>) -> bool {
        if self.is_dry {
            return false;
        }
        self.agenda = feed.next().map(|job| {
            let agenda = self.planner.plan(&job.piece);
            let progress = Mutex::new((1, 0));
            (Arc::new(OpenJob { id: job.id, steps: agenda.steps, steps_done: AtomicUsize::new(0), progress }), agenda)
        });
        self.is_dry = self.agenda.is_none();
        true
    }
}
