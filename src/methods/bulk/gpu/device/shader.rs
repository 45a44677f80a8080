//! Puts the text of the two kernels together.

use super::round::{MOST_SWEEPS, Pipeline};
use crate::board::Size;
use crate::error::CardMaker;
use crate::gpu::Adapter;
use crate::methods::bulk::gpu::host::Variant;

/// SwiftShader's time to compile grows faster than the round does.
const SWEEPS_BY_SELECT: u32 = 4;

/// Ways to say the same, of which drivers and cards favor one or the other.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dialect {
    /// A stage that cannot move is left as it is by `select`, and not by a branch. That is slower, but SwiftShader takes
    /// minutes and gigabytes to compile a few dozen branches in a row.
    pub by_select: bool,
    /// A mask is moved to a queen by shifting it, and not by multiplying it with her bit. AMD's and Intel's cards find
    /// a bit quickly and multiply slowly. NVIDIA's multiply in a pipe that would otherwise be idle.
    pub by_shift: bool,
}

impl Dialect {
    pub fn suiting(adapter: &Adapter) -> Self {
        Self {
            by_select: adapter.name.to_lowercase().contains("swiftshader"),
            by_shift: matches!(adapter.maker(), Some(CardMaker::Amd | CardMaker::Intel)),
        }
    }
}

pub fn multiply(lanes: u32) -> String {
    text(&[("WORKGROUP_SIZE", lanes)], &[include_str!("../../../../../shaders/bulk_multiply.wgsl")])
}

pub fn tally(size: Size, variant: Variant, lanes: u32, dialect: Dialect) -> String {
    let pipeline = Pipeline::new(size, variant, if dialect.by_select { SWEEPS_BY_SELECT } else { MOST_SWEEPS });
    let constants = [
        ("WORKGROUP_SIZE", lanes),
        ("QUEENS", if let Variant::Fitted { queens, .. } = variant { queens } else { 0 }),
        ("DEPTH", pipeline.depth),
        ("SEARCHED_FILES", variant.searched_files(size)),
        ("PART_BITS", pipeline.part_bits),
        ("BY_SELECT", dialect.by_select.into()),
        ("BY_SHIFT", dialect.by_shift.into()),
    ];
    let parts = [
        include_str!("../../../../../shaders/bulk_pipeline.wgsl"),
        include_str!("../../../../../shaders/bulk_tally.wgsl"),
        &unrolled(&pipeline),
    ];
    text(&constants, &parts)
}

fn text(constants: &[(&str, u32)], parts: &[&str]) -> String {
    let constants: String = constants.iter().map(|(name, value)| format!("const {name} = {value}u;\n")).collect();
    format!("{constants}{}\n{}", include_str!("../../../../../shaders/bulk.wgsl"), parts.join("\n"))
}

/// The functions that loop over stages.
fn unrolled(&Pipeline { depth, ref round, .. }: &Pipeline) -> String {
    let below = |stage: u32, call: &dyn Fn(u32) -> String| (0..stage).map(call).collect::<String>();
    let visit = |stage: u32| {
        let rows = below(stage - 1, &|row| format!("pass_row(next, {stage}u, {row}u); "));
        let step = format!("let next = next_step({stage}u); if is_taken(next) {{ {rows}descend(next, {stage}u); }}");
        format!("fn visit_{stage}() {{ {step} }}\n")
    };
    let visits: String = (1..depth).map(visit).collect();
    let round: String = round.iter().map(|stage| format!("visit_{stage}(); ")).collect();
    let places = below(depth, &|stage| format!("place_stage({stage}u); "));
    let aims = below(depth, &|stage| below(stage, &|row| format!("aim({stage}u, {row}u); ")));
    let rows = below(depth - 1, &|row| format!("plant_row({row}u, diagonals); "));
    let open = below(depth, &|stage| format!(" | open[{stage}]"));
    format!(
        "fn visit_0() {{ visit_leaf(); }}\n{visits}\
         fn run_round() {{ {round}}}\n\
         fn aim_stages() {{ {places}{aims}}}\n\
         fn plant_rows(diagonals: vec2<u32>) {{ {rows}}}\n\
         fn is_idle() -> bool {{ return (0u{open}) == 0u; }}\n"
    )
}
