//! What a workgroup searches: which rows, in which order, and around which queens.
//!
//! Rows are filled from the middle of the color's own queens. At N = 28, with 7 and 8 queens, that saves 3% and 5% of
//! the nodes against the board's middle. Other orders were counted, and cost more than they save:
//!
//! | Order | Saves | But |
//! |---|---|---|
//! | By free squares in 16 of a task's placements | 2%, 3% | That is less |
//! | Anew for each tree | 6%, 12% | Each tree would be a route, for which a lane must run empty |
//! | The tightest row at every node | 19%, 42% | A node would carry its attacks, at about twice the cost |
//! | Stopping when any row is full | 2%, 15% | Two more instructions for each row of each descent |

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::table::{Section, cells_per_row, files};
use crate::board::{Size, members};
use crate::methods::bulk::{Color, Parity, Pins, Quarter};

/// The route of a task that has no forced file. Those before it are rows, and no quarter has more.
pub const ONLY_ROUTE: u32 = 12;

/// The work of one workgroup in a tally. Twin of `Task` in `shaders/bulk_tally.wgsl`, which spells out its bits.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Task {
    pub diagonals: [u32; 2],
    pub positions: [u32; 2],
    pub first_placement: u32,
    pub placements_and_routes: u32,
    pub files: u32,
    pub first_cell: u32,
    pub shape: u32,
    /// A guess, for all its lanes together.
    pub steps: u32,
}

impl Task {
    pub fn for_list(self, list: &Range<u32>, steps: u32) -> Self {
        let placements_and_routes = self.placements_and_routes | list.len() as u32;
        Self { first_placement: list.start, placements_and_routes, steps, ..self }
    }

    pub fn placements(self) -> u32 {
        self.placements_and_routes & 0x1fff
    }
}

/// The rows of one color at one turn.
pub struct ColorRows {
    size: Size,
    /// Those that the host lists, and those that the GPU searches.
    odd: u32,
    even: u32,
    /// As `Task::positions`, for the unpinned ones of the latter.
    positions: u64,
    unpinned: u32,
    /// As (position, file).
    pinned: Vec<(u32, u32)>,
}

impl ColorRows {
    pub fn new(size: Size, white_rows: u32, turn: u32, color: Color, pins: &Pins) -> Self {
        let [even, odd] = Parity::BOTH.map(|columns| Quarter::at_turn(size, white_rows, turn, color, columns).rows);
        let position = |row: u32| (row - top_row(even)) / 2;
        // The rows nearest to the middle of the color's queens are attacked most, and so prune best when they come first.
        let (queens, sum) = ((even | odd).count_ones(), members(even | odd).sum::<u32>());
        let mut order: Vec<u32> = members(even).filter(|&row| pins.column(row).is_none()).collect();
        order.sort_by_cached_key(|row| (row * queens).abs_diff(sum));
        let positions = order.iter().fold(0, |earlier, &row| earlier << 4 | u64::from(position(row)));
        let pinned = members(even).filter_map(|row| Some((position(row), pins.column(row)? / 2))).collect();
        Self { size, odd, even, positions, unpinned: order.len() as u32, pinned }
    }

    /// The listed quarter, moved so that its top row is row 1. Its lists then serve all rows of its shape.
    pub fn listed(&self) -> Quarter {
        let rows = self.odd >> top_row(self.odd) << 1;
        Quarter { size: self.size, color: Color::White, rows, columns: Parity::Odd }
    }

    /// Where a row of [`ColorRows::listed`] is on the board.
    pub fn on_the_board(&self, listed_row: u32) -> u32 {
        listed_row - 1 + top_row(self.odd)
    }

    /// The tasks that search a section of a table row, but for their placements. That is one, unless two files are
    /// forced: the kernel gives only one of them a row, so there is a task for each row of the other.
    pub fn for_each_task(
        &self,
        table_row: usize,
        slack: u32,
        row_files: u16,
        section: Section,
        mut visit: impl FnMut(Task),
    ) {
        let diagonals = |position: u32, file: u32| {
            let [rising, falling] =
                [position, 16 - position].map(|bit| 1u64 << ((bit + file + 32 - section.fixed) % 32));
            rising | falling << 32
        };
        let rows_for = |file: u32, positions: u64, rows: u32, placed: u64| {
            let queens = (0..rows).map(move |row| (row, diagonals((positions >> (4 * row)) as u32 & 15, file)));
            queens.filter(move |(_, queen)| placed & queen == 0)
        };
        let pinned_files: u32 = self.pinned.iter().map(|(_, file)| 1 << file).sum();
        let pinned = self.pinned.iter().map(|&(position, file)| diagonals(position, file)).sum();
        let depth = self.unpinned - section.forced.count_ones();
        let mut add = |positions: u64, placed: u64, last_forced: Option<u32>| {
            let routes = |file| rows_for(file, positions, depth + 1, placed).map(|(row, _)| 1 << row).sum::<u32>();
            let halves = |bits: u64| [bits as u32, (bits >> 32) as u32];
            visit(Task {
                diagonals: halves(placed),
                positions: halves(positions),
                placements_and_routes: last_forced
                    .map_or(1 << ONLY_ROUTE << 16, |file| routes(file) << 16 | (section.fixed - file) << 13),
                files: (u32::from(row_files) & !pinned_files) >> section.fixed | pinned_files >> section.fixed << 16,
                first_cell: (table_row * cells_per_row(self.size)) as u32 + u32::from(section.taken >> 1),
                shape: depth << 24 | section.fixed << 16 | self.rotations(slack, section),
                ..Task::default()
            })
        };
        let mut forced = members(section.forced.into());
        match [forced.next(), forced.next()] {
            [Some(first), last @ Some(_)] => {
                for (row, queen) in rows_for(first, self.positions, self.unpinned, pinned) {
                    let later = self.positions & ((1 << (4 * row)) - 1);
                    add(self.positions >> (4 * row + 4) << (4 * row) | later, pinned | queen, last);
                }
            }
            [only, _] => add(self.positions, pinned, only),
        }
    }

    /// The low half of `Task::shape`, for a list that was made at file 0 and is wanted with this slack.
    fn rotations(&self, slack: u32, section: Section) -> u32 {
        // These are `Quarter::diagonal_bits`, for a top row that has moved with the listed ones and may be off the board.
        let moved = (top_row(self.even) as i32 + 1 - top_row(self.odd) as i32) / 2;
        let first_file = section.fixed as i32 + 1 - slack as i32;
        let [rising, falling] =
            [moved, files(self.size) as i32 - 1 - moved - 16].map(|bit| (bit + first_file).rem_euclid(32) as u32);
        rising | falling << 8
    }
}

fn top_row(rows: u32) -> u32 {
    rows.trailing_zeros() % 32
}
