//! Assembles and compiles the shaders for one board.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::search::{Phase, SHALLOW_DEPTH, Search, block_bits, even_columns, width};
use crate::board::Size;
use crate::error::Result;
use crate::gpu::{Adapter, Gpu, Kernel, with_prelude};

/// The cells that one workgroup weighs: the longest table row.
pub const WEIGH_SPAN: usize = 1 << 15;
const WEIGH_WORKGROUP_SIZE: u32 = 64;

/// How a stage that cannot move is left as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Descent {
    Branch,
    /// Slower, but SwiftShader takes minutes and gigabytes to compile a few dozen branches in a row.
    Select,
}

impl Descent {
    pub fn suiting(adapter: &Adapter) -> Self {
        if adapter.name.contains("SwiftShader") { Self::Select } else { Self::Branch }
    }
}

pub struct Kernels {
    gpu: Gpu,
    size: Size,
    workgroup_size: u32,
    descent: Descent,
    pub weigh: Kernel,
    searches: HashMap<Search, Arc<Kernel>>,
}

impl Kernels {
    /// Compiles what units need. Probes with pinned queens may ask for other depths later.
    pub fn new(gpu: &Gpu, size: Size, workgroup_size: u32, descent: Descent) -> Result<Self> {
        let weigh = gpu.compile(&weigh_source(size), "weigh", WEIGH_WORKGROUP_SIZE)?;
        let mut kernels = Self { gpu: gpu.clone(), size, workgroup_size, descent, weigh, searches: HashMap::new() };
        let columns = even_columns(size);
        for lesser in 0..=columns / 2 {
            kernels.search(Search { phase: Phase::Tally, depth: columns - lesser })?;
            kernels.search(Search { phase: Phase::Lookup, depth: lesser })?;
        }
        Ok(kernels)
    }

    pub fn search(&mut self, search: Search) -> Result<Arc<Kernel>> {
        let kernel = match self.searches.entry(search) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let source = search_source(self.size, search, self.workgroup_size, self.descent);
                entry.insert(Arc::new(self.gpu.compile(&source, "search", self.workgroup_size)?))
            }
        };
        Ok(Arc::clone(kernel))
    }
}

pub fn weigh_source(size: Size) -> String {
    let kernel = include_str!("../../../../shaders/color_split_weigh.wgsl");
    assemble(size, WEIGH_WORKGROUP_SIZE, &[("WEIGH_SPAN", WEIGH_SPAN as u32)], &[kernel])
}

/// Stages stay in registers only while every index into them is a constant, so the host unrolls
/// each loop over them.
pub fn search_source(size: Size, search: Search, workgroup_size: u32, descent: Descent) -> String {
    let round = search.round(size);
    let stages = 0..search.depth.max(1);
    let visit = |&stage: &u32| match (stage, descent) {
        (0, _) => "visit_leaf(); ".into(),
        (_, Descent::Branch) => format!("descend({stage}u); "),
        (_, Descent::Select) => format!("descend_by_select({stage}u); "),
    };
    let visits: String = round.iter().map(visit).collect();
    let trims: String = stages.clone().map(|stage| format!("trim({stage}u); ")).collect();
    let shifts: String = (1..search.depth).map(|stage| format!("stages[{}] = stages[{stage}]; ", stage - 1)).collect();
    let open: Vec<String> = stages.map(|stage| format!("stages[{stage}].open")).collect();
    let unrolled = [
        format!("fn run_round() {{ {visits}}}"),
        format!("fn trim_stages() {{ {trims}}}"),
        format!("fn shift_stages_down() {{ {shifts}}}"),
        format!("fn open_columns() -> u32 {{ return {}; }}", open.join(" | ")),
    ];
    let constants = [
        ("DEPTH", search.depth),
        ("SHALLOW_DEPTH", SHALLOW_DEPTH),
        ("PART_BITS", search.part_bits(size)),
        ("BLOCK_BITS", block_bits(size)),
        ("ROUND_STEPS", round.len() as u32),
    ];
    let leaf = match search.phase {
        Phase::Tally => include_str!("../../../../shaders/color_split_tally.wgsl"),
        Phase::Lookup => include_str!("../../../../shaders/color_split_lookup.wgsl"),
    };
    let kernel = include_str!("../../../../shaders/color_split_search.wgsl");
    assemble(size, workgroup_size, &constants, &[kernel, leaf, &unrolled.join("\n")])
}

fn assemble(size: Size, workgroup_size: u32, constants: &[(&str, u32)], parts: &[&str]) -> String {
    let shared =
        [("WORKGROUP_SIZE", workgroup_size), ("WIDTH", width(size)), ("ALL_COLUMNS", (1 << even_columns(size)) - 1)];
    let constants: String =
        shared.iter().chain(constants).map(|(name, value)| format!("const {name} = {value}u;\n")).collect();
    let table = include_str!("../../../../shaders/color_split_table.wgsl");
    with_prelude(&format!("{constants}{table}{}", parts.join("\n")))
}
