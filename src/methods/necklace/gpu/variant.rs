//! The variants of the tally kernel, which of them a piece runs, and how much work one workgroup gets.

use std::collections::BTreeSet;

use super::homes::{Homes, groups};
use super::order::stretches;
use crate::board::Size;
use crate::gpu::AdapterKind;
use crate::methods::bulk::gpu::card::Source;
use crate::methods::bulk::gpu::room::Room;
use crate::methods::bulk::gpu::walk::{Descent, MOST_PART_BITS, Tree, Walk, files, has_pipelines, width};
use crate::methods::bulk::lines::Parity;
use crate::methods::bulk::quarter::Color;
use crate::methods::necklace::Piece;

const SIGN_OFF: &str = include_str!("../../../../shaders/necklace_sign_off.wgsl");

/// What a task aims at for each lane. A longer one wastes less on starting and ending, but the GPU idles for about
/// one task at the end of each pass. This is a few milliseconds on a card.
const TASK_STEPS: f64 = 16_384.0;
/// Each task adds less than 2^16 to a cell. With this many placements in each, no list has enough to wrap one.
pub const FEWEST_TASK_PLACEMENTS: u32 = (Room::MOST_PLACEMENTS >> 16) as u32;
/// Few enough that their leaves are far from filling a 16-bit cell.
const MOST_TASK_PLACEMENTS: u32 = 4096;
/// With fewer tickets for each lane, many lanes idle while the last trees are finished.
const TICKETS_PER_LANE: f64 = 8.0;

/// Each lane comes with at most 64 bytes of workgroup memory up to N = 28, so that this does not limit the lanes
/// that a card holds at once. A processor runs eight lanes at a time, and more would only queue.
pub fn workgroup_size(size: Size, kind: AdapterKind) -> u32 {
    if kind == AdapterKind::Software { 8 } else { ((1 << width(size)) / 64).clamp(32, 256) }
}

pub fn runs_pipelines(piece: &Piece) -> bool {
    has_pipelines(piece.size, 2 * piece.class(), &piece.restriction.pins)
}

/// How the lanes search one kind of table row.
#[derive(Clone, Copy)]
pub struct Variant {
    pub walk: Walk,
    pub steps_per_placement: f64,
    pub task_placements: u32,
}

impl Variant {
    /// The loop cannot start at the edge, so it searches edge rows in full.
    pub fn new(piece: &Piece, color: Color, is_edge_row: bool, workgroup_size: u32) -> Self {
        let (size, is_pipelined) = (piece.size, runs_pipelines(piece));
        let depth = if color == Color::White { piece.class() } else { files(size) - piece.class() };
        let tree = Tree { size, depth, at_edge: is_edge_row && is_pipelined };
        // A pipeline's lanes idle for about half of their steps, and the loop takes two passes for each node.
        let steps_per_placement = (1.0 + tree.nodes()) * if is_pipelined { 2.0 } else { 6.0 };
        let lanes = f64::from(workgroup_size);
        let task_placements =
            ((TASK_STEPS * lanes / steps_per_placement) as u32).clamp(FEWEST_TASK_PLACEMENTS, MOST_TASK_PLACEMENTS);
        // About a quarter of the ways to pair rows with files are free of attacks.
        let placements = ((1..=depth).map(f64::from).product::<f64>() / 4.0).min(task_placements.into());
        let part_bits = ((TICKETS_PER_LANE * lanes / placements).log2().round() as u32).min(MOST_PART_BITS);
        let walk = if is_pipelined { Walk::Pipeline { tree, part_bits } } else { Walk::Loop };
        Self { walk, steps_per_placement, task_placements }
    }
}

pub fn name(walk: Walk) -> String {
    match walk {
        Walk::Loop => "loop".into(),
        Walk::Pipeline { tree, .. } => format!("{}-{}", if tree.at_edge { "edge" } else { "full" }, tree.depth),
    }
}

pub fn variant_names(piece: &Piece) -> Vec<String> {
    let even = piece.strands(Parity::Even);
    if even.is_empty() || stretches(piece).is_empty() {
        return Vec::new();
    }
    let name_of = |color, is_edge_row| name(Variant::new(piece, color, is_edge_row, 1).walk);
    let all: BTreeSet<String> =
        Color::BOTH.iter().flat_map(|&color| [name_of(color, false), name_of(color, true)]).collect();
    let mut found = BTreeSet::new();
    for (odd, color) in groups(piece).iter().flat_map(|odd| Color::BOTH.map(|color| (odd, color))) {
        for shape in Homes::new(piece, color, &even, odd).shapes {
            let searched = shape.rows.iter().enumerate().filter(|(_, files)| **files != 0);
            found.extend(searched.map(|(slack, _)| name_of(color, slack > 0)));
        }
        if found == all {
            break;
        }
    }
    found.into_iter().collect()
}

/// The words of workgroup memory that hold a table row, two cells in each. `None` if there are not so many.
pub fn row_words(size: Size, walk: Walk, workgroup_bytes: u32) -> Option<u32> {
    // A pipeline's sets all have one size. The highest of them leaves the few words that a power of two would lack.
    let highest_set = match walk {
        Walk::Loop => (1 << width(size)) - 1,
        Walk::Pipeline { tree, .. } => ((1 << tree.depth) - 1) << (files(size) - tree.depth),
    };
    // Two words follow the row, and the signatures are a variable of their own. Each variable is padded to 16 bytes.
    Some((highest_set >> 2) + 1).filter(|words: &u32| (4 * (words + 2)).next_multiple_of(16) + 16 <= workgroup_bytes)
}

pub fn tally_source(walk: Walk, row_words: Option<u32>, workgroup_size: u32, descent: Descent) -> Source {
    let at_edge = walk.starts_at_edge();
    let mut source = walk.source("tally", workgroup_size, descent);
    source.constants.extend([("ROW_WORDS", row_words.unwrap_or(0)), ("AT_EDGE", at_edge.into())]);
    let parts = [
        SIGN_OFF,
        include_str!("../../../../shaders/bulk_tally.wgsl"),
        include_str!("../../../../shaders/necklace_tally.wgsl"),
        if at_edge { include_str!("../../../../shaders/necklace_edge.wgsl") } else { "" },
    ];
    source.parts.extend(parts.map(String::from));
    source
}

pub fn multiply_source(workgroup_size: u32) -> Source {
    let parts = vec![SIGN_OFF.into(), include_str!("../../../../shaders/necklace_multiply.wgsl").into()];
    Source { entry: "multiply", workgroup_size, constants: Vec::new(), parts }
}
