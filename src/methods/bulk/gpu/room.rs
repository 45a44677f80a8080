//! How much one batch may hold, and how that follows the speed and the memory of the card.

use std::sync::Mutex;
use std::time::Duration;

use super::capacity::Capacity;
use super::walk::cells_per_row;
use crate::board::Size;

/// Larger batches share their lists better, and leave the GPU idle less often. They grow until one takes about this
/// long, beside the other that is on the GPU.
const LONG_ENOUGH: Duration = Duration::from_millis(120);
/// The tables of tails of two quarters, on the largest board.
pub const LEAST_LISTER_BYTES: usize = 1 << 20;
/// The longest table row. A table is cleared up to a multiple of it.
pub const TABLE_STEP: usize = 1 << 15;

/// The cells that are cleared for a batch with so many table rows.
pub fn table_cells(size: Size, table_rows: usize) -> usize {
    (table_rows * cells_per_row(size)).next_multiple_of(TABLE_STEP)
}

/// The limits of one batch. All follow from the first, which is a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Room {
    pub placements: usize,
    pub table_rows: usize,
    /// For the method's own [`super::batch::Work`].
    pub work_bytes: usize,
    /// For the listers that a producer holds while it packs.
    pub lister_bytes: usize,
}

impl Room {
    /// Its table takes 8 MiB, which fits the cache of a processor that plays the GPU.
    pub const FIRST_PLACEMENTS: usize = 1 << 16;
    /// Its table takes 512 MiB.
    pub const MOST_PLACEMENTS: usize = 1 << 22;
    pub const TABLE_BYTES_PER_PLACEMENT: usize = 128;

    pub fn new(size: Size, placements: usize) -> Self {
        let table_cells = placements * Self::TABLE_BYTES_PER_PLACEMENT / 4;
        Self {
            placements,
            // Short rows are limited by what each needs besides its cells.
            table_rows: (table_cells / cells_per_row(size)).min(placements / 32),
            work_bytes: 8 * placements,
            lister_bytes: (4 * placements).max(LEAST_LISTER_BYTES),
        }
    }

    /// It has 32 table rows, and one turn of a necklace needs up to 20 for a set of odd columns.
    pub fn least_placements(size: Size) -> usize {
        cells_per_row(size).max(1 << 10)
    }

    /// The most that a batch sends to the GPU.
    pub fn upload_bytes(self) -> usize {
        size_of::<u64>() * self.placements + self.work_bytes
    }
}

/// The room of the batches that are packed next. The driver and all producers share it.
pub struct Rooms {
    capacity: Capacity,
    state: Mutex<State>,
}

struct State {
    room: Room,
    most_placements: usize,
}

impl Rooms {
    pub fn new(capacity: &Capacity) -> Self {
        let room = Room::new(capacity.size, Room::FIRST_PLACEMENTS.min(capacity.most_placements));
        Self { capacity: *capacity, state: Mutex::new(State { room, most_placements: capacity.most_placements }) }
    }

    pub fn current(&self) -> Room {
        self.state.lock().unwrap().room
    }

    /// Learns how long a full batch was on the GPU.
    pub fn observe(&self, room: Room, elapsed: Duration) {
        let doublings = LONG_ENOUGH.div_duration_f64(elapsed).log2().clamp(0.0, 3.0) as u32;
        if self.capacity.wants_large_batches {
            self.grow_to(room.placements << doublings);
        }
    }

    /// As far as the limits allow.
    pub fn grow_to(&self, placements: usize) {
        let mut state = self.state.lock().unwrap();
        let placements = placements.min(state.most_placements);
        if placements > state.room.placements {
            state.room = Room::new(self.capacity.size, placements);
        }
    }

    /// Stays below a room for good, since the card had no memory for it. False if there is no smaller one.
    pub fn stay_below(&self, room: Room) -> bool {
        let (size, placements) = (self.capacity.size, room.placements / 2);
        let is_possible = placements >= Room::least_placements(size);
        if is_possible {
            *self.state.lock().unwrap() = State { room: Room::new(size, placements), most_placements: placements };
        }
        is_possible
    }

    #[cfg(test)]
    pub fn cramp(&self, cramp: impl FnOnce(&mut Room)) {
        let mut state = self.state.lock().unwrap();
        cramp(&mut state.room);
        state.most_placements = 0;
    }
}
