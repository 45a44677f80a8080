//! Overlapped submissions, each answered by a report whose token was checked.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;
use wgpu::BufferUsages;

use super::lanes::Timing;
use super::stopwatch::Stopwatch;
use super::waiter::Waiter;
use super::{AdapterKind, Failure, Gpu, Kernel, LaneCount, Pacer, receipt};
use crate::error::Result;

/// One submission runs while the host reads the last and prepares the next.
const IN_FLIGHT: usize = 2;

/// Twin of `Control` in `shaders/report.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Control {
    nonce: u32,
    rounds: u32,
    step_budget: u32,
    argument: u32,
}

/// What one submission provably computed. `T` is the engine's own note about it.
pub struct Report<T> {
    pub note: T,
    pub step_budget: u32,
    words: Vec<u32>,
    /// `None` if it finished while the host was busy, long before the host looked, or if the news of it was held up.
    elapsed: Option<Duration>,
}

impl<T> Report<T> {
    /// Words past [`Recorder::report_words`] are zero, or the token would not have been right.
    pub fn word(&self, index: usize) -> u32 {
        self.words.get(index).copied().unwrap_or(0)
    }

    /// A number made by `report_add_wide`.
    pub fn wide(&self, index: usize) -> u64 {
        u64::from(self.word(index)) | u64::from(self.word(index + 1)) << 32
    }
}

/// Records the passes of one submission, and counts the invocations that must sign off.
pub struct Recorder {
    pub encoder: wgpu::CommandEncoder,
    /// How many words of the report to read back. Lower it if the passes add only to the first ones.
    pub report_words: usize,
    invocations: u32,
    /// Workgroups to leave out of each pass: none, but for an injected fault.
    dropped: u32,
    stopwatch: Option<Arc<Stopwatch>>,
    /// Of each pass so far.
    kernels: Vec<Arc<str>>,
}

impl Recorder {
    pub fn dispatch(&mut self, kernel: &Kernel, bindings: &wgpu::BindGroup, workgroups: u32) {
        self.invocations = self.invocations.wrapping_add(workgroups.wrapping_mul(kernel.workgroup_size));
        let timestamp_writes =
            self.stopwatch.as_ref().and_then(|watch| watch.timestamp_writes(self.kernels.len() as u32));
        self.kernels.push(Arc::clone(&kernel.name));
        let mut pass = self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        pass.set_pipeline(&kernel.pipeline);
        pass.set_bind_group(0, bindings, &[]);
        pass.dispatch_workgroups(workgroups.saturating_sub(self.dropped), 1, 1);
    }
}

struct InFlight<T> {
    note: T,
    number: u32,
    control: Control,
    invocations: u32,
    kernels: Vec<Arc<str>>,
    /// Timestamps may follow the report.
    report_bytes: u64,
    mapped_bytes: u64,
    index: Option<wgpu::SubmissionIndex>,
    mapped: flume::Receiver<Result<(), wgpu::BufferAsyncError>>,
    sent: Instant,
}

pub struct Dispatcher<T> {
    pub pacer: Pacer,
    gpu: Gpu,
    waiter: Waiter,
    control: wgpu::Buffer,
    report: wgpu::Buffer,
    report_words: usize,
    readbacks: Vec<wgpu::Buffer>,
    in_flight: VecDeque<InFlight<T>>,
    submitted: u32,
    last_done: Instant,
}

impl<T> Dispatcher<T> {
    /// For kernels that add to `report_words` words.
    pub fn new(gpu: &Gpu, report_words: usize) -> Result<Self> {
        let bytes = report_bytes(report_words);
        let readback =
            |_| gpu.buffer("readback", bytes + Stopwatch::MOST_BYTES, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let ceiling = if gpu.kind == AdapterKind::Software { Pacer::SOFTWARE_CEILING } else { Pacer::MAX_BUDGET };
        Ok(Self {
            pacer: Pacer::new(ceiling, gpu.settings.step_budget).with_latency(gpu.latency),
            control: gpu.buffer(
                "control",
                size_of::<Control>() as u64,
                BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            )?,
            report: gpu.storage("report", bytes)?,
            readbacks: (0..IN_FLIGHT).map(readback).collect::<Result<_>>()?,
            report_words,
            in_flight: VecDeque::new(),
            submitted: 0,
            last_done: Instant::now(),
            waiter: Waiter::new(gpu.settings.runtime)?,
            gpu: gpu.clone(),
        })
    }

    /// Binds the control block, the report, and then the kernel's own buffers from binding 2 on.
    pub fn bind(&self, kernel: &Kernel, buffers: &[&wgpu::Buffer]) -> Result<wgpu::BindGroup> {
        let entries: Vec<_> = ([&self.control, &self.report].iter().chain(buffers).zip(0..))
            .map(|(buffer, binding)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
            .collect();
        self.gpu.guard(|| {
            let layout = &kernel.pipeline.get_bind_group_layout(0);
            self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
        })
    }

    /// Whether [`Self::collect`] must come before the next [`Self::submit`].
    pub fn is_full(&self) -> bool {
        self.in_flight.len() == IN_FLIGHT
    }

    pub fn is_idle(&self) -> bool {
        self.in_flight.is_empty()
    }

    /// Sends the passes that `record` makes, with the pacer's budget and `argument` in `control`.
    pub fn submit(&mut self, note: T, argument: u32, record: impl FnOnce(&mut Recorder)) -> Result<()> {
        assert!(!self.is_full(), "collect a report before submitting again");
        let number = self.submitted;
        self.submitted = number.wrapping_add(1);
        let control = Control { nonce: receipt::nonce(number), rounds: 2, step_budget: self.pacer.budget(), argument };
        self.gpu.write(&self.control, 0, &[control])?;
        let readback = &self.readbacks[number as usize % IN_FLIGHT];
        let (on_mapped, mapped) = flume::bounded(1);
        let submission = self.gpu.guard(|| {
            let (dropped, copied) = (0, u64::MAX);
            #[cfg(feature = "faults")]
            let (dropped, copied) = super::Fault::strike(&self.gpu, number, dropped, copied);
            let encoder = self.gpu.device.create_command_encoder(&Default::default());
            let (report_words, stopwatch) = (self.report_words, self.gpu.stopwatch.clone());
            let mut recorder =
                Recorder { encoder, report_words, invocations: 0, dropped, stopwatch, kernels: Vec::new() };
            recorder.encoder.clear_buffer(&self.report, 0, None);
            record(&mut recorder);
            let Recorder { mut encoder, report_words, invocations, stopwatch, kernels, .. } = recorder;
            let report_bytes = report_bytes(report_words);
            encoder.copy_buffer_to_buffer(&self.report, 0, readback, 0, report_bytes.min(copied));
            let copy_timestamps = |watch: Arc<Stopwatch>| {
                watch.copy_timestamps(&mut encoder, kernels.len() as u32, readback, report_bytes)
            };
            let mapped_bytes = report_bytes + stopwatch.map_or(0, copy_timestamps);
            encoder.map_buffer_on_submit(readback, wgpu::MapMode::Read, ..mapped_bytes, move |result| {
                // Nobody listens if the run has ended in the meantime.
                let _ = on_mapped.send(result);
            });
            let (index, sent) = (self.gpu.queue.submit([encoder.finish()]), Instant::now());
            InFlight { note, number, control, invocations, kernels, report_bytes, mapped_bytes, index, mapped, sent }
        })?;
        self.in_flight.push_back(submission);
        Ok(())
    }

    /// Waits for the oldest submission. After [`Failure::LostWork`], all state on the GPU is suspect.
    pub async fn collect(&mut self) -> Result<Report<T>, Failure> {
        let asked = Instant::now();
        let (submission, mut words) = self.read_back().await?;
        let done = Instant::now();
        let elapsed = done - submission.sent.max(self.last_done);
        self.last_done = done;
        let timestamps = words.split_off(submission.report_bytes as usize / 4);
        self.gpu.stopwatch.iter().for_each(|watch| watch.book_submission(elapsed, &submission.kernels, &timestamps));
        let token = words.remove(0);
        if token != receipt::token(submission.control.nonce, submission.invocations, &words) {
            self.pacer.back_off();
            return Err(Failure::LostWork);
        }
        let host_was_late = elapsed > Duration::from_millis(10) && done - asked < elapsed / 16;
        let came_with_the_last = elapsed < self.gpu.latency / 2;
        let elapsed = (!host_was_late && !came_with_the_last).then_some(elapsed);
        Ok(Report { note: submission.note, step_budget: submission.control.step_budget, words, elapsed })
    }

    /// Tells the pacer how a submission went. `load` is the fraction of its step budget that it used.
    pub fn pace(&mut self, report: &Report<T>, load: f64) {
        if let Some(elapsed) = report.elapsed {
            self.pacer.observe(report.step_budget, elapsed, load);
        }
    }

    /// Like [`Self::pace`], for a submission that ran `lanes_run` lanes. It may raise `lanes`.
    pub fn tune(&mut self, lanes: &mut LaneCount, report: &Report<T>, lanes_run: u32, load: f64) {
        // One that left before the lanes grew would set a budget that is too long for them.
        if let Some(elapsed) = report.elapsed.filter(|_| lanes_run == lanes.count()) {
            self.pace(report, load);
            lanes.observe(Timing { step_budget: report.step_budget, load, elapsed }, &mut self.pacer);
        }
    }

    /// Waits out and drops what a stopped or failed attempt left in flight.
    pub async fn discard(&mut self) -> Result<()> {
        while !self.is_idle() {
            self.read_back().await?;
        }
        Ok(())
    }

    /// The oldest submission stays in flight until it is read, in case the engine's future is dropped meanwhile.
    async fn read_back(&mut self) -> Result<(InFlight<T>, Vec<u32>)> {
        let (gpu, submission) = (&self.gpu, self.in_flight.front().expect("a submission is in flight"));
        self.waiter.see_through(gpu, submission.index.clone()).await?;
        if !matches!(submission.mapped.recv_async().await, Ok(Ok(()))) {
            return Err(gpu.fail("the device was lost before its results were read"));
        }
        let readback = &self.readbacks[submission.number as usize % IN_FLIGHT];
        let words = gpu.guard(|| {
            readback.get_mapped_range(..submission.mapped_bytes).map(|bytes| bytemuck::cast_slice(&bytes).to_vec())
        })?;
        gpu.guard(|| readback.unmap())?;
        let words = words.map_err(|error| gpu.fail(&error.to_string()))?;
        Ok((self.in_flight.pop_front().expect("it was there above"), words))
    }
}

/// The token comes before the words.
fn report_bytes(words: usize) -> u64 {
    4 * (1 + words as u64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::testing::assert_same_layout;

    #[test]
    fn control_has_the_shaders_layout() {
        assert_same_layout!("", Control { nonce, rounds, step_budget, argument });
    }
}
