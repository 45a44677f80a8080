//! What a user may set about how engines run. None of it changes a count.

use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::thread;

use super::memory;
use super::profile::Profiler;
use super::runtime::Runtime;
use crate::board::Size;
use crate::error::{Breakdown, Error, Refusal, Result};
use crate::simd::InstructionSet;

/// Half of what is available when it is first asked for, or 1 GB where the system does not say.
static DEFAULT_MEMORY: LazyLock<u64> = LazyLock::new(|| memory::available().map_or(1_000_000_000, |bytes| bytes / 2));

/// How engines run. Start from [`Settings::default`], and change the fields that you need to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// CPU threads that search, or that prepare work for a GPU. By default, one for each core.
    pub threads: NonZeroUsize,
    /// The CPU's vector instructions. By default, the best that it has.
    pub instruction_set: InstructionSet,
    /// The most memory, in bytes, that a bulk method may hold on the host for each device. By default, half
    /// of what is available, within the limit of a container or a batch job, which devices that work together divide.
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
    /// Measures where the GPU's time goes.
    pub profiler: Option<Profiler>,
    pub(crate) runtime: Runtime,
    /// Spelled as `NQUEENS_FAULT` is, which it takes the place of.
    #[cfg(feature = "faults")]
    pub(crate) fault: Option<String>,
}

impl GpuSettings {
    /// The largest step budget. It leaves a lane's 32-bit counters room for weights up to 256.
    pub const MOST_STEPS: u32 = 1 << 23;
}

impl Settings {
    /// What each of a task's devices gets. Under `ulimit -v`, an allocation too many would abort the process.
    pub(crate) fn fitted(&self, size: Size, devices: usize) -> Result<Self> {
        /// Its stack, and the arena that glibc reserves for it.
        const THREAD_BYTES: u64 = 68 << 20;
        let (left, devices) = (memory::address_space_left().unwrap_or(u64::MAX), devices.max(1) as u64);
        // From N = 23 on there may be a million units to keep books on.
        let needed = if size.get() < 23 { 32 << 20 } else { 256 << 20 };
        let spare = left.checked_sub(needed).ok_or(Breakdown::OutOfMemory { needed, left })? / devices;
        // Half for the threads, and a third for the bulk method, since freed memory is not all reused.
        let threads = (spare / 2 / THREAD_BYTES).min(self.threads.get() as u64) as usize;
        let memory = if self.memory == *DEFAULT_MEMORY { self.memory / devices } else { self.memory };
        let threads = NonZeroUsize::new(threads).unwrap_or(NonZeroUsize::MIN);
        Ok(Self { threads, memory: memory.min(spare / 3), ..self.clone() })
    }

    /// Blames the machine, and not the request, for a budget that is too small and cannot be raised.
    pub(crate) fn blame(&self, error: Error) -> Error {
        match error {
            Error::Input(Refusal::Memory { needed, .. })
                if memory::address_space_left().is_some_and(|left| left / 3 < needed) =>
            {
                Breakdown::OutOfMemory { needed, left: self.memory }.into()
            }
            error => error,
        }
    }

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
            let [asked, best] = [self.instruction_set, InstructionSet::best()].map(|set| set.to_string());
            return Err(Breakdown::MissingInstructions { asked, best }.into());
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
            memory: *DEFAULT_MEMORY,
            gpu: GpuSettings::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn devices_divide_the_default_memory_but_not_one_that_was_given() {
        let of_each = |settings: Settings| settings.fitted(Size::new(28).unwrap(), 8).unwrap().memory;
        assert_eq!(of_each(Settings::default()), Settings::default().memory / 8);
        assert_eq!(of_each(Settings { memory: 12_345, ..Settings::default() }), 12_345);
    }
}
