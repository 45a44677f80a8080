//! Divides the memory budget between the threads' own buffers and the families that they share.

use std::ops::RangeInclusive;

use super::dense::BATCH;
use super::key::Form;
use crate::board::Size;
use crate::error::{Refusal, Result};
use crate::methods::bulk::spread;
use crate::seam::Settings;

/// For a thread's pair tables, its stack and the plans.
const SMALL_BYTES: usize = 1 << 20;
/// A stream this long makes up for the pair tables that are filled for it, so a longer one gains nothing.
const LONGEST_STREAM: usize = 16 << 20;
/// Keeps sums of sizes from overflowing on a 32-bit processor.
const MOST_BYTES: usize = usize::MAX >> 1;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Fewer than asked for, if the memory is enough for no more.
    pub threads: usize,
    /// For all families.
    pub family_bytes: usize,
    /// For one streamed family. A thread needs as much again, to build it or to sieve it.
    pub stream_bytes: usize,
    /// For a thread's tables.
    pub table_bytes: usize,
}

impl Budget {
    /// A family has at least `least_lists` lists. A thread's tables take from the least to the most `table_bytes`.
    ///
    /// The threads get up to half of the memory. Short streams and narrow tables waste time, so rather than go below
    /// the middle of their range, it starts fewer threads.
    pub fn new(
        size: Size,
        settings: &Settings,
        least_lists: usize,
        table_bytes: RangeInclusive<usize>,
    ) -> Result<Self> {
        let stream = |lists| Form::Streamed.bytes(size, spread::most_quarter_rows(size), lists);
        let (least_stream, least_table) = (stream(least_lists), *table_bytes.start());
        let (least_thread, least_families) = (SMALL_BYTES + least_stream + least_table, 3 * least_stream);
        let needed = usable_from(least_thread + least_families);
        if settings.memory < needed {
            return Err(Refusal::Memory { n: size.get(), needed }.into());
        }
        let memory = usable(settings.memory);
        let for_threads = (memory / 2).clamp(least_thread, memory - least_families);
        let more_stream = stream(4 * BATCH).min(LONGEST_STREAM).saturating_sub(least_stream);
        let more = more_stream + table_bytes.end().saturating_sub(least_table);
        let threads = (for_threads / (least_thread + more / 2)).clamp(1, settings.threads.get());
        let granted = more.min(for_threads / threads - least_thread);
        let granted_stream = (granted as u64 * more_stream as u64 / more.max(1) as u64) as usize;
        Ok(Self {
            threads,
            family_bytes: memory - threads * (least_thread + granted),
            stream_bytes: least_stream + granted_stream,
            table_bytes: least_table + granted - granted_stream,
        })
    }

    /// The memory that it would take to have these threads, and this many [`Budget::sliced_bytes`].
    pub fn with_families_of(self, bytes: usize) -> u64 {
        usable_from(bytes / 3 * 5 + self.threads * (SMALL_BYTES + self.stream_bytes + self.table_bytes))
    }

    /// For the sliced families of a stage. The next stages usually need them too.
    pub fn sliced_bytes(self) -> usize {
        self.family_bytes / 5 * 3
    }

    /// For the streamed families of a stage. There is room for those of the next one beside them.
    pub fn streamed_bytes(self) -> usize {
        self.family_bytes / 5
    }
}

/// An eighth is left for what the allocator wastes.
fn usable(memory: u64) -> usize {
    usize::try_from(memory / 8 * 7).map_or(MOST_BYTES, |bytes| bytes.min(MOST_BYTES))
}

/// The least budget of which this much is [`usable`].
fn usable_from(bytes: usize) -> u64 {
    (bytes as u64).div_ceil(7) * 8
}
