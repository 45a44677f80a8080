//! The one queue of units that all devices of a run pull from.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::plan::Units;

struct OpenUnit {
    first_device: usize,
    /// The furthest that any device has come with it.
    done: f64,
}

struct State {
    fresh: std::vec::IntoIter<u32>,
    open: BTreeMap<u32, OpenUnit>,
    /// For each device, the last open unit that it took to repeat.
    repeated_down_to: Vec<u32>,
    finished_cost: f64,
}

pub struct Queue<'u> {
    units: &'u Units,
    state: Mutex<State>,
    unfinished: AtomicUsize,
}

impl<'u> Queue<'u> {
    pub fn new(units: &'u Units, todo: Vec<u32>, devices: usize) -> Self {
        let unfinished = AtomicUsize::new(todo.len());
        let repeated_down_to = vec![u32::MAX; devices];
        let state = State { fresh: todo.into_iter(), open: BTreeMap::new(), repeated_down_to, finished_cost: 0.0 };
        Self { units, state: Mutex::new(state), unfinished }
    }

    /// A fresh unit or, when those have run out, one that another device has open. So neither a slow
    /// device nor a lost one holds up the end. The newest goes first, as its holder will reach it last.
    pub fn take(&self, device: usize) -> Option<u32> {
        let mut state = self.state.lock().unwrap();
        if let Some(unit) = state.fresh.next() {
            state.open.insert(unit, OpenUnit { first_device: device, done: 0.0 });
            return Some(unit);
        }
        let mut candidates = state.open.range(..state.repeated_down_to[device]).rev();
        let unit = candidates.find(|(_, open)| open.first_device != device).map(|(&unit, _)| unit);
        state.repeated_down_to[device] = unit.unwrap_or(0);
        unit
    }

    pub fn advance(&self, unit: u32, done: f64) {
        if let Some(open) = self.state.lock().unwrap().open.get_mut(&unit) {
            open.done = open.done.max(done.min(1.0));
        }
    }

    pub fn finish(&self, unit: u32) {
        let mut state = self.state.lock().unwrap();
        if state.open.remove(&unit).is_some() {
            state.finished_cost += self.units.cost(unit);
            self.unfinished.fetch_sub(1, Ordering::Relaxed);
        }
    }

    pub fn is_finished(&self) -> bool {
        self.unfinished.load(Ordering::Relaxed) == 0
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

    #[test]
    fn an_idle_device_repeats_each_open_unit_of_the_others_once() {
        let units = Units::of_board(&Counter::new(10).plan().unwrap());
        let queue = Queue::new(&units, vec![0, 1, 2, 3], 2);
        assert_eq!([0, 0, 1, 0].map(|device| queue.take(device)), [Some(0), Some(1), Some(2), Some(3)]);
        queue.finish(1);
        assert_eq!([1, 1, 1].map(|device| queue.take(device)), [Some(3), Some(0), None]);
        assert_eq!([0, 0].map(|device| queue.take(device)), [Some(2), None]);
        [0, 0, 2].into_iter().for_each(|unit| queue.finish(unit));
        assert!(!queue.is_finished());
        queue.finish(3);
        assert!(queue.is_finished());
        assert_eq!(queue.cost_done(), 4.0);
    }
}
