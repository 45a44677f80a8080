//! Turns orders into tasks and products, for as long as a batch has room.
//!
//! A *stretch* is consecutive turns of one necklace, and goes into a batch whole or not at all: white's tables and
//! then black's, each with the table rows that [`Homes`] lays out. Each table row gets *tasks*, which tally into it.
//! Each odd strand gets a *product*, which multiplies white's cells by black's.
//!
//! A list depends only on the shape of its board rows and of its files. It is made with its top board row as row 1 and
//! its lowest file as file 0, and serves every table row of those shapes: a task slides it sideways, and its route
//! says where the other board rows are from there.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use rustc_hash::FxHashMap;
use web_time::Instant;

use super::homes::{Homes, Shape};
use super::order::{self, Order, Stretch};
use super::passes::{MOST_WORKGROUPS, Tallies};
use super::variant::Variant;
use super::work::{Product, Tally, Task, Work};
use crate::methods::bulk::gpu::Packer;
use crate::methods::bulk::gpu::batch::Batch;
use crate::methods::bulk::gpu::capacity::Capacity;
use crate::methods::bulk::gpu::lister::{Lister, NoRoom};
use crate::methods::bulk::gpu::room::{Room, Rooms};
use crate::methods::bulk::gpu::route::{Route, even_pins};
use crate::methods::bulk::gpu::walk::{cells_per_row, files};
use crate::methods::bulk::lines::{Parity, members, pack};
use crate::methods::bulk::quarter::{Color, Quarter};
use crate::methods::bulk::restriction::Pins;
use crate::methods::necklace::Piece;
use crate::seam::Feed;

pub struct NecklacePacker {
    workgroup_size: u32,
    /// By the shape of their rows. They are kept from batch to batch, since all orders of a job need the same.
    listers: FxHashMap<u32, Lister>,
    /// What the current batch holds already: lists by the shapes of their rows and files, and routes by their rows
    /// and the top row of their lists.
    lists: FxHashMap<(u32, u16), Range<u32>>,
    routes: FxHashMap<(u32, u32), u32>,
}

impl Packer for NecklacePacker {
    type Piece = Piece;
    type Order = Order;
    type Work = Work;
    type Passes = Tallies;

    fn new(capacity: &Capacity) -> Self {
        let (listers, lists, routes) = Default::default();
        Self { workgroup_size: capacity.workgroup_size, listers, lists, routes }
    }

    fn orders<'f>(feed: &'f dyn Feed<Piece>, _: &'f Rooms) -> impl Iterator<Item = Order> + 'f {
        order::orders(feed)
    }

    fn pack(
        &mut self,
        mut order: Order,
        batch: &mut Batch<Work>,
        deadline: Instant,
        halt: &AtomicBool,
    ) -> Option<Order> {
        if batch.parts.is_empty() {
            self.lists.clear();
            self.routes.clear();
        }
        if !batch.can_take_jobs(1) {
            return Some(order);
        }
        let piece = &order.job.piece;
        let homes = Color::BOTH.map(|color| Homes::new(piece, color, &order.job.even, &order.odd));
        let variants =
            Color::BOTH.map(|color| [false, true].map(|edge| Variant::new(piece, color, edge, self.workgroup_size)));
        while let Some(stretch) = order.stretches.last() {
            let (table_rows, placements, mark) =
                (batch.table_rows, batch.placements.as_slice().len(), batch.work.mark());
            let mut packing = Packing { packer: self, order: &order, homes: &homes, variants, batch, halt };
            if packing.add(stretch).is_err() {
                // The batch is closed or empty now, so nothing will ask for the lists and routes that this drops.
                batch.table_rows = table_rows;
                batch.placements.truncate(placements);
                batch.work.return_to(mark);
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

    /// Any cut repeats searches, so a larger batch comes first.
    fn split(order: Order, room: Room, rooms: &Rooms) -> Vec<Order> {
        rooms.grow_to(2 * room.placements);
        if rooms.current().placements > room.placements { vec![order] } else { order.split() }
    }
}

/// One order on its way into one batch.
struct Packing<'a> {
    packer: &'a mut NecklacePacker,
    order: &'a Order,
    /// By color.
    homes: &'a [Homes; 2],
    /// By color: for a full row, and for an edge row.
    variants: [[Variant; 2]; 2],
    batch: &'a mut Batch<Work>,
    halt: &'a AtomicBool,
}

/// For each table that a color has during a stretch: a turn that uses it and can hold solutions, if there is one.
fn tables(stretch: &Stretch, color: Color) -> Vec<Option<u32>> {
    // Once all its rows have moved, a color is back at its first table, N rows further down.
    let period = stretch.necklace.rows_at(0, color).count_ones().max(1) as usize;
    let (mut tables, mut moves) = (Vec::new(), 0);
    for turn in stretch.turns.clone() {
        tables.resize(tables.len().max(moves % period + 1), None);
        if stretch.live_turns >> turn & 1 == 1 {
            tables[moves % period].get_or_insert(turn);
        }
        moves += usize::from(stretch.necklace.color_of_row(turn) == color);
    }
    tables
}

/// The rows of one table, on the board of a turn.
struct Table {
    color: Color,
    /// Those that the host lists, and those that the GPU searches.
    odd: Quarter,
    even: Quarter,
}

impl Table {
    fn top_row(&self) -> u32 {
        self.odd.rows.trailing_zeros() % 32
    }

    /// The listed quarter, moved so that its top row is row 1.
    fn listed(&self) -> Quarter {
        Quarter { color: Color::White, rows: self.odd.rows >> self.top_row() << 1, ..self.odd }
    }

    /// [`Quarter::diagonal_bits`] of a searched row that has moved with the listed ones, modulo 32. It may have left
    /// the board.
    fn diagonal_bits(&self, row: u32) -> [u32; 2] {
        let moved = (row as i32 + 1 - self.top_row() as i32) / 2;
        [moved, files(self.odd.size) as i32 - 1 - moved].map(|bit| bit.rem_euclid(32) as u32)
    }
}

impl Packing<'_> {
    fn add(&mut self, stretch: &Stretch) -> Result<(), NoRoom> {
        let tables = Color::BOTH.map(|color| tables(stretch, color));
        if tables[0].iter().all(Option::is_none) {
            return Ok(());
        }
        let rows = [0, 1].map(|color| tables[color].len() * self.homes[color].table_rows);
        let first_rows = [self.batch.table_rows, self.batch.table_rows + rows[0]];
        self.batch.table_rows += rows[0] + rows[1];
        if self.batch.table_rows > self.batch.room.table_rows {
            return Err(NoRoom);
        }
        for (color, tables) in Color::BOTH.into_iter().zip(&tables) {
            let rows = (first_rows[color as usize]..).step_by(self.homes[color as usize].table_rows);
            for (first_row, turn) in rows.zip(tables).filter_map(|(row, &turn)| Some((row, turn?))) {
                let [even, odd] = Parity::BOTH.map(|columns| stretch.necklace.quarter(turn, color, columns));
                self.add_table(&Table { color, odd, even }, first_row)?;
            }
        }
        self.add_products(stretch, first_rows, rows);
        let Batch { room, work, .. } = self.batch;
        if work.bytes() <= room.work_bytes && work.products.len() <= MOST_WORKGROUPS { Ok(()) } else { Err(NoRoom) }
    }

    fn add_table(&mut self, table: &Table, first_row: usize) -> Result<(), NoRoom> {
        let homes = &self.homes[table.color as usize];
        let route = self.route(table);
        for shape in &homes.shapes {
            let list = self.list(table, shape)?;
            for (slack, &files) in shape.rows.iter().enumerate().filter(|(_, files)| **files != 0 && !list.is_empty()) {
                let variant = self.variants[table.color as usize][usize::from(slack > 0)];
                let slide = (homes.first_slide + slack as i32).rem_euclid(32) as u32;
                let row_and_slide = ((first_row + shape.first_row + slack) as u32) << 5 | slide;
                let task = |placements: Range<u32>| Task {
                    first_placement: placements.start,
                    count_and_files: u32::from(files) << 16 | placements.len() as u32,
                    route: route + u32::from(variant.walk.starts_at_edge()),
                    row_and_slide,
                };
                self.tasks_of(variant).extend(even_cuts(list.clone(), variant.task_placements).map(task));
            }
        }
        Ok(())
    }

    fn tasks_of(&mut self, Variant { walk, steps_per_placement, .. }: Variant) -> &mut Vec<Task> {
        let tallies = &mut self.batch.work.tallies;
        let is_it = |tally: &Tally| tally.walk == walk && tally.steps_per_placement == steps_per_placement;
        let place = tallies.iter().position(is_it).unwrap_or_else(|| {
            tallies.push(Tally { walk, steps_per_placement, tasks: Vec::new() });
            tallies.len() - 1
        });
        &mut tallies[place].tasks
    }

    /// Where the placements of a table's listed rows on a shape are. It lists them if no other table has.
    fn list(&mut self, table: &Table, shape: &Shape) -> Result<Range<u32>, NoRoom> {
        let (quarter, pins, packer) = (table.listed(), &self.order.pins, &mut *self.packer);
        if !pins.is_empty() {
            let allowed = |row: u32| pack(pins.allowed(quarter.size, row - 1 + table.top_row()), Parity::Odd);
            // The GPU does not place the queens that are pinned on even columns, so their diagonals go in the list.
            let pinned = even_pins(&self.order.job.piece.restriction.pins, table.color).fold(0, |all, (row, file)| {
                let [rising, falling] = table.diagonal_bits(row).map(|bit| 1u64 << ((bit + file) % 32));
                all | rising | falling << 32
            });
            let lister = Lister::new(quarter, |row| shape.view.moved(allowed(row)), pinned);
            return lister.list(shape.files, &mut self.batch.placements, self.halt);
        }
        if let Some(list) = packer.lists.get(&(quarter.rows, shape.files)) {
            return Ok(list.clone());
        }
        if packer.listers.values().map(Lister::bytes).sum::<usize>() > self.batch.room.lister_bytes {
            packer.listers.clear();
        }
        let lister = packer.listers.entry(quarter.rows).or_insert_with(|| Lister::new(quarter, |_| u16::MAX, 0));
        let list = lister.list(shape.files, &mut self.batch.placements, self.halt)?;
        packer.lists.insert((quarter.rows, shape.files), list.clone());
        Ok(list)
    }

    /// The place of a table's routes: see [`routes`].
    fn route(&mut self, table: &Table) -> u32 {
        let pins = &self.order.job.piece.restriction.pins;
        let out = &mut self.batch.work.routes;
        let mut add = || {
            let place = out.len() as u32;
            out.extend(routes(table, pins));
            place
        };
        if pins.is_empty() {
            *self.packer.routes.entry((table.even.rows, table.top_row())).or_insert_with(add)
        } else {
            add()
        }
    }

    fn add_products(&mut self, stretch: &Stretch, first_rows: [usize; 2], rows: [usize; 2]) {
        let (job, place) = (&self.order.job, self.batch.place_of(self.order.job.id));
        let work = &mut self.batch.work;
        if work.products.last().is_none_or(|last| last.job != place) {
            work.strands
                .extend(job.even.iter().map(|&strand| job.piece.strand_weight(strand) << 16 | u32::from(strand)));
        }
        let cells = |rows: usize| (rows * cells_per_row(job.piece.size)) as u32;
        for (index, &strand) in self.order.odd.iter().enumerate() {
            let view = |color: usize| {
                let (homes, view) = (&self.homes[color], self.homes[color].views[index]);
                view.packed(first_rows[color] + homes.shapes[view.shape].first_row)
            };
            work.products.push(Product {
                views: [0, 1].map(view),
                strides: self.homes.each_ref().map(|homes| cells(homes.table_rows)),
                spans: rows.map(cells),
                first_strand: (work.strands.len() - job.even.len()) as u32,
                strand_count: job.even.len() as u32,
                white_moves: stretch.necklace.rows_at(stretch.turns.start, Color::White),
                turns: stretch.turns.len() as u32,
                weights: stretch.weight << 8 | job.piece.strand_weight(strand),
                job: place,
            });
        }
    }
}

/// The route through a table's unpinned rows. Then, for its edge rows, one that stands at the topmost row, and one
/// for each row that may take file 0, from the top: it leads from the topmost row through all the others.
fn routes(table: &Table, pins: &Pins) -> Vec<Route> {
    let order: Vec<u32> = table.even.row_order().into_iter().filter(|&row| pins.column(row).is_none()).collect();
    let pinned_files = even_pins(pins, table.color).map(|(_, file)| 1 << file).sum();
    let through = |rows: &[u32]| Route::new(rows, |row| table.diagonal_bits(row), pinned_files);
    let downwards: Vec<u32> = members(table.even.rows).collect();
    let without = |&edge: &u32| {
        let others = order.iter().copied().filter(|&row| row != edge);
        through(&downwards[..1].iter().copied().chain(others).collect::<Vec<_>>())
    };
    [through(&order), through(&downwards)].into_iter().chain(downwards.iter().map(without)).collect()
}

/// As few stretches of at most `longest` as cover a range, all about equally long.
fn even_cuts(range: Range<u32>, longest: u32) -> impl Iterator<Item = Range<u32>> {
    let length = (range.len() as u32).div_ceil((range.len() as u32).div_ceil(longest));
    range.clone().step_by(length as usize).map(move |start| start..range.end.min(start + length))
}
