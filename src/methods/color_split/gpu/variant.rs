//! The variants of the search kernel, and which of them a piece runs.

use std::fmt;

use super::slice::feasible_row_sets;
use crate::board::Size;
use crate::methods::bulk::gpu::card::Source;
use crate::methods::bulk::gpu::room::TABLE_STEP;
use crate::methods::bulk::gpu::walk::{Descent, Tree, Walk, files, has_pipelines};
use crate::methods::bulk::lines::{Parity, white_count};
use crate::methods::bulk::quarter::Color;
use crate::methods::color_split::Piece;

const TABLE: &str = include_str!("../../../../shaders/color_split_table.wgsl");

/// What a search does with the placements that it completes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Tally = 0,
    Lookup = 1,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    pub phase: Phase,
    pub walk: Walk,
}

pub fn runs_pipelines(piece: &Piece) -> bool {
    let white_queens = Parity::BOTH.map(|parity| white_count(piece.size, piece.odd_count, parity)).iter().sum();
    has_pipelines(piece.size, white_queens, &piece.restriction.pins)
}

/// The color and the variant of each phase.
pub fn phases(piece: &Piece) -> ([Color; 2], [Variant; 2]) {
    let size = piece.size;
    let white = white_count(size, piece.odd_count, Parity::Even);
    let depths = [white, files(size) - white];
    // The color with more queens has fewer placements, and an atomic add costs more than a load.
    let colors = if depths[0] > depths[1] { Color::BOTH } else { [Color::Black, Color::White] };
    let variant = |phase: Phase| {
        let tree = Tree { size, depth: depths[colors[phase as usize] as usize], at_edge: false };
        let walk =
            if runs_pipelines(piece) { Walk::Pipeline { tree, part_bits: tree.part_bits() } } else { Walk::Loop };
        Variant { phase, walk }
    };
    (colors, [Phase::Tally, Phase::Lookup].map(variant))
}

pub fn variant_names(piece: &Piece) -> Vec<String> {
    let is_searched = feasible_row_sets(piece).next().is_some();
    phases(piece).1.iter().filter(|_| is_searched).map(Variant::to_string).collect()
}

/// A block has `1 << block_bits` tickets. A list's last block is padded, so boards with short lists get short blocks.
pub fn block_bits(size: Size) -> u32 {
    if size.get() <= 20 { 3 } else { 5 }
}

impl Variant {
    pub fn source(self, size: Size, workgroup_size: u32, descent: Descent) -> Source {
        let leaf: &[&str] = match self.phase {
            Phase::Tally => &[
                include_str!("../../../../shaders/bulk_tally.wgsl"),
                include_str!("../../../../shaders/color_split_tally.wgsl"),
            ],
            Phase::Lookup => &[include_str!("../../../../shaders/color_split_lookup.wgsl")],
        };
        let search = include_str!("../../../../shaders/color_split_search.wgsl");
        let mut source = self.walk.source("search", workgroup_size, descent);
        source.constants.push(("BLOCK_BITS", block_bits(size)));
        source.parts.extend([TABLE, search].iter().chain(leaf).map(|&part| part.into()));
        source
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phase = if self.phase == Phase::Tally { "tally" } else { "lookup" };
        match self.walk {
            Walk::Loop => write!(f, "{phase}-loop"),
            Walk::Pipeline { tree, .. } => write!(f, "{phase}-{}", tree.depth),
        }
    }
}

/// Each workgroup weighs [`TABLE_STEP`] cells.
pub fn weigh_source() -> Source {
    let parts = vec![TABLE.into(), include_str!("../../../../shaders/color_split_weigh.wgsl").into()];
    Source { entry: "weigh", workgroup_size: 64, constants: vec![("WEIGH_SPAN", TABLE_STEP as u32)], parts }
}
