//! The tally kernel on the CPU, to count what it does: the nodes of its trees, and the rounds that its waves take.

use crate::board::members;
use crate::methods::bulk::gpu::device::round::Pipeline;
use crate::methods::bulk::gpu::host::task::{ONLY_ROUTE, Task};

/// A node, as the root of all that is below it. It keeps diagonals, where the shader keeps a mask for each row.
#[derive(Clone, Copy, Default)]
pub struct Tree {
    diagonals: [u32; 2],
    positions: u64,
    rows_left: u32,
    unused_files: u32,
    open: u32,
}

pub fn routes(task: Task) -> u32 {
    task.placements_and_routes >> 16
}

/// The diagonals through file 0.
fn diagonal_bits(positions: u64, row: u32) -> [u32; 2] {
    let position = (positions >> (4 * row)) as u32 & 15;
    [position, 16 - position]
}

impl Tree {
    pub fn new(task: Task, route: u32, placement: u64) -> Self {
        let all = u64::from(task.positions[1]) << 32 | u64::from(task.positions[0]);
        let forced = diagonal_bits(all, route)
            .map(|bit| (u32::from(route != ONLY_ROUTE) << bit).rotate_right(task.placements_and_routes >> 13 & 7));
        let before = [0, 1].map(|way| task.diagonals[way] | forced[way]);
        let placed = [0, 1].map(|way| ((placement >> (32 * way)) as u32).rotate_right(task.shape >> (8 * way)));
        let files = if (0..2).any(|way| placed[way] & before[way] != 0) { 0 } else { task.files & 0xffff };
        let positions = all >> (4 * route + 4) << (4 * route) | all & ((1 << (4 * route)) - 1);
        Self::at([0, 1].map(|way| placed[way] | before[way]), positions, task.shape >> 24, files)
    }

    fn at(diagonals: [u32; 2], positions: u64, rows_left: u32, unused_files: u32) -> Self {
        let [rising, falling] = diagonal_bits(positions, rows_left.saturating_sub(1));
        let open = unused_files & !(diagonals[0] >> rising | diagonals[1] >> falling);
        Self { diagonals, positions, rows_left, unused_files, open }
    }

    fn child(self, file: u32) -> Self {
        let bits = diagonal_bits(self.positions, self.rows_left - 1);
        let diagonals = [0, 1].map(|way| self.diagonals[way] | 1 << (bits[way] + file));
        Self::at(diagonals, self.positions, self.rows_left - 1, self.unused_files ^ 1 << file)
    }

    /// Its nodes, and how many of those are leaves.
    pub fn count(self) -> (u64, u64) {
        let children = u64::from(self.open.count_ones());
        if self.rows_left <= 1 {
            return (children, children);
        }
        members(self.open)
            .map(|file| self.child(file).count())
            .fold((children, 0), |sum, more| (sum.0 + more.0, sum.1 + more.1))
    }
}

#[derive(Default)]
pub struct Waves {
    /// How often a wave ran a round, and changed a route, be it for a single lane.
    pub rounds: u64,
    pub route_changes: u64,
    /// Of all lanes, each until it has nothing left to do.
    pub lane_rounds: u64,
    pub leaves: u64,
}

#[derive(Clone, Default)]
struct Lane {
    stages: [Tree; 12],
    next_row_files: u32,
    route: u32,
    has_tickets: bool,
}

impl Waves {
    /// Runs a workgroup, whose waves take turns at a round each.
    pub fn run(&mut self, task: Task, placements: &[u64], pipeline: &Pipeline, lanes: u32, wave_size: usize) {
        let (bits, top) = (pipeline.part_bits, pipeline.depth as usize - 1);
        let share = |share: u32, bits: u32| (0xffff / ((1 << (1 << bits)) - 1)) << (share % (1 << bits));
        let first = |lane| Lane { route: lane * (pipeline.depth + 1) / lanes, ..Default::default() };
        let (mut lanes, mut drawn, mut unspent): (Vec<Lane>, _, _) =
            ((0..lanes).map(first).collect(), [0; 13], routes(task));
        let mut rounds_before = None;
        while rounds_before.replace(self.rounds) != Some(self.rounds) {
            for wave in lanes.chunks_mut(wave_size) {
                let mut changes_route = false;
                for lane in wave.iter_mut().filter(|lane| !lane.is_busy() && unspent != 0) {
                    lane.route = members(unspent & u32::MAX << lane.route).chain(members(unspent)).next().unwrap();
                    (lane.has_tickets, changes_route) = (true, true);
                }
                self.rounds += u64::from(wave.iter().any(Lane::is_busy));
                self.route_changes += u64::from(changes_route);
                for lane in wave.iter_mut().filter(|lane| lane.is_busy()) {
                    if lane.has_tickets && lane.stages[top].open == 0 {
                        let ticket = drawn[lane.route as usize];
                        drawn[lane.route as usize] += 1;
                        lane.has_tickets = ticket >> bits < task.placements();
                        unspent &= !(u32::from(!lane.has_tickets) << lane.route);
                        if lane.has_tickets {
                            let placement = placements[(task.first_placement + (ticket >> bits)) as usize];
                            lane.stages[top] = Tree::new(task, lane.route, placement);
                            lane.stages[top].open &= share(ticket >> (bits / 2), bits - bits / 2);
                            lane.next_row_files = share(ticket, bits / 2);
                        }
                    }
                    self.lane_rounds += 1;
                    self.leaves +=
                        pipeline.round.iter().filter(|&&stage| lane.visit(stage as usize, top)).count() as u64;
                }
            }
        }
    }
}

impl Lane {
    fn is_busy(&self) -> bool {
        self.has_tickets || self.stages.iter().any(|stage| stage.open != 0)
    }

    /// True for a leaf.
    fn visit(&mut self, stage: usize, top: usize) -> bool {
        let node = &self.stages[stage];
        if node.open == 0 || (stage > 0 && self.stages[stage - 1].open != 0) {
            return false;
        }
        if stage > 0 {
            self.stages[stage - 1] = node.child(node.open.trailing_zeros());
            self.stages[stage - 1].open &= if stage == top { self.next_row_files } else { 0xffff };
        }
        self.stages[stage].open &= self.stages[stage].open - 1;
        stage == 0
    }
}
