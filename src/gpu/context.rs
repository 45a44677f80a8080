//! An open device: buffers, shaders, and the many ways in which wgpu reports a failure.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use web_time::Instant;
use wgpu::BufferUsages;

use super::adapter::{Connection, one_at_a_time};
use super::prelude::{ShaderFaults, with_prelude};
use super::stopwatch::Stopwatch;
use super::{Adapter, AdapterKind, Backend};
use crate::error::{Error, Result};
use crate::seam::GpuSettings;

/// A compiled entry point.
pub struct Kernel {
    pub(super) name: Arc<str>,
    pub(super) pipeline: wgpu::ComputePipeline,
    pub(super) workgroup_size: u32,
}

/// Clones share one device.
#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub kind: AdapterKind,
    pub settings: GpuSettings,
    pub(super) name: String,
    /// How late the news of a finished submission may come. It is zero but in a browser.
    pub(super) latency: Duration,
    /// Only if the settings have a profiler.
    pub(super) stopwatch: Option<Arc<Stopwatch>>,
    #[cfg(feature = "faults")]
    pub(super) fault: Option<super::Fault>,
    /// Calls of [`Self::try_allocate`] so far, by which a fault finds its turn.
    #[cfg(feature = "faults")]
    pub(super) allocations: Arc<std::sync::atomic::AtomicU32>,
    /// The first thing that went wrong. wgpu reports it through callbacks, not return values.
    failure: Arc<OnceLock<String>>,
}

async fn connect(adapter: &Adapter, features: wgpu::Features) -> Result<Connection> {
    let is_usable = |(device, _, failure): &Connection| failure.get().is_none() && device.features().contains(features);
    if let Some(kept) = adapter.kept.as_ref().and_then(|kept| kept.lock().unwrap().clone()).filter(is_usable) {
        return Ok(kept);
    }
    let descriptor = wgpu::DeviceDescriptor {
        required_features: features,
        required_limits: adapter.handle.limits(),
        memory_hints: wgpu::MemoryHints::MemoryUsage,
        ..Default::default()
    };
    let (device, queue) = one_at_a_time(|| adapter.handle.request_device(&descriptor))
        .await
        .map_err(|error| Error::device(format!("cannot open {}: {error}", adapter.name)))?;
    let failure = Arc::new(OnceLock::new());
    let (on_loss, on_error) = (Arc::clone(&failure), Arc::clone(&failure));
    device.set_device_lost_callback(move |reason, message| {
        on_loss.get_or_init(|| format!("the device was lost ({})", format!("{reason:?} {message}").trim()));
    });
    device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
        on_error.get_or_init(|| error.to_string());
    }));
    let connection = (device, queue, failure);
    adapter.kept.iter().for_each(|kept| *kept.lock().unwrap() = Some(connection.clone()));
    Ok(connection)
}

impl Gpu {
    /// Opens the adapter with all the limits that it offers; read them from `device.limits()`.
    pub async fn open(adapter: &Adapter, settings: &GpuSettings) -> Result<Self> {
        let wanted =
            if settings.profiler.is_some() { wgpu::Features::TIMESTAMP_QUERY } else { wgpu::Features::empty() };
        let (device, queue, failure) = connect(adapter, adapter.handle.features() & wanted).await?;
        let profile = settings.profiler.as_ref().map(|profiler| profiler.begin(&adapter.name));
        let mut gpu = Self {
            stopwatch: profile.map(|profile| Arc::new(Stopwatch::start(profile, &device, &queue))),
            device,
            queue,
            kind: adapter.kind,
            settings: GpuSettings { runtime: settings.runtime.where_possible(), ..settings.clone() },
            name: adapter.name.clone(),
            latency: Duration::ZERO,
            #[cfg(feature = "faults")]
            fault: super::Fault::asked_for(settings)?.filter(|_| super::Fault::strikes_adapter(adapter.index)),
            #[cfg(feature = "faults")]
            allocations: Arc::default(),
            failure,
        };
        if adapter.backend == Backend::WebGpu {
            // The first also waits for the device to wake up.
            gpu.time_a_read().await?;
            gpu.latency = gpu.time_a_read().await?;
        }
        Ok(gpu)
    }

    /// Firefox looks for finished work only ten times a second.
    async fn time_a_read(&self) -> Result<Duration> {
        let (buffer, started) = (self.buffer("empty", 4, BufferUsages::MAP_READ)?, Instant::now());
        let (on_mapped, mapped) = flume::bounded(1);
        self.queue.submit([]);
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = on_mapped.send(result));
        // A lost device shows at its first real use.
        let _ = mapped.recv_async().await;
        Ok(started.elapsed())
    }

    /// Compiles the one entry point of a source, which gets the prelude. Workgroup memory is not zeroed.
    pub fn compile(&self, source: &str, name: &str, workgroup_size: u32) -> Result<Kernel> {
        let faults = ShaderFaults::default();
        #[cfg(feature = "faults")]
        let faults = self.fault.map_or(faults, super::Fault::in_shaders);
        let source = with_prelude(source, faults);
        let compile = || {
            let descriptor =
                wgpu::ShaderModuleDescriptor { label: Some(name), source: wgpu::ShaderSource::Wgsl(source.into()) };
            let checks = wgpu::ShaderRuntimeChecks::all(self.settings.shader_checks);
            // SAFETY: only this crate's kernels get here. Their loops end with their work and their
            // indices are bounded by construction; the tests run them with the checks on and off.
            let module = unsafe { self.device.create_shader_module_trusted(descriptor, checks) };
            let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: None,
                module: &module,
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            });
            Kernel { name: name.into(), pipeline, workgroup_size }
        };
        let started = Instant::now();
        let kernel = self.guard(|| one_at_a_time(compile));
        self.stopwatch.iter().for_each(|stopwatch| stopwatch.book_compiling(started.elapsed()));
        kernel
    }

    /// Runs `allocate`, which makes buffers and must not use them yet. `None` if there was no memory for one of
    /// them, which anywhere else is the end of the device.
    pub async fn try_allocate<T>(&self, allocate: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let buffers = allocate();
        let fits = scope.pop().await.is_none();
        #[cfg(feature = "faults")]
        let fits = fits && !super::Fault::refuses_allocation(self);
        Ok(fits.then_some(buffers?))
    }

    /// Tries to allocate for each of ever smaller plans, and returns the first that works, with its buffers.
    pub async fn first_that_fits<Plan, T>(
        &self,
        plans: impl IntoIterator<Item = Plan>,
        mut allocate: impl FnMut(&Plan) -> Result<T>,
    ) -> Result<(Plan, T)> {
        for plan in plans {
            if let Some(buffers) = self.try_allocate(|| allocate(&plan)).await? {
                return Ok((plan, buffers));
            }
        }
        Err(self.out_of_memory())
    }

    pub fn out_of_memory(&self) -> Error {
        Error::device(format!("{} has too little free memory for even the smallest buffers", self.name))
    }

    /// A zeroed storage buffer that the host can write, clear and copy.
    pub fn storage(&self, label: &str, bytes: u64) -> Result<wgpu::Buffer> {
        self.buffer(label, bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)
    }

    pub fn buffer(&self, label: &str, size: u64, usage: BufferUsages) -> Result<wgpu::Buffer> {
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        self.guard(|| self.device.create_buffer(&descriptor))
    }

    /// Takes effect after all earlier submissions and before the next one.
    pub fn write<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer, byte_offset: u64, values: &[T]) -> Result<()> {
        self.guard(|| self.queue.write_buffer(buffer, byte_offset, bytemuck::cast_slice(values)))
    }

    /// Runs wgpu calls, and turns a panic in them or a failure so far into an error.
    pub fn guard<T>(&self, calls: impl FnOnce() -> T) -> Result<T> {
        let outcome = panic::catch_unwind(AssertUnwindSafe(calls));
        match (outcome, self.failure.get()) {
            (Ok(value), None) => Ok(value),
            (_, Some(cause)) => Err(self.fail(cause)),
            (Err(panic), None) => Err(self.fail(panic.downcast_ref::<String>().map_or("the device was lost", |s| s))),
        }
    }

    /// Gives the device up for good.
    pub fn fail(&self, cause: &str) -> Error {
        // Dropping a queue waits for it with no timeout, which a broken device may never end.
        std::mem::forget((self.device.clone(), self.queue.clone()));
        Error::device(format!("{} failed: {}", self.name, self.failure.get_or_init(|| cause.to_owned())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_adapter_that_is_kept_open_gives_one_device_until_that_fails() {
        let Some(adapter) = crate::gpu::testing::adapter() else { return };
        let open = |adapter: &Adapter| pollster::block_on(Gpu::open(adapter, &GpuSettings::default())).unwrap();
        let kept = adapter.clone().kept_open();
        let first = open(&kept);
        assert!(open(&kept.clone().kept_open()).device == first.device && open(&adapter).device != first.device);
        first.fail("on purpose");
        assert!(open(&kept).device != first.device);
    }
}
