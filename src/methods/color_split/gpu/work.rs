//! What color split's kernels read of a batch, besides its placements.

use bytemuck::{Pod, Zeroable};

use super::variant::Variant;
use crate::methods::bulk::gpu::batch;
use crate::methods::bulk::gpu::route::Route;

/// Twin of `TableRow` in `shaders/color_split_table.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct TableRow {
    pub tally: Route,
    pub lookup: Route,
    pub job: u32,
    pub weights: u32,
}

/// Twin of `Block` in `shaders/color_split_search.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Block {
    pub first_placement: u32,
    /// Bits 0 to 7: how many of its tickets are real. Bits 8 to 31: the table row.
    pub row_and_count: u32,
}

#[derive(Default)]
pub struct Work {
    /// By phase, as `blocks` is. `None` while the batch is empty.
    pub variants: Option<[Variant; 2]>,
    pub rows: Vec<TableRow>,
    pub weights: Vec<u8>,
    pub blocks: [Vec<Block>; 2],
}

impl Work {
    pub fn bytes(&self) -> usize {
        let blocks: usize = self.blocks.iter().map(|blocks| size_of_val(&**blocks)).sum();
        size_of_val(&*self.rows) + self.weights.len() + blocks
    }
}

impl batch::Work for Work {
    fn clear(&mut self) {
        self.variants = None;
        self.rows.clear();
        self.weights.clear();
        self.blocks.iter_mut().for_each(Vec::clear);
    }
}
