//! The families that all threads share, kept within a number of bytes.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::family::{FamilyKey, Unbuilt};
use super::sliced::Sliced;
use super::streamed::Streamed;
use crate::simd::Simd;

/// About what an entry costs besides its family.
const ENTRY_BYTES: usize = 1024;

/// A family in the form that its column parity calls for.
pub enum Family<S: Simd> {
    Sliced(Sliced<S>),
    Streamed(Streamed),
}

type Outcome<S> = Result<Arc<Family<S>>, Unbuilt>;

pub struct Cache<S: Simd> {
    capacity: usize,
    state: Mutex<State<S>>,
}

struct State<S: Simd> {
    entries: HashMap<FamilyKey, Entry<S>>,
    bytes: usize,
    clock: u64,
}

struct Entry<S: Simd> {
    /// Threads that want a family that is being built wait here.
    outcome: Arc<OnceLock<Outcome<S>>>,
    /// Zero while it is being built.
    bytes: usize,
    last_use: u64,
}

impl<S: Simd> Cache<S> {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, state: Mutex::new(State { entries: HashMap::new(), bytes: 0, clock: 0 }) }
    }

    /// That a family is too large is remembered too.
    pub fn get(&self, key: &FamilyKey, build: impl FnOnce() -> Result<Family<S>, Unbuilt>) -> Outcome<S> {
        let slot = self.state.lock().unwrap().touch(key);
        let mut is_new = false;
        let outcome = slot.get_or_init(|| {
            is_new = true;
            build().map(Arc::new)
        });
        let outcome = outcome.clone();
        if is_new {
            let evicted = self.state.lock().unwrap().admit(key, &outcome, self.capacity);
            // Freeing is slow, so it happens outside the lock.
            drop(evicted);
        }
        outcome
    }
}

impl<S: Simd> State<S> {
    fn touch(&mut self, key: &FamilyKey) -> Arc<OnceLock<Outcome<S>>> {
        self.clock += 1;
        let new = || Entry { outcome: Arc::default(), bytes: 0, last_use: 0 };
        let entry = self.entries.entry(key.clone()).or_insert_with(new);
        entry.last_use = self.clock;
        Arc::clone(&entry.outcome)
    }

    /// Accounts for a finished build, and returns the entries that make room for it.
    fn admit(&mut self, key: &FamilyKey, outcome: &Outcome<S>, capacity: usize) -> Vec<Entry<S>> {
        let bytes = match outcome.as_deref() {
            Ok(Family::Sliced(family)) => family.bytes(),
            Ok(Family::Streamed(family)) => family.bytes(),
            Err(Unbuilt::TooLarge) => 0,
            Err(Unbuilt::Stopped) => return Vec::from_iter(self.entries.remove(key)),
        };
        self.entries.get_mut(key).expect("entries stay while they are built").bytes = bytes + ENTRY_BYTES;
        self.bytes += bytes + ENTRY_BYTES;
        if self.bytes > capacity { self.shrink_to(capacity - capacity / 16) } else { Vec::new() }
    }

    /// Removes the least recently used entries that no thread holds.
    fn shrink_to(&mut self, bytes: usize) -> Vec<Entry<S>> {
        let is_held = |entry: &Entry<S>| {
            entry.bytes == 0 || matches!(entry.outcome.get(), Some(Ok(family)) if Arc::strong_count(family) > 1)
        };
        let idle = self.entries.iter().filter(|(_, entry)| !is_held(entry));
        let mut idle: Vec<_> = idle.map(|(key, entry)| (entry.last_use, key.clone())).collect();
        idle.sort_unstable_by_key(|&(last_use, _)| last_use);
        let mut evicted = Vec::new();
        for (_, key) in idle {
            if self.bytes <= bytes {
                break;
            }
            let entry = self.entries.remove(&key).expect("the key was just listed");
            self.bytes -= entry.bytes;
            evicted.push(entry);
        }
        evicted
    }
}
