//! What a user may set about how engines run. None of it changes a count.

use std::num::NonZeroUsize;
use std::thread;

use crate::error::{Refusal, Result};
use crate::simd::InstructionSet;

/// How engines run. Start from [`Settings::default`], and change the fields that you need to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// CPU threads that search, or that prepare work for a GPU. By default, one for each core.
    pub threads: NonZeroUsize,
    /// The CPU's vector instructions. By default, the best that it has.
    pub instruction_set: InstructionSet,
    /// The most memory, in bytes, that a bulk method may hold on the host for each device.
    pub memory: u64,
    /// Tuning for GPUs.
    pub gpu: GpuSettings,
}

/// Overrides of what otherwise adapts to the adapter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuSettings {
    /// Lanes in a workgroup.
    pub workgroup_size: Option<u32>,
    /// Lanes in flight.
    pub lanes: Option<u32>,
    /// Steps that a lane takes in one dispatch, up to [`GpuSettings::MOST_STEPS`].
    pub step_budget: Option<u32>,
    /// Keeps the bounds checks and loop counters that the shader compiler adds.
    pub shader_checks: bool,
    pub(crate) runtime: Runtime,
    /// Spelled as `NQUEENS_FAULT` is, which it takes the place of.
    #[cfg(feature = "faults")]
    pub(crate) fault: Option<String>,
}

/// What a GPU engine may count on from its surroundings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Runtime {
    /// It can start threads, which prepare its work and wait for its device.
    #[cfg_attr(not(target_family = "wasm"), default)]
    #[cfg_attr(target_family = "wasm", allow(dead_code))]
    Threads,
    /// One thread does everything, and polls the device whenever the engine awaits, as a browser does.
    #[cfg_attr(target_family = "wasm", default)]
    EventLoop,
}

impl GpuSettings {
    /// The largest step budget. It leaves a lane's 32-bit counters room for weights up to 256.
    pub const MOST_STEPS: u32 = 1 << 23;
}

impl Settings {
    /// Leaves room under 2 GB for the program itself and a GPU driver.
    const DEFAULT_MEMORY: u64 = 1_700_000_000;

    /// The name and value of each setting that is not the default, as far as it bears on a GPU or on the CPU.
    /// A switch has an empty value.
    pub fn overrides(&self, on_gpu: bool) -> Vec<(&'static str, String)> {
        let default = Self::default();
        let mut overrides = vec![
            (self.threads != default.threads).then(|| ("threads", self.threads.to_string())),
            (self.memory != default.memory).then(|| ("memory", format!("{}B", self.memory))),
        ];
        if on_gpu {
            overrides.extend(self.gpu_numbers().map(|(name, value, _)| Some((name, value?.to_string()))));
            overrides.push(self.gpu.shader_checks.then(|| ("shader-checks", String::new())));
        } else {
            let set = self.instruction_set;
            overrides.push((set != default.instruction_set).then(|| ("simd", set.to_string())));
        }
        overrides.into_iter().flatten().collect()
    }

    /// Refuses what no engine could run with. An adapter may have lower limits of its own.
    pub(crate) fn validate(&self) -> Result<()> {
        if !self.instruction_set.is_available() {
            return Err(self.instruction_set.missing());
        }
        for (setting, value, most) in self.gpu_numbers() {
            if let Some(given) = value.filter(|given| !(1..=most).contains(given)) {
                return Err(Refusal::OutOfRange { setting, given, most }.into());
            }
        }
        Ok(())
    }

    /// Each with its name and its largest value.
    fn gpu_numbers(&self) -> [(&'static str, Option<u32>, u32); 3] {
        [
            ("workgroup-size", self.gpu.workgroup_size, 1 << 10),
            ("lanes", self.gpu.lanes, 1 << 24),
            ("step-budget", self.gpu.step_budget, GpuSettings::MOST_STEPS),
        ]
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
