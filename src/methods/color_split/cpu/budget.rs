//! Divides the memory budget.

use super::table::BATCH;
use crate::board::Size;
use crate::error::{Refusal, Result};
use crate::methods::bulk::lines::binomial;
use crate::seam::settings::Settings;

/// A thread holds the four families of a row set, which the cache counts.
const HELD_FAMILIES: u64 = 4;
/// Besides those it has the search's output, a family being built, and the sieves' survivors.
const PRIVATE_FAMILIES: u64 = 3;
/// Beyond this, the steps of a build that cannot be interrupted would delay a stop.
const LARGEST_FAMILY: u64 = 1 << 30;
/// For pair tables, axes, tasks and the stack.
const SMALL_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Fewer than asked for, if the memory is enough for no more.
    pub threads: usize,
    /// Families above this are built and joined in parts.
    pub family_bytes: usize,
    pub cache_bytes: usize,
}

impl Budget {
    pub fn new(size: Size, settings: &Settings) -> Result<Self> {
        let least = fixed_bytes(size) + (HELD_FAMILIES + PRIVATE_FAMILIES) * least_family_bytes(size);
        if settings.memory < least {
            return Err(Refusal::Memory { n: size.get(), needed: least }.into());
        }
        let threads = (settings.threads.get() as u64).min(settings.memory / least);
        let shared = settings.memory - threads * fixed_bytes(size);
        let family = (shared / threads / (HELD_FAMILIES + PRIVATE_FAMILIES)).min(LARGEST_FAMILY);
        let bytes = |bytes| usize::try_from(bytes).unwrap_or(usize::MAX);
        Ok(Self {
            threads: bytes(threads),
            family_bytes: bytes(family),
            cache_bytes: bytes(shared - threads * PRIVATE_FAMILIES * family),
        })
    }
}

/// What a thread needs whatever its families are: mostly the two tables of a batch.
fn fixed_bytes(size: Size) -> u64 {
    let files = size.get().div_ceil(2);
    2 * binomial(files, files / 2) * (BATCH * size_of::<u16>()) as u64 + SMALL_BYTES
}

/// Room for a family of a single list, which cannot be cut. Lists grow threefold with every file.
fn least_family_bytes(size: Size) -> u64 {
    (16_000_000 / 3u64.pow(16 - size.get().div_ceil(2))).max(100_000)
}
