//! Turns slices into table rows and blocks, for as long as a batch has room.
//!
//! A *slice* is some row sets of one class, with a range of sets of odd columns. A *phase* is the tally or the
//! lookup. A placement's *tree* is its completions on the even columns.
//!
//! A table row stands for one row set and one set of odd columns, and needs two lists: the placements of each color
//! on its odd columns. Such a list depends on only the even or only the odd rows of the row set, so neighboring row
//! sets share it. That is why packing takes one set of odd columns at a time, and makes its rows for all row sets.
//!
//! The GPU hands a list out in blocks of tickets. For example, take row sets A and B with the same odd rows, on a
//! board whose blocks have 8 tickets, and a variant that cuts each tree into 2 parts, so that a block holds 4
//! placements. White has 6 placements on the first set of odd columns. They are listed once, as numbers 0 to 5, and
//! both table rows get blocks that point to them:
//!
//! | Table row | Row set | `first_placement` | Real tickets | `row_and_count` |
//! |---|---|---|---|---|
//! | 0 | A | 0 | 8 | `0x008` |
//! | 0 | A | 4 | 4 | `0x004` |
//! | 1 | B | 0 | 8 | `0x108` |
//! | 1 | B | 4 | 4 | `0x104` |
//!
//! `row_and_count` is the row << 8 | the real tickets. Ticket 27 = 3 x 8 + 3 is place 3 of the last block. With 2 parts
//! to a tree, that is part 3 % 2 = 1 of placement 4 + 3 / 2 = 5, for B. Tickets 28 to 31 are padding.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::AtomicBool;

use web_time::Instant;

use super::passes::Phases;
use super::planner::Planner;
use super::slice::Slice;
use super::variant::block_bits;
use super::weights::Weigher;
use super::work::{Block, TableRow, Work};
use crate::methods::bulk::gpu::Packer;
use crate::methods::bulk::gpu::batch::{Batch, JobPart};
use crate::methods::bulk::gpu::capacity::Capacity;
use crate::methods::bulk::gpu::lister::{Lister, NoRoom};
use crate::methods::bulk::gpu::room::{Room, Rooms};
use crate::methods::bulk::gpu::route::{Route, even_pins};
use crate::methods::bulk::lines::{Parity, pack};
use crate::methods::bulk::quarter::Quarter;
use crate::methods::bulk::restriction::Pins;
use crate::methods::color_split::Piece;
use crate::seam::Feed;

pub struct SlicePacker;

impl Packer for SlicePacker {
    type Piece = Piece;
    type Order = Slice;
    type Work = Work;
    type Passes = Phases;

    fn new(_: &Capacity) -> Self {
        Self
    }

    fn orders<'f>(feed: &'f dyn Feed<Piece>, rooms: &'f Rooms) -> impl Iterator<Item = Slice> + 'f {
        let mut planner = Planner::new(feed);
        std::iter::from_fn(move || planner.next_slice(rooms.current().table_rows))
    }

    fn pack(
        &mut self,
        mut slice: Slice,
        batch: &mut Batch<Work>,
        deadline: Instant,
        halt: &AtomicBool,
    ) -> Option<Slice> {
        let jobs = slice.members.chunk_by(|one, other| one.job_id == other.job_id).count();
        // Each phase of a batch is one dispatch, of one kernel.
        if batch.work.variants.is_some_and(|variants| variants != slice.class.variants) || !batch.can_take_jobs(jobs) {
            return Some(slice);
        }
        let mut packing = Packing::new(&slice, batch, halt);
        let mut packed = 0;
        for odd_set in slice.odd_sets.clone() {
            if (packed > 0 && Instant::now() > deadline) || packing.add_or_undo(odd_set).is_err() {
                break;
            }
            packed += 1;
        }
        if packed > 0 {
            packing.write_out(packed);
        }
        slice.odd_sets.start += packed;
        (!slice.odd_sets.is_empty()).then_some(slice)
    }

    fn split(slice: Slice, _: Room, _: &Rooms) -> Vec<Slice> {
        slice.split()
    }
}

/// A table row whose lists are in the batch, but which has no number yet.
struct Draft {
    /// Its row set's place in the slice.
    member: usize,
    /// Where its weights start.
    weights: u32,
    /// By phase: where its lists are among the batch's placements.
    lists: [Range<u32>; 2],
}

/// A quarter on the odd columns, which some of the slice's row sets have in common.
struct SharedQuarter {
    quarter: Quarter,
    /// Made when first needed, since that takes a while.
    lister: Option<Lister>,
    /// The set of odd columns that it listed last, and where that list is. The other row sets ask for it next.
    latest: Option<(usize, Range<u32>)>,
}

/// One slice on its way into one batch.
struct Packing<'a> {
    slice: &'a Slice,
    batch: &'a mut Batch<Work>,
    halt: &'a AtomicBool,
    quarters: Vec<SharedQuarter>,
    lister_bytes: usize,
    /// For each member: the places of its two quarters in `quarters`, by phase, and the writer of its weights.
    members: Vec<([usize; 2], Weigher)>,
    drafts: Vec<Draft>,
    /// What the table rows and blocks of the drafts will take.
    draft_bytes: usize,
    /// By phase.
    placements_per_block: [u32; 2],
}

impl<'a> Packing<'a> {
    fn new(slice: &'a Slice, batch: &'a mut Batch<Work>, halt: &'a AtomicBool) -> Self {
        let class = &slice.class;
        let (mut quarters, mut places) = (Vec::new(), HashMap::new());
        let mut place_of = |quarter: Quarter| {
            *places.entry(quarter).or_insert_with(|| {
                quarters.push(SharedQuarter { quarter, lister: None, latest: None });
                quarters.len() - 1
            })
        };
        let members = (slice.members.iter())
            .map(|member| {
                let places = class.colors.map(|color| place_of(member.row_set.quarter(color, Parity::Odd)));
                (places, Weigher::new(class, member))
            })
            .collect();
        let placements_per_block =
            class.variants.map(|variant| 1 << (block_bits(class.size) - variant.walk.part_bits()));
        Self {
            lister_bytes: 0,
            drafts: Vec::new(),
            draft_bytes: 0,
            slice,
            batch,
            halt,
            quarters,
            members,
            placements_per_block,
        }
    }

    /// Adds the rows of all row sets for one set of odd columns, or none of them.
    /// After a failure nothing more may be added, since quarters and weighers remember what was undone.
    fn add_or_undo(&mut self, odd_set: usize) -> Result<(), NoRoom> {
        let (drafts, weights) = (self.drafts.len(), self.batch.work.weights.len());
        let placements = self.batch.placements.as_slice().len();
        (0..self.members.len()).try_for_each(|member| self.add_row(member, odd_set)).inspect_err(|NoRoom| {
            self.drafts.truncate(drafts);
            self.batch.work.weights.truncate(weights);
            self.batch.placements.truncate(placements);
        })
    }

    /// A row that must come to 0 is left out: one with no weight, or with no placement of some color.
    fn add_row(&mut self, index: usize, odd_set: usize) -> Result<(), NoRoom> {
        let (class, member) = (&self.slice.class, &self.slice.members[index]);
        if odd_set >= member.reach.len {
            return Ok(());
        }
        let mut lists = [0..0, 0..0];
        for (list, quarter) in lists.iter_mut().zip(self.members[index].0) {
            *list = self.list(quarter, odd_set)?;
            if list.start == list.end {
                return Ok(());
            }
        }
        let Batch { room, table_rows, work, .. } = self.batch;
        let weights = self.members[index].1.weights(class, member, odd_set, &mut work.weights);
        let blocks = [0, 1].map(|phase| lists[phase].len().div_ceil(self.placements_per_block[phase] as usize));
        self.draft_bytes += size_of::<TableRow>() + (blocks[0] + blocks[1]) * size_of::<Block>();
        self.drafts.push(Draft { member: index, weights, lists });
        let fits =
            *table_rows + self.drafts.len() <= room.table_rows && work.bytes() + self.draft_bytes <= room.work_bytes;
        if fits { Ok(()) } else { Err(NoRoom) }
    }

    /// Where a quarter's placements on a set of odd columns are. It lists them if no other row set has.
    fn list(&mut self, quarter: usize, odd_set: usize) -> Result<Range<u32>, NoRoom> {
        let Slice { class, pins, .. } = self.slice;
        let SharedQuarter { quarter, lister, latest } = &mut self.quarters[quarter];
        if let Some((_, list)) = latest.as_ref().filter(|(listed, _)| *listed == odd_set) {
            return Ok(list.clone());
        }
        let lister = lister.get_or_insert_with(|| {
            let lister = new_lister(*quarter, pins);
            self.lister_bytes += lister.bytes();
            lister
        });
        if self.lister_bytes > self.batch.room.lister_bytes {
            return Err(NoRoom);
        }
        let files = pack(quarter.color.lines(class.size, class.odd.sets()[odd_set]), Parity::Odd);
        let list = lister.list(files, &mut self.batch.placements, self.halt)?;
        *latest = Some((odd_set, list.clone()));
        Ok(list)
    }

    /// Numbers the drafts of so many sets of odd columns, and cuts their lists into blocks. They go row set by row
    /// set, and so job by job, because a lane has to finish its trees before it turns to another job.
    fn write_out(mut self, odd_sets: usize) {
        let (class, batch) = (&self.slice.class, self.batch);
        batch.work.variants = Some(class.variants);
        batch.table_rows += self.drafts.len();
        self.drafts.sort_by_key(|draft| draft.member);
        let mut drafts = self.drafts.into_iter().peekable();
        let measure = odd_sets as u128 * u128::from(self.slice.row_measure);
        for (index, member) in self.slice.members.iter().enumerate() {
            let job = batch.place_of(member.job_id);
            batch.add_part(JobPart { job_id: member.job_id, measure, job_measure: member.job_measure });
            let [tally, lookup] =
                class.colors.map(|color| route(member.row_set.quarter(color, Parity::Even), &class.pins));
            while let Some(Draft { weights, lists, .. }) = drafts.next_if(|draft| draft.member == index) {
                let row = batch.work.rows.len() as u32;
                batch.work.rows.push(TableRow { tally, lookup, job, weights });
                for (phase, list) in lists.into_iter().enumerate() {
                    let (end, length) = (list.end, self.placements_per_block[phase]);
                    let part_bits = class.variants[phase].walk.part_bits();
                    batch.work.blocks[phase].extend(list.step_by(length as usize).map(|first| Block {
                        first_placement: first,
                        row_and_count: row << 8 | length.min(end - first) << part_bits,
                    }));
                }
            }
        }
    }
}

/// The GPU does not place the queens that are pinned on even columns, so their diagonals go into each placement.
fn new_lister(quarter: Quarter, pins: &Pins) -> Lister {
    let even = Quarter { columns: Parity::Even, ..quarter };
    let pinned = even_pins(pins, quarter.color).fold(0, |all, (row, file)| all | even.diagonals(row, file));
    Lister::new(quarter, |row| pack(pins.allowed(quarter.size, row), Parity::Odd), pinned)
}

/// Through the unpinned rows of a quarter on the even columns.
pub fn route(quarter: Quarter, pins: &Pins) -> Route {
    let rows: Vec<u32> = quarter.row_order().into_iter().filter(|&row| pins.column(row).is_none()).collect();
    let pinned_files = even_pins(pins, quarter.color).map(|(_, file)| 1 << file).sum();
    Route::new(&rows, |row| quarter.diagonal_bits(row), pinned_files)
}
