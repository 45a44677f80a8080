//! The circular buffer that lanes take their items from.
//!
//! Items are numbered in the order of their upload, and item `k` lies at `k % capacity`. The numbers wrap at 2^32, so
//! the capacity is a power of two.

use super::item::PackedItem;
use super::producer::BATCH_ITEMS;
use crate::error::Result;
use crate::gpu::Gpu;

/// Every run passes the wrap of the numbers, and not only long ones.
const FIRST_NUMBER: u32 = 0u32.wrapping_sub(100);
const ITEM_BYTES: u64 = size_of::<PackedItem>() as u64;

pub struct Inbox {
    /// Where the next item goes.
    pub buffer: wgpu::Buffer,
    /// Holds the number of the next item that no lane has claimed.
    pub claims: wgpu::Buffer,
    /// The number of the next item to upload.
    pub uploaded: u32,
    /// Lanes take items in order, so the places of those before this number may be written again.
    taken: u32,
    taken_last_time: u32,
    most_bytes: u64,
}

impl Inbox {
    const LEAST_BYTES: u64 = 4 * BATCH_ITEMS as u64 * ITEM_BYTES;
    /// Within WebGPU's default limit on a binding.
    const MOST_BYTES: u64 = 128 << 20;

    pub fn new(gpu: &Gpu) -> Result<Self> {
        let (buffer, claims) = (gpu.storage("inbox", Self::LEAST_BYTES)?, gpu.storage("claims", 4)?);
        Ok(Self { buffer, claims, uploaded: 0, taken: 0, taken_last_time: 0, most_bytes: Self::MOST_BYTES })
    }

    pub fn empty(&mut self, gpu: &Gpu) -> Result<()> {
        (self.uploaded, self.taken, self.taken_last_time) = (FIRST_NUMBER, FIRST_NUMBER, 0);
        gpu.write(&self.claims, 0, &[FIRST_NUMBER])
    }

    pub fn note_taken(&mut self, items: u32) {
        (self.taken, self.taken_last_time) = (self.taken.wrapping_add(items), items);
    }

    /// How many items it lacks. Less than a batch more than that still fits.
    pub fn missing(&self, lanes: u32) -> usize {
        self.wanted(lanes).min(self.room()).saturating_sub(self.waiting()) as usize
    }

    pub fn upload(&mut self, gpu: &Gpu, items: &[PackedItem]) -> Result<()> {
        let place = self.uploaded % self.capacity();
        let (to_the_end, wrapped) = items.split_at(items.len().min((self.capacity() - place) as usize));
        for (place, items) in [(place, to_the_end), (0, wrapped)] {
            if !items.is_empty() {
                gpu.write(&self.buffer, u64::from(place) * ITEM_BYTES, items)?;
            }
        }
        self.uploaded = self.uploaded.wrapping_add(items.len() as u32);
        Ok(())
    }

    /// Moves to a larger buffer if this one is full and still holds too few items. Returns the old one, which the
    /// next submission must [`carry_over`](Self::carry_over) before anything else is uploaded.
    pub async fn grow(&mut self, gpu: &Gpu, lanes: u32) -> Result<Option<wgpu::Buffer>> {
        let (bytes, is_full) = (self.buffer.size(), self.waiting() >= self.room());
        if !is_full || self.wanted(lanes) <= self.room() || bytes == self.most_bytes {
            return Ok(None);
        }
        let wanted_bytes = ((u64::from(self.wanted(lanes)) + BATCH_ITEMS as u64) * ITEM_BYTES).next_power_of_two();
        let larger_bytes = wanted_bytes.min(self.most_bytes);
        let larger = gpu.try_allocate(|| gpu.storage("inbox", larger_bytes)).await?;
        if larger.is_none() {
            self.most_bytes = larger_bytes / 2;
        }
        Ok(larger.map(|larger| std::mem::replace(&mut self.buffer, larger)))
    }

    /// Copies the waiting items from the buffer that [`Self::grow`] returned to their new places.
    pub fn carry_over(&self, old: &wgpu::Buffer, encoder: &mut wgpu::CommandEncoder) {
        // They lie in at most two stretches of the old capacity, the first's and the last's.
        for number in [self.taken, self.uploaded] {
            let place = u64::from(number % self.capacity()) * ITEM_BYTES;
            encoder.copy_buffer_to_buffer(old, 0, &self.buffer, place - place % old.size(), old.size());
        }
    }

    /// Enough for the submissions in flight, and no more, since every open unit is work that a crash loses.
    fn wanted(&self, lanes: u32) -> u32 {
        3 * self.taken_last_time + lanes
    }

    fn waiting(&self) -> u32 {
        self.uploaded.wrapping_sub(self.taken)
    }

    fn room(&self) -> u32 {
        self.capacity() - BATCH_ITEMS as u32
    }

    fn capacity(&self) -> u32 {
        (self.buffer.size() / ITEM_BYTES) as u32
    }
}
