//! From the devices that a user names to the ones that do the work.

use std::str::FromStr;

use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::error::{Breakdown, Error, Mismatch, Obstacle, Result};
use crate::gpu::{self, Adapter, Backend};
use crate::methods::reference::ReferenceEngine;
use crate::methods::{AnyMethod, Work};
use crate::plan::{Plan, Worker};
use crate::seam::{BoxedEngine, Settings};

/// Where to count. A device that was named is never replaced by another.
#[derive(Clone, Debug, Default, PartialEq, Eq, derive_more::Display)]
#[display(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Device {
    /// The best hardware GPU, else the CPU.
    #[default]
    Auto,
    /// The best adapter, a software one if there is no other.
    Gpu,
    /// Native threads.
    Cpu,
    /// The plain, slow reference solver.
    Reference,
    /// Every hardware GPU.
    Gpus,
    /// Every hardware GPU and the CPU.
    All,
    /// An adapter's index, its PCI address, or a part of its name in any letter case.
    Named(String),
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match text.trim().to_lowercase().as_str() {
            "" => return Err(Error::input("a device's name is empty: try auto, gpu or cpu")),
            "auto" => Self::Auto,
            "gpu" => Self::Gpu,
            "cpu" => Self::Cpu,
            "reference" => Self::Reference,
            "gpus" => Self::Gpus,
            "all" => Self::All,
            _ => Self::Named(text.trim().to_owned()),
        })
    }
}

/// A device that exists on this machine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Target {
    /// The processor, with the tuned engines.
    Cpu,
    /// The processor, with the plain reference solver.
    Reference,
    /// A GPU, or a driver that stands in for one.
    Gpu(Adapter),
}

impl Target {
    /// What `devices` stand for here: each once, in the order named. `backend` is as for [`adapters`](gpu::adapters).
    pub fn find(devices: &[Device], backend: Option<Backend>) -> Result<Vec<Self>> {
        Self::find_with_obstacles(devices, backend).map(|(targets, _)| targets)
    }

    /// Like [`Target::find`], and also says why, if [`Device::Auto`] had to settle for the CPU.
    pub fn find_with_obstacles(devices: &[Device], backend: Option<Backend>) -> Result<(Vec<Self>, Vec<Obstacle>)> {
        // A CPU run must not depend on a GPU driver that loads.
        let needs_adapters = devices.iter().any(|device| !matches!(device, Device::Cpu | Device::Reference));
        let adapters = if needs_adapters { gpu::adapters(backend)? } else { Vec::new() };
        let fell_back = devices.contains(&Device::Auto) && !adapters.iter().any(Adapter::is_hardware);
        let obstacles = if fell_back { gpu::obstacles(backend, &adapters) } else { Vec::new() };
        Ok((find_among(devices, backend, &adapters)?, obstacles))
    }

    /// `None` on the processor.
    pub fn adapter(&self) -> Option<&Adapter> {
        if let Self::Gpu(adapter) = self { Some(adapter) } else { None }
    }

    /// The same, but a GPU is opened only once for all tasks on this target and its clones, unless it fails.
    #[must_use]
    pub fn kept_open(self) -> Self {
        if let Self::Gpu(adapter) = self { Self::Gpu(adapter.kept_open()) } else { self }
    }

    /// The name by which [`Target::find`] finds it again, with the same backend.
    pub fn device(&self) -> Device {
        match self {
            Self::Cpu => Device::Cpu,
            Self::Reference => Device::Reference,
            Self::Gpu(adapter) => Device::Named(adapter.index.to_string()),
        }
    }

    /// Its description in checkpoints and reports.
    pub fn worker(&self) -> Worker {
        let name = match self {
            Self::Cpu => processor_name(),
            Self::Reference => "reference",
            Self::Gpu(adapter) => &adapter.name,
        };
        let adapter = self.adapter();
        Worker {
            host: System::host_name().unwrap_or_default(),
            device: name.into(),
            index: adapter.map(|adapter| adapter.index),
            backend: adapter.map_or("cpu".into(), |adapter| adapter.backend.to_string()),
            driver: adapter.map_or("native".into(), |adapter| adapter.driver.clone()),
            version: env!("CARGO_PKG_VERSION").into(),
        }
    }

    pub(crate) async fn engine<'m>(&self, method: &'m AnyMethod, settings: &Settings) -> Result<BoxedEngine<'m, Work>> {
        settings.validate()?;
        if matches!(self, Self::Reference) {
            return Ok(Box::new(ReferenceEngine { method, threads: settings.threads.get() }));
        }
        method.engine(self.adapter(), settings).await.map_err(|error| settings.blame(error))
    }

    /// Describes a probe, what this device counted in it, and what the reference did.
    pub(crate) fn mismatch(
        &self,
        plan: &Plan,
        settings: &Settings,
        (probe, counted, expected): (Work, u128, u128),
    ) -> Mismatch {
        let mut setup = vec![("device", self.device().to_string())];
        setup.extend(self.adapter().map(|adapter| ("backend", adapter.backend.to_string())));
        setup.extend(settings.overrides(self.adapter().is_some()));
        // A probe means nothing without its puzzle, so it carries that along.
        let (device_name, probe) = (
            self.worker().device,
            format!("{}{probe}", plan.puzzle().map(|puzzle| format!("{puzzle}=")).unwrap_or_default()),
        );
        Mismatch { n: plan.n(), method: plan.method.name(), device_name, setup, probe, counted, expected }
    }
}

fn processor_name() -> &'static str {
    static NAME: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty()).unwrap_or("CPU").into()
    });
    &NAME
}

fn find_among(devices: &[Device], backend: Option<Backend>, adapters: &[Adapter]) -> Result<Vec<Target>> {
    let hardware = || adapters.iter().filter(|adapter| adapter.is_hardware()).cloned().map(Target::Gpu);
    let mut targets: Vec<Target> = Vec::new();
    for device in devices {
        let found = match device {
            Device::Auto => vec![hardware().next().unwrap_or(Target::Cpu)],
            Device::Cpu => vec![Target::Cpu],
            Device::Reference => vec![Target::Reference],
            Device::Gpu => adapters.iter().take(1).cloned().map(Target::Gpu).collect(),
            Device::Gpus => hardware().collect(),
            Device::All => hardware().chain([Target::Cpu]).collect(),
            Device::Named(_) if adapters.is_empty() => Vec::new(),
            Device::Named(name) => vec![Target::Gpu(named(name, adapters)?.clone())],
        };
        if found.is_empty() {
            let obstacles = gpu::obstacles(backend, adapters);
            return Err(Breakdown::NoAdapter { hardware_only: *device == Device::Gpus, obstacles }.into());
        }
        for target in found {
            if !targets.iter().any(|earlier| earlier.device() == target.device()) {
                targets.push(target);
            }
        }
    }
    if targets.is_empty() {
        return Err(Error::input("no device was given"));
    }
    Ok(targets)
}

fn named<'a>(name: &str, adapters: &'a [Adapter]) -> Result<&'a Adapter> {
    let is_meant = |adapter: &&Adapter| names(name, adapter.index, &adapter.name, adapter.pci_address.as_deref());
    match adapters.iter().filter(is_meant).collect::<Vec<_>>()[..] {
        [adapter] => Ok(adapter),
        [] => Err(Breakdown::NoSuchDevice(name.into()).into()),
        ref several => {
            let list: Vec<_> = several.iter().map(|adapter| format!("{} ({})", adapter.index, adapter.name)).collect();
            Err(Error::input(format!("'{name}' fits several devices: give the index of one of {}", list.join(", "))))
        }
    }
}

/// Whether a user's word means this adapter.
fn names(word: &str, index: usize, name: &str, pci_address: Option<&str>) -> bool {
    // Function, slot, bus and, if it is given, the domain. Tools pad them differently.
    let pci_fields = |text: &str| {
        let fields: Option<Vec<_>> = text.rsplit([':', '.']).map(|hex| u32::from_str_radix(hex, 16).ok()).collect();
        fields.filter(|fields| text.contains(':') && fields.len() >= 3)
    };
    if let Some(fields) = pci_fields(word) {
        return pci_address.and_then(pci_fields).is_some_and(|own| own.starts_with(&fields));
    }
    match word.parse::<usize>() {
        // Longer numbers are models, as in 4090.
        Ok(number) if number < 100 => number == index,
        _ => name.to_lowercase().contains(&word.to_lowercase().replace("lavapipe", "llvmpipe")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::AdapterKind;

    #[test]
    fn an_adapter_goes_by_index_address_or_name() {
        let means_it = |word| names(word, 2, "NVIDIA GeForce RTX 4090", Some("0000:0a:00.0"));
        assert!(["2", "4090", "rtx 40", "0A:00.0", "00000000:0a:00.0"].into_iter().all(means_it));
        assert!(!["0", "40", "radeon", "0b:00.0", "0001:0a:00.0"].into_iter().any(means_it));
        assert!(names("Lavapipe", 0, "llvmpipe (LLVM 15.0.6, 256 bits)", None));
    }

    #[test]
    fn twin_cards_count_once_each_and_their_name_is_ambiguous() {
        let Some(adapter) = gpu::testing::adapter() else { return };
        let adapters: Vec<_> =
            [("Twin", AdapterKind::Discrete), ("Twin", AdapterKind::Discrete), ("Soft", AdapterKind::Software)]
                .into_iter()
                .enumerate()
                .map(|(index, (name, kind))| {
                    let mut adapter = adapter.clone();
                    (adapter.index, adapter.name, adapter.kind) = (index, name.into(), kind);
                    adapter
                })
                .collect();
        let select = |words: &str| {
            let devices: Vec<Device> = words.split(',').map(|word| word.parse().unwrap()).collect();
            find_among(&devices, None, &adapters)
                .map(|found| found.iter().map(|target| target.device().to_string()).collect::<Vec<_>>())
        };
        assert_eq!(select("auto").unwrap(), ["0"]);
        assert_eq!(select("1,gpus,soft").unwrap(), ["1", "0", "2"]);
        assert_eq!(select("all,cpu").unwrap(), ["0", "1", "cpu"]);
        assert!(matches!(select("twin"), Err(Error::Input(_))));
        assert!(matches!(select("3"), Err(Error::Device(Breakdown::NoSuchDevice(_)))));
    }
}
