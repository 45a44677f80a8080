//! The two ways in which a lane walks a tree, and the order in which a pipeline visits its stages.

use super::card::Source;
use super::route::has_even_pins;
use crate::board::Size;
use crate::gpu::Adapter;
use crate::methods::bulk::restriction::Pins;

/// Up to this size, compiling the pipelines would take longer than the count.
const LARGEST_LOOPED_BOARD: u32 = 15;
/// Bounds a round's code size and, with `COUNT_LIMIT` in the shaders, its 32-bit sum.
const MOST_SWEEPS: u32 = 16;
/// A round of the loop. Each pass visits at most one leaf, and counts as three steps.
const LOOP_PASSES: u32 = 4;
/// A tree is cut into parts of at least this many nodes. With smaller parts, the lanes at work share
/// fewer table rows and so hit the cache more often, but they refill more often too.
const PART_NODES: f64 = 200.0;
pub const MOST_PART_BITS: u32 = 3;
/// A list for such a pipeline has at most 8! placements, each adds at most 8! to a cell, and 8! * 8! < 2^32.
const DEEPEST_THAT_CANNOT_WRAP: u32 = 8;

/// The number of even columns.
pub fn files(size: Size) -> u32 {
    size.get().div_ceil(2)
}

/// The bits that a set of files takes in a cell's number. All boards that only loop have the same.
pub fn width(size: Size) -> u32 {
    files(size).max(LARGEST_LOOPED_BOARD.div_ceil(2))
}

pub fn cells_per_row(size: Size) -> usize {
    1 << (width(size) - 1)
}

/// Whether work with so many white queens runs in pipelines.
///
/// With over 72% of the queens on one color there is hardly any work, and it can be hard to find a solution, which a
/// probe of a pipeline would need. Pins on the even columns would call for pipelines of every depth.
pub fn has_pipelines(size: Size, white_queens: u32, pins: &Pins) -> bool {
    let most_queens = white_queens.max(size.get() - white_queens);
    size.get() > LARGEST_LOOPED_BOARD && 100 * most_queens <= 72 * size.get() && !has_even_pins(pins)
}

/// How a stage that cannot move is left as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Descent {
    Branch,
    /// Slower, but SwiftShader takes minutes and gigabytes to compile a few dozen branches in a row.
    Select,
}

impl Descent {
    pub fn suiting(adapter: &Adapter) -> Self {
        if adapter.name.to_lowercase().contains("swiftshader") { Self::Select } else { Self::Branch }
    }
}

/// The trees of one search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tree {
    pub size: Size,
    /// The queens that it places.
    pub depth: u32,
    /// Whether its root chooses the row of a queen on file 0, and not the file of one in the first row.
    pub at_edge: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Walk {
    /// `shaders/bulk_loop.wgsl`, for any tree that is not at the edge.
    Loop,
    /// `shaders/bulk_pipeline.wgsl`. Each tree is searched in `1 << part_bits` parts.
    Pipeline { tree: Tree, part_bits: u32 },
}

impl Walk {
    pub fn part_bits(self) -> u32 {
        match self {
            Self::Loop => 0,
            Self::Pipeline { part_bits, .. } => part_bits,
        }
    }

    pub fn starts_at_edge(self) -> bool {
        matches!(self, Self::Pipeline { tree, .. } if tree.at_edge)
    }

    /// `FRAMES` in the shaders.
    pub fn frames(self) -> usize {
        match self {
            Self::Loop => 1,
            Self::Pipeline { tree, .. } => tree.depth as usize,
        }
    }

    pub fn may_wrap_a_cell(self) -> bool {
        !matches!(self, Self::Pipeline { tree, .. } if tree.depth <= DEEPEST_THAT_CANNOT_WRAP)
    }

    /// The start of a search kernel, which adds its own constants and parts.
    pub fn source(self, entry: &'static str, workgroup_size: u32, descent: Descent) -> Source {
        let mut constants = vec![("PART_BITS", self.part_bits()), ("MAY_WRAP", self.may_wrap_a_cell().into())];
        let parts = match self {
            Self::Loop => {
                constants.extend([("LOOP_PASSES", LOOP_PASSES), ("ROUND_STEPS", 3 * LOOP_PASSES)]);
                vec![include_str!("../../../../shaders/bulk_loop.wgsl").into()]
            }
            Self::Pipeline { tree, part_bits } => {
                let round = tree.round(part_bits);
                constants.extend([("DEPTH", tree.depth), ("ROUND_STEPS", round.len() as u32)]);
                vec![include_str!("../../../../shaders/bulk_pipeline.wgsl").into(), unroll(tree, &round, descent)]
            }
        };
        Source { entry, workgroup_size, constants, parts }
    }
}

/// Stages stay in registers only while every index into them is a constant, so the host unrolls each loop over them.
fn unroll(tree: Tree, round: &[u32], descent: Descent) -> String {
    let visit = |&stage: &u32| match descent {
        _ if stage == 0 => "visit_leaf(); ".into(),
        _ if stage == tree.depth - 1 && tree.at_edge => "descend_from_edge(); ".into(),
        Descent::Branch => format!("descend({stage}u); "),
        Descent::Select => format!("descend_by_select({stage}u); "),
    };
    let visits: String = round.iter().map(visit).collect();
    let trims: String = (0..tree.depth).map(|stage| format!("trim({stage}u); ")).collect();
    let shifts: String = (1..tree.depth).map(|stage| format!("stages[{}] = stages[{stage}]; ", stage - 1)).collect();
    let open: Vec<String> = (0..tree.depth).map(|stage| format!("stages[{stage}].open")).collect();
    let functions = [
        format!("fn run_round() {{ {visits}}}"),
        format!("fn prepare_to_unload() {{ {trims}}}"),
        format!("fn shift_stages_down() {{ {shifts}}}"),
        format!("fn is_idle() -> bool {{ return ({}) == 0u; }}", open.join(" | ")),
    ];
    functions.join("\n")
}

impl Tree {
    /// A rough guess.
    pub fn nodes(self) -> f64 {
        self.level_widths().iter().sum()
    }

    /// The parts that a tree is cut into for its size alone, as a power of two.
    pub fn part_bits(self) -> u32 {
        ((self.nodes() / PART_NODES).max(1.0).log2() as u32).min(MOST_PART_BITS)
    }

    /// The stages that one round visits, in order. Stage 0 is the leaf.
    ///
    /// Any order that holds every stage gives the same count. This one visits wide levels more often,
    /// by exponents that were fitted to a simulation of the pipeline on real trees.
    fn round(self, part_bits: u32) -> Vec<u32> {
        let widths = self.level_widths();
        let widest = widths.iter().copied().fold(0.0, f64::max);
        let sweeps = ((widest / f64::from(1 << part_bits)).powf(0.6).round() as u32).clamp(2, MOST_SWEEPS);
        let visits = |stage: u32| {
            let (above, from_here) = widths.split_at(widths.len() - 1 - stage as usize);
            // Below the widest level, nodes come in bursts, and a slow stage would hold up those above.
            let exponent = if above.contains(&widest) { 0.25 } else { 0.7 };
            let visits = f64::from(sweeps) * (from_here[0] / widest).powf(exponent);
            // A visit to the edge reads memory, and so costs more than others.
            (if above.is_empty() && self.at_edge { visits } else { visits.round() } as u32).max(1)
        };
        let sweep = |sweep: u32| {
            let is_due = move |&stage: &u32| sweep * visits(stage) % sweeps < visits(stage);
            (0..self.depth).rev().filter(is_due)
        };
        (0..sweeps).flat_map(sweep).collect()
    }

    /// A rough guess at the nodes on each level, from the top.
    fn level_widths(self) -> Vec<f64> {
        let (files, depth) = (f64::from(files(self.size)), f64::from(self.depth));
        let next_level = |nodes: &mut f64, level: u32| {
            let attackers = depth + 0.68 * f64::from(level);
            let unattacked = (1.0 - 0.76 * attackers / files).max(0.15).powi(2);
            *nodes *= (files - f64::from(level)) * unattacked;
            Some(*nodes)
        };
        // File 0 is in `depth` of every `files` sets, and its squares are attacked less than most.
        let roots = if self.at_edge { 1.25 * depth / files } else { 1.0 };
        (0..self.depth).scan(roots, next_level).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_round_visits_every_stage_and_few_enough_leaves() {
        for size in (LARGEST_LOOPED_BOARD + 1..=Size::MAX).map(|n| Size::new(n).unwrap()) {
            for (depth, at_edge) in (2..=files(size)).flat_map(|depth| [(depth, false), (depth, true)]) {
                for round in (0..=MOST_PART_BITS).map(|bits| Tree { size, depth, at_edge }.round(bits)) {
                    let visits = |stage| round.iter().filter(|&&visited| visited == stage).count();
                    assert!((0..depth).all(|stage| (1..=16).contains(&visits(stage))), "N = {size}: {round:?}");
                }
            }
        }
    }

    #[test]
    fn a_pipeline_that_does_not_check_its_cells_cannot_wrap_one() {
        for depth in 2..=12 {
            let tree = Tree { size: Size::new(32).unwrap(), depth, at_edge: false };
            let placements: u64 = (1..=u64::from(depth)).product();
            let fits = placements * placements <= u32::MAX.into();
            assert_eq!(Walk::Pipeline { tree, part_bits: 0 }.may_wrap_a_cell(), !fits, "depth {depth}");
        }
    }
}
