//! Times the passes of submissions, and keeps a GPU's profile.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use web_time::Instant;
use wgpu::BufferUsages;

use crate::seam::profile::Profile;

/// More than any submission has.
const MOST_PASSES: u32 = 64;

pub(super) struct Stopwatch {
    profile: Arc<Mutex<Profile>>,
    started: Instant,
    nanos_per_tick: f64,
    /// Two for each pass, and where they are resolved to. `None` if the adapter has no timestamp queries.
    timestamps: Option<(wgpu::QuerySet, wgpu::Buffer)>,
}

impl Stopwatch {
    /// The most that [`Self::copy_timestamps`] writes.
    pub const MOST_BYTES: u64 = bytes_for(MOST_PASSES);

    pub fn start(profile: Arc<Mutex<Profile>>, device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let timestamps = device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| {
            let (label, ty, count) = (Some("timestamps"), wgpu::QueryType::Timestamp, 2 * MOST_PASSES);
            let (size, usage) = (Self::MOST_BYTES, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
            let resolved =
                device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false });
            (device.create_query_set(&wgpu::QuerySetDescriptor { label, ty, count }), resolved)
        });
        Self { profile, started: Instant::now(), nanos_per_tick: queue.get_timestamp_period().into(), timestamps }
    }

    /// For the pass with this number in its submission.
    pub fn timestamp_writes(&self, pass: u32) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        self.timestamps.as_ref().map(|(query_set, _)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(2 * pass),
            end_of_pass_write_index: Some(2 * pass + 1),
        })
    }

    /// Ends a submission with so many passes, and says how many bytes that writes.
    pub fn copy_timestamps(&self, encoder: &mut wgpu::CommandEncoder, passes: u32, to: &wgpu::Buffer, at: u64) -> u64 {
        let Some((query_set, resolved)) = &self.timestamps else { return 0 };
        encoder.resolve_query_set(query_set, 0..2 * passes, resolved, 0);
        encoder.copy_buffer_to_buffer(resolved, 0, to, at, bytes_for(passes));
        bytes_for(passes)
    }

    pub fn book_compiling(&self, time: Duration) {
        self.profile.lock().unwrap().compiling += time;
    }

    /// Books a submission that was the oldest in flight for so long.
    pub fn book_submission(&self, in_flight: Duration, kernels: &[Arc<str>], timestamps: &[u32]) {
        let mut profile = self.profile.lock().unwrap();
        profile.elapsed = self.started.elapsed();
        profile.supplied += in_flight;
        for (kernel, words) in kernels.iter().zip(timestamps.chunks_exact(4)) {
            let [begin, end]: [u64; 2] = bytemuck::pod_read_unaligned(bytemuck::cast_slice(words));
            // macOS 26 answers with zeros.
            if begin < end {
                let time = Duration::from_nanos(((end - begin) as f64 * self.nanos_per_tick) as u64);
                *profile.kernels.entry(kernel.to_string()).or_default() += time;
            }
        }
    }
}

const fn bytes_for(passes: u32) -> u64 {
    2 * passes as u64 * wgpu::QUERY_SIZE as u64
}
