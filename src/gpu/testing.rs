//! What the tests of every kernel need.

use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::{Adapter, adapters};

/// The adapter to test on. Having none fails the test, unless `NQUEENS_SKIP_GPU_TESTS` is set.
pub fn adapter() -> Option<Adapter> {
    if std::env::var_os("NQUEENS_SKIP_GPU_TESTS").is_some() {
        return None;
    }
    // One instance for all tests: Mesa's loader does not like being set up from many threads.
    static BEST: std::sync::OnceLock<Option<Adapter>> = std::sync::OnceLock::new();
    let best = BEST.get_or_init(|| adapters(None).unwrap().into_iter().next()).clone();
    Some(best.expect("no GPU adapter: run scripts/test, or set NQUEENS_SKIP_GPU_TESTS=1"))
}

pub fn parse(source: &str) -> naga::Module {
    naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)))
}

/// Asserts that a shader needs no optional capability and translates for every backend.
pub fn assert_portable(source: &str) {
    let module = parse(source);
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty())
        .validate(&module)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    assert!(!module.entry_points.is_empty());

    spv::write_vec(&module, &info, &spv::Options::default(), None).expect("SPIR-V");

    let options = msl::Options { lang_version: (2, 1), ..Default::default() };
    let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).expect("MSL");
    assert!(metal.entry_point_names.iter().all(Result::is_ok), "{:?}", metal.entry_point_names);

    // Shader model 5.1 is what FXC compiles.
    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V5_1, ..Default::default() };
    let direct3d = hlsl::Writer::new(String::new(), &options, &Default::default()).write(&module, &info, None);
    assert!(direct3d.expect("HLSL").entry_point_names.iter().all(Result::is_ok));
}

/// The bytes of workgroup memory that a shader declares.
pub fn workgroup_bytes(source: &str) -> u32 {
    let module = parse(source);
    let shared = module.global_variables.iter().filter(|(_, variable)| variable.space == naga::AddressSpace::WorkGroup);
    shared.map(|(_, variable)| module.types[variable.ty].inner.size(module.to_ctx())).sum()
}

/// The size of a WGSL struct, and the name and offset of each member.
pub fn layout(source: &str, name: &str) -> (usize, Vec<(String, usize)>) {
    let module = parse(source);
    let found = module.types.iter().find(|(_, found)| found.name.as_deref() == Some(name));
    let Some(naga::TypeInner::Struct { members, span }) = found.map(|(_, found)| &found.inner) else {
        panic!("the shader has no struct {name}");
    };
    (*span as usize, members.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize)).collect())
}

/// Asserts that a Rust struct and its WGSL twin of the same name have the same fields in the same places.
macro_rules! assert_same_layout {
    ($source:expr, $name:ident { $($field:ident),+ $(,)? }) => {
        assert_eq!(
            $crate::gpu::testing::layout($source, stringify!($name)),
            (size_of::<$name>(), vec![$((stringify!($field).to_owned(), std::mem::offset_of!($name, $field))),+]),
        )
    };
}
pub(crate) use assert_same_layout;
