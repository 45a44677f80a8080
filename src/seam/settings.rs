//! What a user may set about how engines run. None of it changes a count.

use std::num::NonZeroUsize;
use std::thread;

use crate::simd::InstructionSet;

#[derive(Clone, Debug)]
pub struct Settings {
    /// CPU threads that search, or that prepare work for a GPU.
    pub threads: NonZeroUsize,
    /// Never one that this processor lacks.
    pub instruction_set: InstructionSet,
    /// The most memory, in bytes, that one color-split engine may hold on the host.
    pub memory: u64,
    pub gpu: GpuSettings,
}

/// Overrides of what otherwise adapts to the adapter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GpuSettings {
    pub workgroup_size: Option<u32>,
    /// Invocations in flight.
    pub lanes: Option<u32>,
    /// Loop passes that a lane makes in one dispatch.
    pub step_budget: Option<u32>,
    /// Keeps naga's bounds checks and loop counters in the shaders.
    pub shader_checks: bool,
    #[cfg(feature = "faults")]
    pub fault: Option<crate::gpu::Fault>,
}

impl Settings {
    /// Leaves room under 2 GB for the program itself and a GPU driver.
    pub const DEFAULT_MEMORY: u64 = 1_700_000_000;

    /// The flags that set what differs from the defaults, as far as they bear on a GPU or on the CPU.
    pub fn overrides(&self, on_gpu: bool) -> Vec<String> {
        let (default, gpu) = (Self::default(), &self.gpu);
        let mut flags = vec![
            (self.threads != default.threads).then(|| format!("--threads {}", self.threads)),
            (self.memory != default.memory).then(|| format!("--memory {}B", self.memory)),
        ];
        if on_gpu {
            flags.extend([
                gpu.workgroup_size.map(|size| format!("--workgroup-size {size}")),
                gpu.lanes.map(|lanes| format!("--lanes {lanes}")),
                gpu.step_budget.map(|steps| format!("--step-budget {steps}")),
                gpu.shader_checks.then(|| "--shader-checks".into()),
            ]);
        } else {
            let set = self.instruction_set;
            flags.push((set != default.instruction_set).then(|| format!("--simd {set}")));
        }
        flags.into_iter().flatten().collect()
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            threads: thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            instruction_set: InstructionSet::best(),
            memory: Self::DEFAULT_MEMORY,
            gpu: GpuSettings::default(),
        }
    }
}
