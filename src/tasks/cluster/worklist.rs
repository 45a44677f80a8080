//! The units that a node has been sent, and that its devices share.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::Duration;

use web_time::Instant;

use super::messages::Report;
use crate::tasks::queue::Source;

#[derive(Default)]
struct State {
    waiting: VecDeque<u32>,
    /// Each unit that is begun, with its device.
    open: Vec<(u32, usize)>,
    advances: BTreeMap<u32, f64>,
    /// When the last list came.
    listed: Option<Instant>,
    /// Whether that list was empty.
    is_dry: bool,
    /// Whether a unit was finished since the last report.
    has_results: bool,
    is_closed: bool,
}

#[derive(Default)]
pub struct Worklist {
    state: Mutex<State>,
    changed: Condvar,
}

impl Worklist {
    pub fn add(&self, list: Vec<u32>) {
        self.change(|state| {
            (state.listed, state.is_dry) = (Some(Instant::now()), list.is_empty());
            state.waiting.extend(list);
        });
    }

    /// Leaves the units of a device that has failed to the others.
    pub fn release(&self, device: usize) {
        self.change(|State { waiting, open, .. }| {
            waiting.extend(open.extract_if(.., |&mut (_, holder)| holder == device).map(|(unit, _)| unit));
        });
    }

    /// Stops all devices.
    pub fn close(&self) {
        self.change(|state| state.is_closed = true);
    }

    /// Waits for at most `patience`, and says whether the driver should hear from us at once: for the next list,
    /// or because it has none left, and so may be waiting for our results.
    pub fn is_report_urgent(&self, patience: Duration) -> bool {
        let can_wait = |state: &mut State| !state.waiting.is_empty() || state.is_dry && !state.has_results;
        !self.changed.wait_timeout_while(self.lock(), patience, can_wait).unwrap().1.timed_out()
    }

    /// One with no news yet.
    pub fn report(&self) -> Report {
        let state = &mut *self.lock();
        state.has_results = false;
        let lasted = state.waiting.is_empty().then(|| state.listed.map_or(Duration::ZERO, |since| since.elapsed()));
        Report { news: Vec::new(), advances: Vec::from_iter(std::mem::take(&mut state.advances)), lasted }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }
}

impl Source for Worklist {
    /// The next list is asked for when the last unit of one is taken. A device that is quicker than the answer waits
    /// for it, since an engine that is told that there is no work lets all its lanes run empty.
    fn take(&self, device: usize) -> Option<u32> {
        let expects_a_list = |state: &mut State| state.waiting.is_empty() && !state.is_dry && !state.is_closed;
        let mut state = self.changed.wait_while(self.lock(), expects_a_list).unwrap();
        let unit = state.waiting.pop_front()?;
        state.open.push((unit, device));
        if state.waiting.is_empty() {
            self.changed.notify_all();
        }
        Some(unit)
    }

    fn advance(&self, unit: u32, done: f64) {
        self.lock().advances.insert(unit, done);
    }

    fn finish(&self, unit: u32, device: usize) {
        let state = &mut *self.lock();
        if let Some(place) = state.open.iter().position(|&open| open == (unit, device)) {
            state.open.swap_remove(place);
        }
        state.advances.remove(&unit);
        state.has_results = true;
        if state.is_dry {
            self.changed.notify_all();
        }
    }

    fn is_finished(&self) -> bool {
        false
    }

    fn waits_for(&self, device: usize) -> bool {
        self.lock().open.iter().any(|&(_, holder)| holder == device)
    }

    fn rest(&self) {
        drop(self.changed.wait_while(self.lock(), |state| state.waiting.is_empty() && !state.is_closed));
    }
}
