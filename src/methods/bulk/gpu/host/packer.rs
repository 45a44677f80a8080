//! Turns orders into tasks and products, for as long as a batch has room.
//!
//! A stretch goes into a batch whole or not at all: white's tables and then black's, each with the table rows that
//! [`Homes`] lays out. Each section of a table row gets *tasks*, which tally into it. Each odd strand gets a *product*,
//! which multiplies white's cells by black's.
//!
//! A list depends only on the shape of its board rows and of its files. It is made with its top board row as row 1 and
//! its lowest file as file 0, and serves every table row of those shapes: a task rotates its diagonals into place.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use rustc_hash::FxHashMap;
use web_time::Instant;

use super::batch::{Batch, MOST_JOBS, Product};
use super::homes::{Homes, Shape};
use super::lister::{Lister, NoRoom};
use super::order::Order;
use super::table::{Section, cells_per_row};
use super::tallied::Stretch;
use super::task::{ColorRows, Task};
use super::variant::WorkgroupSizes;
use crate::methods::bulk::{Color, Parity, pack};
use crate::seam::JobId;

/// What a task aims at for each lane. A longer one wastes less on starting and ending, but the GPU idles for about
/// one task at the end of each pass. This is a few milliseconds on a card.
const TASK_STEPS: f64 = 32_768.0;
/// What a lane takes to start and to end a task.
const STEPS_AROUND_A_TASK: f64 = 64.0;
/// Each adds less than 2^16 to a cell of the table, which has 32 bits.
pub const MOST_SECTION_TASKS: u32 = 1 << 16;

/// Each producer has one.
pub struct Packer {
    workgroup_sizes: WorkgroupSizes,
    /// By the shape of their rows. They are kept from batch to batch, since all orders of a job need the same.
    listers: FxHashMap<u32, Lister>,
    lister_bytes: usize,
    held: Held,
}

/// Where the current batch has what tasks and products can share.
#[derive(Default)]
struct Held {
    /// By the shapes of their rows and files.
    lists: FxHashMap<(u32, u16), Range<u32>>,
    /// By their weighting.
    strands: FxHashMap<(JobId, u64), Range<u32>>,
}

impl Packer {
    pub fn new(workgroup_sizes: WorkgroupSizes) -> Self {
        Self { workgroup_sizes, listers: FxHashMap::default(), lister_bytes: 0, held: Held::default() }
    }

    /// Moves the front of an order into a batch, until the batch is full or, once it has moved anything, the
    /// deadline has passed. Returns what is left, and then nothing more may be added to the batch.
    pub fn pack(&mut self, mut order: Order, batch: &mut Batch, deadline: Instant, halt: &AtomicBool) -> Option<Order> {
        if batch.parts.is_empty() {
            self.held = Held::default();
        }
        if batch.place_of(order.job.id) == MOST_JOBS {
            return Some(order);
        }
        let mut layout = None;
        while let Some(stretch) = order.stretches.last() {
            let weighting = |&odd: &u16| Some((odd, order.job.piece.weighting(stretch, odd)?));
            let (odd, weightings): (Vec<u16>, Vec<u64>) = order.odd.iter().filter_map(weighting).unzip();
            // Most stretches of an order want the same strands.
            layout.take_if(|(earlier, _)| *earlier != odd);
            let (odd, homes) = layout.get_or_insert_with(|| {
                let homes = order.job.wanted.each_ref().map(|wanted| Homes::new(wanted, &odd, &order.pins));
                (odd, homes)
            });
            let mark = batch.mark();
            if (Loading { packer: self, order: &order, stretch, homes, batch, halt }).add(odd, &weightings).is_err() {
                batch.return_to(mark);
                break;
            }
            batch.add_part(order.part(stretch));
            order.stretches.pop();
            if Instant::now() > deadline {
                break;
            }
        }
        (!order.stretches.is_empty()).then_some(order)
    }
}

/// One stretch on its way into one batch.
struct Loading<'a> {
    packer: &'a mut Packer,
    order: &'a Order,
    stretch: &'a Stretch,
    /// By color.
    homes: &'a [Homes; 2],
    batch: &'a mut Batch,
    halt: &'a AtomicBool,
}

impl Loading<'_> {
    fn add(&mut self, odd: &[u16], weightings: &[u64]) -> Result<(), NoRoom> {
        let (size, pins) = (self.order.job.piece.size(), self.order.job.piece.pins());
        let tables = Color::BOTH.map(|color| self.stretch.tables(size, color));
        if odd.is_empty() || tables[0].iter().all(Option::is_none) {
            return Ok(());
        }
        let table_rows = [0, 1].map(|color| tables[color].len() * self.homes[color].table_rows);
        let first_rows = [self.batch.table_rows, self.batch.table_rows + table_rows[0]];
        self.batch.table_rows += table_rows[0] + table_rows[1];
        if !self.batch.fits() {
            return Err(NoRoom);
        }
        for (color, tables) in Color::BOTH.into_iter().zip(&tables) {
            let starts = (first_rows[color as usize]..).step_by(self.homes[color as usize].table_rows);
            for (first_row, turn) in starts.zip(tables).filter_map(|(row, &turn)| Some((row, turn?))) {
                self.add_table(color, &ColorRows::new(size, self.stretch.rows, turn, color, &pins), first_row)?;
            }
        }
        let cells = |rows: usize| (rows * cells_per_row(size)) as u32;
        for (index, (&odd, &weighting)) in odd.iter().zip(weightings).enumerate() {
            let strands = self.strands(odd, weighting);
            self.batch.products.push(Product {
                views: [0, 1].map(|color| self.homes[color].packed_view(index, first_rows[color])),
                strides: self.homes.each_ref().map(|homes| cells(homes.table_rows)),
                spans: table_rows.map(cells),
                first_strand: strands.start,
                strand_count: strands.len() as u32,
                white_moves: self.stretch.white_moves(size),
                turns: self.stretch.turns.len() as u32,
                job: self.batch.place_of(self.order.job.id) as u32,
                padding: 0,
            });
        }
        if self.batch.fits() { Ok(()) } else { Err(NoRoom) }
    }

    fn add_table(&mut self, color: Color, rows: &ColorRows, first_row: usize) -> Result<(), NoRoom> {
        let (search, steps) = (self.order.job.searches[color as usize], self.order.job.steps[color as usize]);
        for shape in &self.homes[color as usize].shapes {
            let list = self.list(rows, shape)?;
            for (row, files) in shape.rows.iter().enumerate().filter_map(|(row, &files)| Some((row, files?))) {
                let (table_row, slack) = (first_row + shape.first_row + row, shape.least_slack + row as u32);
                for section in Section::all(search.size, search.queens, files, row > 0) {
                    let forced = section.forced.count_ones();
                    let (variant, steps) = (search.variant(forced), steps[forced as usize]);
                    let lanes = f64::from(self.packer.workgroup_sizes.of(search.size, variant));
                    let longest = ((TASK_STEPS * lanes / steps) as u32).clamp(1, self.batch.room.task_placements);
                    let tasks = self.batch.tasks.entry(variant).or_default();
                    let earlier_tasks = tasks.len();
                    rows.for_each_task(table_row, slack, files, section, |task: Task| {
                        let steps = |list: &Range<u32>| list.len() as f64 * steps + STEPS_AROUND_A_TASK * lanes;
                        tasks.extend(even_cuts(&list, longest).map(|list| task.for_list(&list, steps(&list) as u32)));
                    });
                    if tasks.len() - earlier_tasks > MOST_SECTION_TASKS as usize {
                        return Err(NoRoom);
                    }
                }
            }
        }
        Ok(())
    }

    /// Where the placements of some listed rows on a shape are. It lists them if no other table has.
    fn list(&mut self, rows: &ColorRows, shape: &Shape) -> Result<Range<u32>, NoRoom> {
        let (quarter, pins, packer) = (rows.listed(), &self.order.pins, &mut *self.packer);
        if !pins.is_empty() {
            let allowed = |row| shape.view.moved(pack(pins.allowed(quarter.size, rows.on_the_board(row)), Parity::Odd));
            return Lister::new(quarter, allowed).list(shape.files, &mut self.batch.placements, self.halt);
        }
        if let Some(list) = packer.held.lists.get(&(quarter.rows, shape.files)) {
            return Ok(list.clone());
        }
        if packer.lister_bytes > self.batch.room.lister_bytes {
            packer.listers.clear();
            packer.lister_bytes = 0;
        }
        let lister = packer.listers.entry(quarter.rows).or_insert_with(|| {
            let lister = Lister::new(quarter, |_| u16::MAX);
            packer.lister_bytes += lister.bytes();
            lister
        });
        let list = lister.list(shape.files, &mut self.batch.placements, self.halt)?;
        packer.held.lists.insert((quarter.rows, shape.files), list.clone());
        Ok(list)
    }

    /// Where the even strands are, with the weights that they have beside this odd one.
    fn strands(&mut self, odd: u16, weighting: u64) -> Range<u32> {
        let (job, strands) = (&self.order.job, &mut self.batch.strands);
        let add = || {
            let start = strands.len() as u32;
            let weighted = job.even.iter().zip(job.piece.weights(self.stretch, odd, &job.even));
            strands.extend(
                weighted.filter(|&(_, weight)| weight > 0).map(|(&even, weight)| weight << 16 | u32::from(even)),
            );
            start..strands.len() as u32
        };
        self.packer.held.strands.entry((job.id, weighting)).or_insert_with(add).clone()
    }
}

/// As few parts of at most `longest` as cover a range, all about equally long.
fn even_cuts(range: &Range<u32>, longest: u32) -> impl Iterator<Item = Range<u32>> {
    let len = range.len() as u32;
    let part = if len <= longest { longest } else { len.div_ceil(len.div_ceil(longest)) };
    range.clone().step_by(part as usize).map(move |start| start..range.end.min(start + part))
}
