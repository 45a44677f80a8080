//! What the tests of every kernel need.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::adapter::{adapters_of, instance};
use super::prelude::with_prelude;
use super::{Adapter, Gpu, adapters};
use crate::seam::GpuSettings;

/// The adapter to test on. Having none fails the test, unless `NQUEENS_SKIP_GPU_TESTS` is set.
pub fn adapter() -> Option<Adapter> {
    if std::env::var_os("NQUEENS_SKIP_GPU_TESTS").is_some() {
        return None;
    }
    static BEST: std::sync::OnceLock<Option<Adapter>> = std::sync::OnceLock::new();
    let best = BEST.get_or_init(|| adapters(None).unwrap().into_iter().next()).clone();
    Some(best.expect("no GPU adapter: run scripts/test, or set NQUEENS_SKIP_GPU_TESTS=1"))
}

pub fn open(settings: &GpuSettings) -> Option<Gpu> {
    Some(pollster::block_on(Gpu::open(&adapter()?, settings)).unwrap())
}

/// Runs a future as a browser does: on one thread, which turns to the device only while the future awaits.
/// So a future that blocks on a callback hangs, and one that polls the device by itself gives it no turn.
pub struct EventLoop {
    pub adapter: Adapter,
    /// Its own, so that it polls no other test's devices.
    instance: wgpu::Instance,
}

#[derive(Default)]
struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl EventLoop {
    pub fn new() -> Option<Self> {
        let backend = adapter()?.backend;
        let instance = instance(backend);
        Some(Self { adapter: pollster::block_on(adapters_of(backend, &instance)).remove(0), instance })
    }

    /// The future's output, and how many turns it gave the device. It may await nothing else.
    pub fn run<T>(&self, future: impl Future<Output = T>) -> (T, u32) {
        let (mut future, woken, mut turns) = (std::pin::pin!(future), Arc::new(Woken::default()), 0);
        let waker = Waker::from(Arc::clone(&woken));
        loop {
            if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
                return (output, turns);
            }
            assert!(!woken.0.load(Ordering::Relaxed), "it spins, or has another thread");
            self.instance.poll_all(true);
            assert!(woken.0.swap(false, Ordering::Relaxed), "it awaits something other than the device");
            turns += 1;
        }
    }
}

/// A kernel's source, with the prelude of a sound build.
pub fn parse(source: &str) -> naga::Module {
    let source = &with_prelude(source, Default::default());
    naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)))
}

/// Asserts that a shader needs no optional capability and translates for every backend.
pub fn assert_portable(source: &str) {
    let module = parse(source);
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).expect("a valid shader");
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
