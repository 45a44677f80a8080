//! The one queue of units that all devices of a run pull from.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::plan::Units;

/// Repeats wait for another device until there are more than this many. A slow one could never catch up.
const MOST_WAITING: usize = 64;

/// A unit that was handed out, and that still lacks its result or its repeat.
#[derive(Default)]
struct OpenUnit {
    /// The devices that are working on it.
    holders: Vec<usize>,
    /// The furthest that any device has come with it.
    done: f64,
}

struct State {
    fresh: std::vec::IntoIter<u32>,
    open: BTreeMap<u32, OpenUnit>,
    /// The units to be computed twice that have no result yet.
    to_repeat: BTreeSet<u32>,
    /// Those that have one, each with the device that gave it.
    waiting: VecDeque<(u32, usize)>,
    finished_cost: f64,
}

pub struct Queue<'u> {
    units: &'u Units,
    most_waiting: usize,
    state: Mutex<State>,
    unfinished: AtomicUsize,
}

impl<'u> Queue<'u> {
    /// Those of `todo` that are in `to_repeat` need two results.
    pub fn new(units: &'u Units, todo: Vec<u32>, to_repeat: BTreeSet<u32>, devices: usize) -> Self {
        let (unfinished, (open, waiting, finished_cost)) = (AtomicUsize::new(todo.len()), Default::default());
        let state = Mutex::new(State { fresh: todo.into_iter(), open, to_repeat, waiting, finished_cost });
        Self { units, most_waiting: if devices > 1 { MOST_WAITING } else { 0 }, state, unfinished }
    }

    /// A repeat or a fresh unit or, when those have run out, any that is open. So neither a slow device nor a lost one
    /// holds up the end. The newest goes first, as its holder will reach it last.
    pub fn take(&self, device: usize) -> Option<u32> {
        let State { fresh, open, waiting, .. } = &mut *self.state.lock().unwrap();
        let is_of_others = |open: &OpenUnit| !open.holders.is_empty() && !open.holders.contains(&device);
        let of_another = waiting.iter().position(|&(_, first)| first != device);
        let repeat =
            of_another.or((waiting.len() > self.most_waiting).then_some(0)).and_then(|place| waiting.remove(place));
        let unit = (repeat.map(|(unit, _)| unit))
            .or_else(|| fresh.next())
            .or_else(|| open.iter().rfind(|(_, open)| is_of_others(open)).map(|(&unit, _)| unit))
            .or_else(|| waiting.pop_front().map(|(unit, _)| unit))?;
        open.entry(unit).or_default().holders.push(device);
        Some(unit)
    }

    pub fn advance(&self, unit: u32, done: f64) {
        if let Some(open) = self.state.lock().unwrap().open.get_mut(&unit) {
            open.done = open.done.max(done.min(1.0));
        }
    }

    pub fn finish(&self, unit: u32, device: usize) {
        let State { open, to_repeat, waiting, finished_cost, .. } = &mut *self.state.lock().unwrap();
        let Some(OpenUnit { holders, done }) = open.get_mut(&unit) else { return };
        if to_repeat.remove(&unit) {
            // Only now is it handed out again, so that no one batch holds both computations.
            holders.retain(|&holder| holder != device);
            waiting.extend(holders.is_empty().then_some((unit, device)));
            *done = 1.0;
        } else {
            open.remove(&unit);
            *finished_cost += self.units.cost(unit);
            self.unfinished.fetch_sub(1, Ordering::Relaxed);
        }
    }

    pub fn is_finished(&self) -> bool {
        self.unfinished.load(Ordering::Relaxed) == 0
    }

    /// Whether the device has taken a unit that is still open.
    pub fn waits_for(&self, device: usize) -> bool {
        self.state.lock().unwrap().open.values().any(|open| open.holders.contains(&device))
    }

    pub fn cost_done(&self) -> f64 {
        let state = self.state.lock().unwrap();
        state.finished_cost + state.open.iter().map(|(&unit, open)| open.done * self.units.cost(unit)).sum::<f64>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tasks::Counter;

    fn units() -> std::sync::Arc<Units> {
        Units::of_board(&Counter::new(10).plan().unwrap())
    }

    #[test]
    fn an_idle_device_takes_each_open_unit_of_the_others_once() {
        let units = units();
        let queue = Queue::new(&units, vec![0, 1, 2, 3], BTreeSet::new(), 2);
        assert_eq!([0, 0, 1, 0].map(|device| queue.take(device)), [Some(0), Some(1), Some(2), Some(3)]);
        queue.finish(1, 0);
        assert_eq!([1, 1, 1].map(|device| queue.take(device)), [Some(3), Some(0), None]);
        assert_eq!([0, 0].map(|device| queue.take(device)), [Some(2), None]);
        [(0, 0), (0, 1), (2, 1)].into_iter().for_each(|(unit, device)| queue.finish(unit, device));
        assert!(!queue.is_finished());
        queue.finish(3, 0);
        assert!(queue.is_finished());
        assert_eq!(queue.cost_done(), 4.0);
    }

    #[test]
    fn a_repeat_goes_to_another_device_but_does_not_wait_for_one_that_is_stuck() {
        let units = units();
        let queue = Queue::new(&units, vec![0, 1, 2], [0, 1].into(), 2);
        let compute = |device| queue.take(device).inspect(|&unit| queue.finish(unit, device));
        assert_eq!([compute(0), compute(0), queue.take(1)], [Some(0), Some(1), Some(0)]);
        assert_eq!([compute(0), compute(0)], [Some(2), Some(0)]);
        assert!(!queue.is_finished());
        assert_eq!((compute(0), queue.is_finished(), queue.cost_done()), (Some(1), true, 3.0));
    }
}
