//! Specialises the shader for one board and one adapter.

use crate::board::Blocked;
use crate::error::{Error, Refusal, Result};
use crate::methods::carry_chain::CarryChain;
use crate::methods::carry_chain::layout::Layout;
use crate::seam::GpuSettings;

/// Words of the report, as in `shaders/carry_chain.wgsl`.
pub const ITEMS_TAKEN: usize = 0;
pub const STEPS: usize = 1;
pub const FIRST_SLOT: usize = 3;
pub const SLOT_WORDS: usize = 3;

/// Stack frames in workgroup memory. A power of two makes wrapping cheap; with 4, forty times as many would have to move.
const FAST_FRAMES: u32 = 8;
/// Several times what the largest cards run at once, and what the report slots can keep busy.
const MOST_LANES: u32 = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    layout: Layout,
    /// Stack frames, fast and slow. A node with one open row has at most one free square, so it is never pushed.
    depth: u32,
    /// A puzzle's blocked squares, if it has any.
    pub ruled_out: Option<Blocked>,
    pub workgroup_size: u32,
    /// As far as the lanes may grow.
    pub most_lanes: u32,
}

impl Shape {
    pub fn new(method: &CarryChain, limits: &wgpu::Limits, settings: &GpuSettings) -> Result<Self> {
        let depth = method.kernel_rows() - 1;
        let ruled_out = Some(method.blocked).filter(|&blocked| blocked != Blocked::NONE);
        let mut shape = Self { layout: method.layout, depth, ruled_out, workgroup_size: 0, most_lanes: 0 };

        let widest = (limits.max_compute_workgroup_storage_size / (FAST_FRAMES * shape.frame_bytes()))
            .min(limits.max_compute_invocations_per_workgroup)
            .min(limits.max_compute_workgroup_size_x);
        // Lanes share nothing, so the smallest group that fills a wave packs workgroup memory best.
        shape.workgroup_size = settings.workgroup_size.unwrap_or(if widest >= 64 { 64 } else { 32 });
        if shape.workgroup_size > widest {
            return Err(too_many("workgroup-size", shape.workgroup_size, widest));
        }

        let bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        let groups = (bytes / (shape.lane_bytes() * u64::from(shape.workgroup_size)))
            .min(limits.max_compute_workgroups_per_dimension.into());
        let most = groups as u32 * shape.workgroup_size;
        match settings.lanes {
            Some(lanes) if lanes > most => return Err(too_many("lanes", lanes, most)),
            forced => shape.most_lanes = forced.unwrap_or(MOST_LANES.min(most)).next_multiple_of(shape.workgroup_size),
        }
        Ok(shape)
    }

    fn frame_bytes(&self) -> u32 {
        if self.layout == Layout::TwoWords { 28 } else { 16 }
    }

    /// The size of `Lane` in the shader.
    pub fn lane_bytes(&self) -> u64 {
        // Five words and then the frames, all padded to whole vectors.
        u64::from(32 + (1 + self.depth) * self.frame_bytes().next_multiple_of(16))
    }

    pub fn source(&self) -> String {
        let Self { depth, workgroup_size, .. } = self;
        let diagonals = match self.layout {
            Layout::OneWord { .. } => include_str!("../../../../shaders/one_word.wgsl"),
            Layout::TwoWords => include_str!("../../../../shaders/two_words.wgsl"),
        };
        let ruled_out = match self.ruled_out {
            Some(_) => include_str!("../../../../shaders/puzzle.wgsl"),
            None => "fn ruled_out_in(row: u32) -> u32 { return 0u; }",
        };
        let window = include_str!("../../../../shaders/carry_chain_window.wgsl");
        let search = include_str!("../../../../shaders/carry_chain.wgsl");
        format!(
            "const WORKGROUP_SIZE = {workgroup_size}u;\nconst DEPTH = {depth}u;\nconst FAST_FRAMES = {FAST_FRAMES}u;\n\
             {diagonals}\n{ruled_out}\n{window}\n{search}"
        )
    }
}

fn too_many(setting: &'static str, given: u32, most: u32) -> Error {
    Refusal::OutOfRange { setting, given, most }.into()
}

/// The WGSL that counts a board on a discrete GPU with room for 64 lanes a workgroup.
#[cfg(test)]
pub fn typical_source(method: &CarryChain) -> Result<String> {
    let limits = wgpu::Limits { max_compute_workgroup_storage_size: 32 << 10, ..Default::default() };
    Ok(Shape::new(method, &limits, &GpuSettings::default())?.source())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Position, Size};
    use crate::gpu::testing::{assert_portable, assert_same_layout, layout, workgroup_bytes};
    use crate::methods::carry_chain::gpu::item::PackedItem;
    use crate::seam::Method;

    #[test]
    fn every_variant_is_portable_and_laid_out_as_the_host_thinks() {
        let limits = wgpu::Limits::default();
        let mut sources = std::collections::BTreeSet::new();
        for size in (1..=32).map(|n| Size::new(n).unwrap()) {
            let with = |blocked| CarryChain::with_blocked(size, Position::empty(size), blocked);
            for method in [CarryChain::new(size), with(Blocked::NONE), with(Blocked([1; 32]))] {
                let shape = Shape::new(&method, &limits, &GpuSettings::default()).unwrap();
                let source = shape.source();
                if sources.insert(source.clone()) {
                    assert_eq!(workgroup_bytes(&source), shape.workgroup_size * FAST_FRAMES * shape.frame_bytes());
                    assert!(workgroup_bytes(&source) <= limits.max_compute_workgroup_storage_size);
                    assert_eq!(layout(&source, "Lane").0 as u64, shape.lane_bytes());
                    assert_same_layout!(&source, PackedItem { diagonals, closed_columns, window, later_rows, tag });
                }
                assert!(shape.lane_bytes() * u64::from(shape.most_lanes) <= limits.max_storage_buffer_binding_size);
                sources.insert(typical_source(&method).unwrap());
            }
        }
        assert!(sources.len() > 10);
        sources.iter().for_each(|source| assert_portable(source));
    }
}
