//! The variants of the search kernel, and the order in which each visits its pipeline's stages.

use crate::board::Size;

/// Bounds a round's code size and, with `COUNT_LIMIT` in the shaders, its 32-bit sum.
const MOST_SWEEPS: u32 = 16;
/// A tree is cut into parts of at least this many nodes. With smaller parts, the lanes at work share
/// fewer table rows and so hit the cache more often, but they refill more often too.
const PART_NODES: f64 = 200.0;
const MOST_PART_BITS: u32 = 3;
/// A search up to this depth does not check its cells for wrapping, since it cannot cause any.
pub const SHALLOW_DEPTH: u32 = 8;
/// A placement adds at most 8! to a cell in a shallow search, and 65,536 * 8! < 2^32.
pub const LONGEST_SHALLOW_LIST: usize = 1 << 16;

/// What a search does with the placements that it completes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    Tally = 0,
    Lookup = 1,
}

impl Phase {
    pub const BOTH: [Self; 2] = [Self::Tally, Self::Lookup];
}

/// One variant of the kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Search {
    pub phase: Phase,
    /// The queens that it places.
    pub depth: u32,
}

/// The number of even columns.
pub fn even_columns(size: Size) -> u32 {
    size.get().div_ceil(2)
}

/// The bits that a set of even columns takes in a cell's number. Rows are weighed four cells at a time.
pub fn width(size: Size) -> u32 {
    even_columns(size).max(3)
}

pub fn cells_per_row(size: Size) -> usize {
    1 << (width(size) - 1)
}

/// The most that a lane keeps between dispatches: see `saved` in `shaders/color_split_search.wgsl`.
pub fn saved_bytes_per_lane(size: Size) -> usize {
    16 * (1 + 2 * even_columns(size) as usize)
}

/// A list's last block is padded, so boards with short lists get short blocks.
pub fn block_bits(size: Size) -> u32 {
    if size.get() <= 20 { 3 } else { 5 }
}

impl Search {
    /// Each placement's tree is searched in `1 << part_bits` parts.
    pub fn part_bits(self, size: Size) -> u32 {
        let nodes: f64 = self.level_widths(size).iter().sum();
        ((nodes / PART_NODES).max(1.0).log2() as u32).min(MOST_PART_BITS)
    }

    /// The stages that one round visits, in order. Stage 0 is the leaf.
    ///
    /// Any order that holds every stage gives the same count. This one visits wide levels more often,
    /// by exponents that were fitted to a simulation of the pipeline on real trees.
    pub fn round(self, size: Size) -> Vec<u32> {
        let widths = self.level_widths(size);
        let widest = widths.iter().copied().fold(0.0, f64::max);
        let sweeps = (widest / f64::from(1 << self.part_bits(size))).powf(0.6).round() as u32;
        let sweeps = sweeps.clamp(2, MOST_SWEEPS);
        let visits = |stage: u32| {
            let (above, from_here) = widths.split_at(widths.len() - 1 - stage as usize);
            // Below the widest level, nodes come in bursts, and a slow stage would hold up those above.
            let exponent = if above.contains(&widest) { 0.25 } else { 0.7 };
            ((f64::from(sweeps) * (from_here[0] / widest).powf(exponent)).round() as u32).max(1)
        };
        let sweep = |sweep: u32| {
            let is_due = move |&stage: &u32| sweep * visits(stage) % sweeps < visits(stage);
            (0..self.depth.max(1)).rev().filter(is_due)
        };
        (0..sweeps).flat_map(sweep).collect()
    }

    /// A rough guess at the nodes on each level of a placement's tree, from the top.
    fn level_widths(self, size: Size) -> Vec<f64> {
        if self.depth == 0 {
            return vec![1.0];
        }
        let (columns, depth) = (f64::from(even_columns(size)), f64::from(self.depth));
        let next_level = |nodes: &mut f64, level: u32| {
            let attackers = depth + 0.68 * f64::from(level);
            let unattacked = (1.0 - 0.76 * attackers / columns).max(0.15).powi(2);
            *nodes *= (columns - f64::from(level)) * unattacked;
            Some(*nodes)
        };
        (0..self.depth).scan(1.0, next_level).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_round_visits_every_stage_and_few_enough_leaves() {
        for size in (1..=Size::MAX).map(|n| Size::new(n).unwrap()) {
            for depth in 0..=even_columns(size) {
                let round = Search { phase: Phase::Tally, depth }.round(size);
                let visits = |stage| round.iter().filter(|&&visited| visited == stage).count();
                assert!((0..depth.max(1)).all(|stage| (1..=16).contains(&visits(stage))), "N = {size}: {round:?}");
            }
        }
    }

    #[test]
    fn a_shallow_search_cannot_wrap_a_cell() {
        let completions: u64 = (1..=u64::from(SHALLOW_DEPTH)).product();
        assert!(completions * LONGEST_SHALLOW_LIST as u64 <= u32::MAX.into());
    }
}
