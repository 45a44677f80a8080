//! Turns a slice into table rows, lists and blocks, for as long as a batch has room.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::AtomicBool;

use web_time::Instant;

use super::batch::{Batch, Block, MOST_JOBS, Route, Share, TableRow};
use super::capacity::Capacity;
use super::search::{LONGEST_SHALLOW_LIST, Phase, SHALLOW_DEPTH, block_bits};
use super::tile::{Slice, even_pins};
use super::weights::Weigher;
use crate::methods::bulk::gpu::lister::{Lister, NoRoom, Ranks};
use crate::methods::bulk::lines::{Parity, pack};
use crate::methods::bulk::quarter::Quarter;

/// What all packers of a run share.
#[derive(Clone, Copy)]
pub struct Packer<'a> {
    pub capacity: &'a Capacity,
    pub ranks: &'a Ranks,
    pub halt: &'a AtomicBool,
}

/// A table row, before it has its place in the batch.
struct Pending {
    member: usize,
    weights: u32,
    /// By phase.
    lists: [Range<u32>; 2],
}

/// An odd-column quarter that some of the slice's row sets share.
struct Source<'a> {
    quarter: Quarter,
    lister: Option<Lister<'a>>,
    /// The odd set that it listed last, and where that list is.
    latest: Option<(usize, Range<u32>)>,
}

struct Packing<'a, 's> {
    packer: Packer<'a>,
    slice: &'s Slice,
    batch: &'s mut Batch,
    sources: Vec<Source<'a>>,
    lister_bytes: usize,
    /// For each member: its sources by phase, and its weights.
    members: Vec<([usize; 2], Weigher)>,
    pending: Vec<Pending>,
    /// By phase.
    placements_per_block: [u32; 2],
    part_bits: [u32; 2],
    block_counts: [usize; 2],
}

impl Packer<'_> {
    /// Moves lists from the front of `slice` into `batch`, until the next does not fit or, after the
    /// first, the deadline has passed.
    pub fn pack(self, slice: &mut Slice, batch: &mut Batch, deadline: Instant) {
        let jobs = slice.members.chunk_by(|one, other| one.job_id == other.job_id).count();
        let other_kernels = batch.searches.is_some_and(|searches| searches != slice.class.searches);
        if other_kernels || batch.shares.len() + jobs > MOST_JOBS {
            return;
        }
        let mut packing = Packing::new(self, slice, batch);
        let mut packed = 0;
        for list in slice.lists.clone() {
            if (packed > 0 && Instant::now() > deadline) || packing.add_or_undo(list).is_err() {
                break;
            }
            packed += 1;
        }
        if packed > 0 {
            packing.seal(packed);
            slice.lists.start += packed;
        }
    }
}

impl<'a, 's> Packing<'a, 's> {
    fn new(packer: Packer<'a>, slice: &'s Slice, batch: &'s mut Batch) -> Self {
        let class = &slice.class;
        let (mut sources, mut known) = (Vec::new(), HashMap::new());
        let mut source = |quarter: Quarter| {
            *known.entry(quarter).or_insert_with(|| {
                sources.push(Source { quarter, lister: None, latest: None });
                sources.len() - 1
            })
        };
        let members = (slice.members.iter())
            .map(|member| {
                let sources = class.colors.map(|color| source(member.row_set.quarter(color, Parity::Odd)));
                (sources, Weigher::new(class, member))
            })
            .collect();
        let part_bits = class.searches.map(|search| search.part_bits(class.size));
        Self {
            placements_per_block: part_bits.map(|bits| 1 << (block_bits(class.size) - bits)),
            block_counts: batch.blocks.each_ref().map(Vec::len),
            lister_bytes: 0,
            pending: Vec::new(),
            packer,
            slice,
            batch,
            sources,
            members,
            part_bits,
        }
    }

    /// After a failure, nothing more may be added: the caches point at what was undone.
    fn add_or_undo(&mut self, list: usize) -> Result<(), NoRoom> {
        let before = (self.pending.len(), self.batch.weights.len(), self.batch.placements.as_slice().len());
        (0..self.members.len()).try_for_each(|member| self.add_row(member, list)).inspect_err(|NoRoom| {
            self.pending.truncate(before.0);
            self.batch.weights.truncate(before.1);
            self.batch.placements.truncate(before.2);
        })
    }

    fn add_row(&mut self, index: usize, list: usize) -> Result<(), NoRoom> {
        let (class, member, capacity) = (&self.slice.class, &self.slice.members[index], self.packer.capacity);
        if list >= member.reach.len {
            return Ok(());
        }
        let mut lists = [0..0, 0..0];
        for phase in Phase::BOTH.map(|phase| phase as usize) {
            lists[phase] = self.list(self.members[index].0[phase], list)?;
            if lists[phase].is_empty() {
                return Ok(());
            }
        }
        for (phase, list) in lists.iter().enumerate() {
            self.block_counts[phase] += (list.end - list.start).div_ceil(self.placements_per_block[phase]) as usize;
        }
        if self.batch.rows.len() + self.pending.len() == capacity.rows
            || self.block_counts.iter().any(|&blocks| blocks > capacity.blocks)
            || (class.searches[0].depth <= SHALLOW_DEPTH && lists[0].len() > LONGEST_SHALLOW_LIST)
        {
            return Err(NoRoom);
        }
        let weights = self.members[index].1.weights(class, member, list, &mut self.batch.weights, capacity.weights)?;
        self.pending.push(Pending { member: index, weights, lists });
        Ok(())
    }

    /// Where a quarter's placements on odd set number `list` are, listing them if no other row set has.
    fn list(&mut self, source: usize, list: usize) -> Result<Range<u32>, NoRoom> {
        let (Slice { class, pins, .. }, Packer { capacity, ranks, halt }) = (self.slice, self.packer);
        let Source { quarter, lister, latest } = &mut self.sources[source];
        if let Some((_, found)) = latest.as_ref().filter(|(listed, _)| *listed == list) {
            return Ok(found.clone());
        }
        let lister = lister.get_or_insert_with(|| {
            let even = Quarter { columns: Parity::Even, ..*quarter };
            let pinned = even_pins(pins, quarter.color).fold(0, |all, (row, file)| all | even.diagonals(row, file));
            let lister = Lister::new(*quarter, pins, pinned, ranks, halt);
            self.lister_bytes += lister.bytes();
            lister
        });
        if self.lister_bytes > capacity.lister_bytes {
            return Err(NoRoom);
        }
        let placements = &mut self.batch.placements;
        let start = placements.as_slice().len() as u32;
        let files = pack(quarter.color.lines(class.size, class.odd.sets()[list]), Parity::Odd);
        lister.list(files.into(), placements)?;
        let found = start..placements.as_slice().len() as u32;
        *latest = Some((list, found.clone()));
        Ok(found)
    }

    /// Lays the rows out job by job, so that a lane seldom has to change jobs.
    fn seal(mut self, lists: usize) {
        let (class, batch) = (&self.slice.class, self.batch);
        batch.searches = Some(class.searches);
        self.pending.sort_by_key(|pending| pending.member);
        let mut pending = self.pending.into_iter().peekable();
        for (index, member) in self.slice.members.iter().enumerate() {
            if batch.shares.last().is_none_or(|share| share.job_id != member.job_id) {
                batch.shares.push(Share { job_id: member.job_id, measure: 0, job_measure: member.job_measure });
            }
            let job = batch.shares.len() - 1;
            batch.shares[job].measure += lists as u128 * u128::from(self.slice.row_measure);
            let route = |color| Route::new(member.row_set.quarter(color, Parity::Even), &class.pins);
            let [tally, lookup] = class.colors.map(route);
            while let Some(Pending { weights, lists, .. }) = pending.next_if(|pending| pending.member == index) {
                let row = batch.rows.len() as u32;
                batch.rows.push(TableRow { tally, lookup, job: job as u32, weights });
                for (phase, list) in lists.into_iter().enumerate() {
                    let (end, length) = (list.end, self.placements_per_block[phase]);
                    batch.blocks[phase].extend(list.step_by(length as usize).map(|first| Block {
                        first_placement: first,
                        row_and_count: row << 8 | length.min(end - first) << self.part_bits[phase],
                    }));
                }
            }
        }
    }
}
