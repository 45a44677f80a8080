//! Writes the carry-chain kernels for N = 18 and 22 as SPIR-V, for tools that count their instructions.

use std::error::Error;
use std::path::Path;

use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use nqueens::internal::{CarryChain, Size, typical_source};

fn main() -> Result<(), Box<dyn Error>> {
    // As a run compiles them: no bounds checks, loop counters or zeroing.
    let options = spv::Options {
        lang_version: (1, 3),
        force_loop_bounding: false,
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        ..Default::default()
    };
    for n in [18, 22] {
        let module = naga::front::wgsl::parse_str(&typical_source(&CarryChain::new(Size::new(n)?))?)?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module)?;
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("carry-chain-{n}.spv"));
        std::fs::write(&path, bytemuck::cast_slice(&spv::write_vec(&module, &info, &options, None)?))?;
        println!("{}", path.display());
    }
    Ok(())
}
