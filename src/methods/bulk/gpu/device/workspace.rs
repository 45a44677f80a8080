//! The GPU's buffers for one batch, which grow to what its batches hold, and the submissions that use them.

use std::sync::Arc;

use wgpu::util::StagingBelt;

use super::capacity::LARGEST_CLEAR;
use super::card::Card;
use super::report::Sent;
use crate::error::Result;
use crate::gpu::Kernel;
use crate::methods::bulk::gpu::host::{Batch, files};

// A workspace's buffers go by number.
pub const TABLE: usize = 0;
pub const PLACEMENTS: usize = 1;
pub const PRODUCTS: usize = 2;
pub const STRANDS: usize = 3;
/// Never written.
const ZEROS: usize = 4;
/// Each variant of a batch has its own from here on.
pub const FIRST_TASKS: usize = 5;

/// Holds one element of any array.
const SMALLEST_BUFFER: usize = 256;

/// What to send to the GPU. It happens in the order of the fields.
#[derive(Default)]
pub struct Submission<'b> {
    pub uploads: Vec<(usize, &'b [u8])>,
    pub table_bytes_to_clear: usize,
    pub passes: Vec<Pass>,
}

pub struct Pass {
    pub kernel: Arc<Kernel>,
    /// From binding 2 on.
    pub buffers: Vec<usize>,
    pub workgroups: u32,
}

#[derive(Default)]
pub struct Workspace {
    buffers: Vec<Option<wgpu::Buffer>>,
    /// With the size of its chunks.
    staging: Option<(StagingBelt, u64)>,
}

impl Workspace {
    /// Makes each buffer large enough for a batch. False if the card has no memory for that.
    pub async fn reserve(&mut self, card: &Card, batch: &Batch) -> Result<bool> {
        let table = batch.table_bytes(card.capacity.size);
        let sizes = [
            table,
            size_of_val(batch.placements.as_slice()),
            size_of_val(&*batch.products),
            size_of_val(&*batch.strands),
            if table > LARGEST_CLEAR { LARGEST_CLEAR } else { 0 },
        ];
        let tasks = batch.tasks.values().map(|tasks| size_of_val(&**tasks));
        for (number, bytes) in sizes.into_iter().chain(tasks.clone()).enumerate() {
            self.buffers.resize(self.buffers.len().max(number + 1), None);
            let buffer = &mut self.buffers[number];
            // The old one goes first, since the card may have no room for both.
            buffer.take_if(|buffer| buffer.size() < bytes as u64).iter().for_each(wgpu::Buffer::destroy);
            if buffer.is_none() {
                let bytes = bytes.next_power_of_two().clamp(SMALLEST_BUFFER, card.capacity.largest_buffer);
                *buffer = card.gpu.try_allocate(|| card.gpu.storage("batch", bytes as u64)).await?;
            }
            if buffer.is_none() {
                return Ok(false);
            }
        }
        self.reserve_staging(card, sizes[PLACEMENTS..ZEROS].iter().copied().chain(tasks)).await
    }

    /// A belt whose one chunk holds all the uploads of any submission.
    async fn reserve_staging(&mut self, card: &Card, uploads: impl Iterator<Item = usize>) -> Result<bool> {
        let bytes = uploads.fold(wgpu::MAP_ALIGNMENT, |sum, bytes| sum + bytes as u64 + wgpu::MAP_ALIGNMENT);
        self.staging.take_if(|(_, chunk)| *chunk < bytes);
        if self.staging.is_none() {
            let chunk = bytes.next_power_of_two();
            let mut belt = StagingBelt::new(card.gpu.device.clone(), chunk);
            // A belt makes its chunk only when it is first asked for room, and here that may fail.
            let least = wgpu::BufferSize::new(wgpu::MAP_ALIGNMENT).expect("it is not 0");
            let made = card.gpu.try_allocate(|| card.gpu.guard(|| _ = belt.allocate(least, least))).await?;
            self.staging = made.map(|()| (belt, chunk));
        }
        Ok(self.staging.is_some())
    }

    /// A browser frees a buffer that is only dropped whenever it likes, so they are destroyed.
    pub fn release(&mut self) {
        std::mem::take(self).buffers.iter().flatten().for_each(wgpu::Buffer::destroy);
    }

    #[cfg(test)]
    pub fn bytes(&self) -> u64 {
        self.buffers.iter().flatten().map(wgpu::Buffer::size).sum()
    }

    pub fn submit(&mut self, card: &mut Card, note: Sent, report_words: usize, submission: Submission) -> Result<()> {
        let Submission { uploads, table_bytes_to_clear, passes } = submission;
        let buffer = |number: usize| self.buffers[number].as_ref().expect("it was reserved");
        let bind = |pass: &Pass| {
            card.dispatcher.bind(&pass.kernel, &pass.buffers.iter().map(|&number| buffer(number)).collect::<Vec<_>>())
        };
        let bindings = passes.iter().map(bind).collect::<Result<Vec<_>>>()?;
        let (staging, _) = self.staging.as_mut().expect("it was reserved");
        let mut unmapped = None;
        card.dispatcher.submit(note, files(card.capacity.size), |recorder| {
            recorder.report_words = report_words;
            let encoder = &mut recorder.encoder;
            for (number, bytes) in uploads {
                if let Some(size) = wgpu::BufferSize::new(bytes.len() as u64) {
                    // The belt's own `write_buffer` panics once the device is lost.
                    let room = staging.allocate(size, wgpu::BufferSize::MIN);
                    match room.get_mapped_range_mut() {
                        Ok(mut view) => view.copy_from_slice(bytes),
                        Err(cause) => unmapped = Some(cause),
                    }
                    encoder.copy_buffer_to_buffer(room.buffer(), room.offset(), buffer(number), 0, size.get());
                }
            }
            staging.finish_and_recall_on_submit(encoder);
            clear(encoder, buffer(TABLE), table_bytes_to_clear, buffer(ZEROS));
            for (pass, bindings) in passes.iter().zip(&bindings) {
                recorder.dispatch(&pass.kernel, bindings, pass.workgroups);
            }
        })?;
        unmapped.map_or(Ok(()), |cause| Err(card.gpu.fail(&cause.to_string())))
    }
}

fn clear(encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer, bytes: usize, zeros: &wgpu::Buffer) {
    if bytes <= LARGEST_CLEAR {
        return encoder.clear_buffer(buffer, 0, Some(bytes as u64));
    }
    for start in (0..bytes).step_by(LARGEST_CLEAR) {
        encoder.copy_buffer_to_buffer(zeros, 0, buffer, start as u64, LARGEST_CLEAR.min(bytes - start) as u64);
    }
}
