//! Finds the GPUs of this machine, each once.

use std::str::FromStr;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::error::{CardMaker, Error, Result};

/// By their PCI vendor IDs.
pub(super) const MAKERS: [(u32, CardMaker); 3] =
    [(0x10de, CardMaker::Nvidia), (0x1002, CardMaker::Amd), (0x8086, CardMaker::Intel)];

pub(super) fn maker_with_id(vendor: u32) -> Option<CardMaker> {
    MAKERS.into_iter().find(|&(id, _)| id == vendor).map(|(_, maker)| maker)
}

/// Keeps a driver's set-up work to one thread at a time. NVIDIA's Windows driver crashes if several open devices or
/// compile at once, and Mesa's loader if several make instances. Natively, wgpu does that work in the call itself
/// and returns a future that is ready, so the lock is never held across an await.
pub(super) fn one_at_a_time<T>(call: impl FnOnce() -> T) -> T {
    static DRIVER: Mutex<()> = Mutex::new(());
    let _turn = DRIVER.lock().unwrap_or_else(PoisonError::into_inner);
    call()
}

/// A graphics API that can run the shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Backend {
    /// Linux and Windows.
    Vulkan,
    /// macOS.
    Metal,
    /// Windows.
    Dx12,
    /// A browser. Each adapter that it gives serves one task, so call [`find_adapters`] again for the next.
    WebGpu,
}

impl Backend {
    /// Vulkan comes before DX12, where we use the old and slow FXC compiler.
    const BY_PREFERENCE: &[Self] =
        if cfg!(target_family = "wasm") { &[Self::WebGpu] } else { &[Self::Vulkan, Self::Metal, Self::Dx12] };

    /// Whether this operating system has it at all.
    pub(super) fn is_native(self) -> bool {
        wgpu::Instance::enabled_backend_features().contains(self.flag())
    }

    fn flag(self) -> wgpu::Backends {
        match self {
            Self::Vulkan => wgpu::Backends::VULKAN,
            Self::Metal => wgpu::Backends::METAL,
            Self::Dx12 => wgpu::Backends::DX12,
            Self::WebGpu => wgpu::Backends::BROWSER_WEBGPU,
        }
    }

    /// The backend that `WGPU_BACKEND` names, if it is set.
    pub(super) fn from_env() -> Result<Option<Self>> {
        match std::env::var("WGPU_BACKEND") {
            Ok(name) if !name.trim().is_empty() => {
                name.parse().map(Some).map_err(|error| Error::input(format!("WGPU_BACKEND: {error}")))
            }
            _ => Ok(None),
        }
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.trim().to_lowercase().as_str() {
            "vulkan" | "vk" => Ok(Self::Vulkan),
            "metal" | "mtl" => Ok(Self::Metal),
            "dx12" | "d3d12" => Ok(Self::Dx12),
            _ => Err(Error::input(format!("'{name}' is not a backend: use vulkan, metal or dx12"))),
        }
    }
}

/// What an adapter says that it is, ordered from the most to the least promising.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, derive_more::Display)]
#[display(rename_all = "lowercase")]
#[non_exhaustive]
pub enum AdapterKind {
    /// A card with memory of its own.
    Discrete,
    /// It shares the processor's memory.
    Integrated,
    /// A virtual machine's share of a GPU.
    Virtual,
    /// The driver does not say.
    Other,
    /// A driver that runs shaders on the processor.
    Software,
}

/// A GPU as one graphics API lists it.
#[derive(Clone, Debug)]
pub struct Adapter {
    /// Its place in [`adapters`], which tells twin cards apart.
    pub index: usize,
    /// The model.
    pub name: String,
    /// The graphics API.
    pub backend: Backend,
    /// The driver and its version.
    pub driver: String,
    /// Discrete, integrated and so on.
    pub kind: AdapterKind,
    /// Only Vulkan gives one that can be relied on.
    pub pci_address: Option<String>,
    pub(super) handle: wgpu::Adapter,
    /// Only if it is [kept open](crate::Target::kept_open). Clones share it.
    pub(super) kept: Option<Arc<Mutex<Option<Connection>>>>,
}

/// An open device, and the first thing that went wrong with it.
pub(super) type Connection = (wgpu::Device, wgpu::Queue, Arc<OnceLock<String>>);

impl Adapter {
    /// Whether it is a real GPU.
    pub fn is_hardware(&self) -> bool {
        self.kind != AdapterKind::Software
    }

    pub(crate) fn kept_open(self) -> Self {
        Self { kept: Some(self.kept.unwrap_or_default()), ..self }
    }

    pub(crate) fn maker(&self) -> Option<CardMaker> {
        maker_with_id(self.handle.get_info().vendor)
    }
}

/// All adapters of one backend, best first: a card appears once per backend, and twin cards have
/// equal IDs, so lists from several backends could not be merged. With no backend given here or in
/// `WGPU_BACKEND`, it is the first that has a hardware GPU, else the first that has any adapter.
pub async fn find_adapters(backend: Option<Backend>) -> Result<Vec<Adapter>> {
    if let Some(backend) = backend.map_or_else(Backend::from_env, |given| Ok(Some(given)))? {
        return Ok(adapters_of(backend, &instance(backend)).await);
    }
    let mut software = Vec::new();
    for &backend in Backend::BY_PREFERENCE {
        let found = adapters_of(backend, &instance(backend)).await;
        if found.iter().any(Adapter::is_hardware) {
            return Ok(found);
        }
        if software.is_empty() {
            software = found;
        }
    }
    Ok(software)
}

/// [`find_adapters`] for a caller that may block.
pub fn adapters(backend: Option<Backend>) -> Result<Vec<Adapter>> {
    pollster::block_on(find_adapters(backend))
}

pub(super) fn instance(backend: Backend) -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor {
        backends: backend.flag(),
        // Data-center cards and older drivers often lack a conformance stamp; `verify` judges them.
        flags: wgpu::InstanceFlags::ALLOW_UNDERLYING_NONCOMPLIANT_ADAPTER.with_env(),
        ..wgpu::InstanceDescriptor::new_without_display_handle_from_env()
    };
    // By default wgpu takes any `dxcompiler.dll` on the PATH, and an old one fails every compile.
    descriptor.backend_options.dx12.shader_compiler = wgpu::Dx12Compiler::Fxc.with_env();
    one_at_a_time(|| wgpu::Instance::new(descriptor))
}

pub(super) async fn adapters_of(backend: Backend, instance: &wgpu::Instance) -> Vec<Adapter> {
    let handles = if backend == Backend::WebGpu {
        // A browser shows only one, and would rather give a laptop's frugal GPU.
        let power_preference = wgpu::PowerPreference::HighPerformance;
        Vec::from_iter(
            instance.request_adapter(&wgpu::RequestAdapterOptions { power_preference, ..Default::default() }).await,
        )
    } else {
        one_at_a_time(|| instance.enumerate_adapters(wgpu::Backends::all())).await
    };
    let infos: Vec<_> = handles.iter().map(wgpu::Adapter::get_info).collect();
    let mut found: Vec<_> =
        each_card_once(&infos).into_iter().map(|at| describe(handles[at].clone(), backend)).collect();
    found.sort_by_cached_key(|adapter| adapter.kind as u32);
    for (index, adapter) in found.iter_mut().enumerate() {
        adapter.index = index;
    }
    found
}

/// The places of the adapters to keep. Two Vulkan drivers for one card, such as RADV and AMDVLK, each list it.
fn each_card_once(infos: &[wgpu::AdapterInfo]) -> Vec<usize> {
    let is_same_card = |one: &wgpu::AdapterInfo, other: &wgpu::AdapterInfo| {
        if one.backend != wgpu::Backend::Vulkan || one.device_type == wgpu::DeviceType::Cpu {
            false
        } else if one.device_pci_bus_id.is_empty() || other.device_pci_bus_id.is_empty() {
            // Dozen gives no address, and wgpu blanks that of bus 0. One driver lists no card twice, so those are twins.
            (one.vendor, one.device) == (other.vendor, other.device) && one.driver != other.driver
        } else {
            one.device_pci_bus_id == other.device_pci_bus_id
        }
    };
    // Mesa's Dozen is Vulkan on top of DX12, and so the last resort.
    let mut places: Vec<_> = (0..infos.len()).collect();
    places.sort_by_cached_key(|&place| u32::from(infos[place].driver == "Dozen"));
    let mut kept: Vec<usize> = Vec::new();
    for place in places {
        if !kept.iter().any(|&earlier| is_same_card(&infos[earlier], &infos[place])) {
            kept.push(place);
        }
    }
    kept
}

fn describe(handle: wgpu::Adapter, backend: Backend) -> Adapter {
    let info = handle.get_info();
    let kind = match info.device_type {
        wgpu::DeviceType::DiscreteGpu => AdapterKind::Discrete,
        wgpu::DeviceType::IntegratedGpu => AdapterKind::Integrated,
        wgpu::DeviceType::VirtualGpu => AdapterKind::Virtual,
        wgpu::DeviceType::Other => AdapterKind::Other,
        wgpu::DeviceType::Cpu => AdapterKind::Software,
    };
    let address_is_reliable = backend == Backend::Vulkan && !info.device_pci_bus_id.is_empty();
    Adapter {
        index: 0,
        name: info.name,
        backend,
        driver: format!("{} {}", info.driver, info.driver_info).trim().to_owned(),
        kind,
        pci_address: address_is_reliable.then_some(info.device_pci_bus_id),
        handle,
        kept: None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Which are kept of these adapters of one model, each given by its driver and its address.
    fn kept(adapters: &[(&str, &str)]) -> Vec<usize> {
        let info = |&(driver, address): &(&str, &str)| wgpu::AdapterInfo {
            driver: driver.into(),
            device_pci_bus_id: address.into(),
            ..wgpu::AdapterInfo::new(wgpu::DeviceType::DiscreteGpu, wgpu::Backend::Vulkan)
        };
        each_card_once(&adapters.iter().map(info).collect::<Vec<_>>())
    }

    #[test]
    fn a_card_with_two_drivers_is_listed_once_and_twins_twice() {
        assert_eq!(kept(&[("radv", "03"), ("radv", "04"), ("AMD", "03"), ("AMD", "04")]), [0, 1]);
        assert_eq!(kept(&[("radv", ""), ("AMD", "")]), [0], "on bus 0");
        assert_eq!(kept(&[("Dozen", ""), ("Dozen", ""), ("NVIDIA", "01"), ("NVIDIA", "02")]), [2, 3]);
        assert_eq!(kept(&[("Dozen", ""), ("Dozen", "")]), [0, 1]);
    }
}
