//! The families that all threads share, kept within a number of bytes.
//!
//! The order of use is `lru`'s. The crates that also weigh their entries evict after an entry is made, but here the
//! room has to be found first, for a whole stage or not at all.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use lru::LruCache;
use rustc_hash::FxBuildHasher;

use super::family::Family;
use super::key::FamilyKey;

/// About what an entry costs besides its family.
const ENTRY_BYTES: usize = 1024;

/// The place of one family, which is empty until some thread has built it.
pub struct Slot {
    pub key: FamilyKey,
    pub family: OnceLock<Family>,
    /// What the cache counts for it: an estimate until it is built.
    bytes: AtomicUsize,
}

pub struct Cache {
    capacity: usize,
    bytes: usize,
    slots: LruCache<FamilyKey, Arc<Slot>, FxBuildHasher>,
}

/// The slots of a stage's families.
pub struct Admitted {
    pub slots: Vec<Arc<Slot>>,
    /// Those that no other stage has asked for.
    pub to_build: Vec<Arc<Slot>>,
}

impl Cache {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, bytes: 0, slots: LruCache::unbounded_with_hasher(FxBuildHasher) }
    }

    /// Makes room for the families that are missing, and keeps no idle ones beyond `worth_keeping` bytes.
    /// `None` if those in use leave no room, unless it is told to `insist`.
    pub fn admit(&mut self, keys: &[FamilyKey], worth_keeping: usize, insist: bool) -> Option<Admitted> {
        let found: Vec<_> = keys.iter().map(|key| self.slots.get(key).cloned()).collect();
        let missing = keys.iter().zip(&found).filter(|(_, slot)| slot.is_none());
        let needed: usize = missing.map(|(key, _)| key.bytes() + ENTRY_BYTES).sum();
        if needed > 0 {
            self.shrink_to(self.capacity.saturating_sub(needed).min(worth_keeping));
            if self.bytes + needed > self.capacity && !insist {
                return None;
            }
        }
        self.bytes += needed;
        let mut to_build = Vec::new();
        let mut new_slot = |key: &FamilyKey| {
            let bytes = AtomicUsize::new(key.bytes() + ENTRY_BYTES);
            let slot = Arc::new(Slot { key: key.clone(), family: OnceLock::new(), bytes });
            self.slots.put(key.clone(), Arc::clone(&slot));
            to_build.push(Arc::clone(&slot));
            slot
        };
        let slots = keys.iter().zip(found).map(|(key, slot)| slot.unwrap_or_else(|| new_slot(key))).collect();
        Some(Admitted { slots, to_build })
    }

    /// Stores a family, and counts it at its true size from now on.
    pub fn fill(&mut self, slot: &Slot, family: Family) {
        let bytes = family.bytes() + ENTRY_BYTES;
        self.bytes = self.bytes + bytes - slot.bytes.swap(bytes, Ordering::Relaxed);
        assert!(slot.family.set(family).is_ok(), "a family was built twice");
    }

    /// After a stop, since no one is going to build them.
    pub fn drop_empty_slots(&mut self) {
        let empty = self.slots.iter().filter(|(_, slot)| slot.family.get().is_none());
        let keys: Vec<_> = empty.map(|(key, _)| key.clone()).collect();
        keys.iter().for_each(|key| self.remove(key));
    }

    /// Removes the least recently used families that no stage holds.
    fn shrink_to(&mut self, bytes: usize) {
        while self.bytes > bytes {
            let Some((key, _)) = self.slots.iter().rev().find(|(_, slot)| Arc::strong_count(slot) == 1) else { return };
            self.remove(&key.clone());
        }
    }

    fn remove(&mut self, key: &FamilyKey) {
        self.bytes -= self.slots.pop(key).expect("the key was just listed").bytes.load(Ordering::Relaxed);
    }
}
