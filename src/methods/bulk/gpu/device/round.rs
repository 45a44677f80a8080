//! The shape of a variant's pipeline, and the order in which its lanes visit the stages.
//!
//! Any round that holds every stage gives the same count. The numbers here were fitted to a simulation of workgroups on
//! real trees, and `scripts/amd-instructions` prices the outcome.

use crate::board::Size;
use crate::methods::bulk::gpu::host::{LARGEST_SMALL_BOARD, Variant, level_widths};
use crate::methods::bulk::spread::most_quarter_rows;

/// A longer round spends less on tickets, but takes longer to compile, and lets a lane wait longer for a new tree.
pub const MOST_SWEEPS: u32 = 24;
/// The least size of a tree's parts. Smaller ones let the lanes end closer together, but repeat more of the tree's
/// top. With forced queens many tickets are in vain, and each part repeats those.
const PART_NODES: f64 = 100.0;
const PART_NODES_IF_FORCED: f64 = 600.0;
const MOST_PART_BITS: u32 = 4;

pub struct Pipeline {
    pub depth: u32,
    /// Each tree is searched in `1 << part_bits` parts.
    pub part_bits: u32,
    /// The stages that a round visits, in order. Stage 0 is the leaf.
    pub round: Vec<u32>,
}

impl Pipeline {
    pub fn new(size: Size, variant: Variant, most_sweeps: u32) -> Self {
        let Variant::Fitted { queens, forced } = variant else {
            let largest_small = Size::new(LARGEST_SMALL_BOARD).expect("a valid size");
            let depth = most_quarter_rows(size).max(most_quarter_rows(largest_small));
            let visits: Vec<u32> = [3, 3, 2, 2].into_iter().chain(std::iter::repeat(1)).take(depth as usize).collect();
            return Self { depth, part_bits: 0, round: interleave(&visits) };
        };
        // On an odd board, white has one queen less on the odd columns, and black has as many.
        let listed = f64::from(queens) - f64::from(size.get() % 2) / 2.0;
        let widths = level_widths(size, listed, queens, forced, 0);
        let (nodes, widest) = (widths.iter().sum::<f64>(), widths.iter().copied().fold(0.0, f64::max));
        let sweeps = (2.5 * widest.powf(0.4)).clamp(2.0, most_sweeps.into());
        let visits_of_level = |level: usize| {
            // Below the widest level, nodes come in bursts, and a slow stage would hold up those above.
            let exponent = if widths[..level].contains(&widest) { 0.2 } else { 0.7 };
            ((sweeps * (widths[level] / widest).powf(exponent)).round() as u32).max(1)
        };
        let visits: Vec<u32> = (0..widths.len()).rev().map(visits_of_level).collect();
        let parts = nodes / if forced == 0 { PART_NODES } else { PART_NODES_IF_FORCED };
        Self {
            depth: queens - forced,
            part_bits: (parts.log2() as u32).min(MOST_PART_BITS),
            round: interleave(&visits),
        }
    }
}

/// Sweeps from the top stage to the leaf, with each stage's visits spread evenly over them.
fn interleave(visits: &[u32]) -> Vec<u32> {
    let sweeps = visits.iter().copied().fold(0, u32::max);
    let sweep = |sweep: u32| {
        let is_due = move |&stage: &u32| sweep * visits[stage as usize] % sweeps < visits[stage as usize];
        (0..visits.len() as u32).rev().filter(is_due)
    };
    (0..sweeps).flat_map(sweep).collect()
}
