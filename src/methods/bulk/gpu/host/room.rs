//! How much one batch may hold, and how that follows the speed and the memory of the card.

use std::sync::Mutex;

use super::table::cells_per_row;
use crate::board::Size;

/// Larger batches share their lists better, and leave the GPU idle less often. They grow until one takes about as
/// long as this many well-paced submissions, beside the other that is on the GPU.
const LONG_ENOUGH: f64 = 4.0;
/// The tables of tails of two quarters, on the largest board.
pub const LEAST_LISTER_BYTES: usize = 1 << 20;
/// Few enough that, as a rule, their leaves are far from filling a 16-bit cell.
const MOST_TASK_PLACEMENTS: u32 = 4096;

/// The limits of one batch. All but the last follow from the first, which is a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Room {
    pub placements: usize,
    pub table_rows: usize,
    /// For tasks, products and strands.
    pub work_bytes: usize,
    /// For the listers that a producer holds while it packs.
    pub lister_bytes: usize,
    pub task_placements: u32,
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
            task_placements: MOST_TASK_PLACEMENTS,
        }
    }

    /// It has 32 table rows, and one turn needs up to 20 for an odd strand.
    pub fn least_placements(size: Size) -> usize {
        cells_per_row(size).max(1 << 10)
    }

    fn resized(self, size: Size, placements: usize) -> Self {
        Self { task_placements: self.task_placements, ..Self::new(size, placements) }
    }

    /// The most that a batch sends to the GPU.
    pub fn upload_bytes(self) -> usize {
        size_of::<u64>() * self.placements + self.work_bytes
    }
}

/// The room of the batches that are packed next. The feeder and all producers share it.
pub struct Rooms {
    size: Size,
    follows_speed: bool,
    state: Mutex<State>,
}

struct State {
    room: Room,
    most_placements: usize,
}

impl Rooms {
    pub fn new(size: Size, most_placements: usize, follows_speed: bool) -> Self {
        let room = Room::new(size, Room::FIRST_PLACEMENTS.min(most_placements));
        Self { size, follows_speed, state: Mutex::new(State { room, most_placements }) }
    }

    pub fn current(&self) -> Room {
        self.state.lock().unwrap().room
    }

    /// Learns how long a full batch was on the GPU, in well-paced submissions. A fixed time would not do, since
    /// Firefox reports finished work only ten times a second.
    pub fn observe(&self, room: Room, submissions: f64) {
        let doublings = (LONG_ENOUGH / submissions).log2().clamp(0.0, 3.0) as u32;
        if self.follows_speed {
            self.grow_to(room.placements << doublings);
        }
    }

    /// As far as the limits allow.
    pub fn grow_to(&self, placements: usize) {
        let mut state = self.state.lock().unwrap();
        let placements = placements.min(state.most_placements);
        if placements > state.room.placements {
            state.room = state.room.resized(self.size, placements);
        }
    }

    /// Stays below a room for good, since the card had no memory for it. False if there is no smaller one.
    pub fn stay_below(&self, room: Room) -> bool {
        let placements = room.placements / 2;
        let is_possible = placements >= Room::least_placements(self.size);
        if is_possible {
            *self.state.lock().unwrap() =
                State { room: room.resized(self.size, placements), most_placements: placements };
        }
        is_possible
    }

    /// Keeps tasks shorter for good than one that may have wrapped a cell. False if there is no shorter one.
    pub fn shorten_tasks(&self, placements: u32) -> bool {
        self.state.lock().unwrap().room.task_placements = (placements / 2).max(1);
        placements > 1
    }

    #[cfg(test)]
    pub fn cramp(&self, cramp: impl FnOnce(&mut Room)) {
        let mut state = self.state.lock().unwrap();
        cramp(&mut state.room);
        state.most_placements = 0;
    }
}
