//! The family on the odd columns, which the join reads one placement at a time.

use super::Stopped;
use super::key::{Coded, FamilyKey};
use crate::methods::bulk::Quarter;

/// A code has four bits for each row, so that one of its bytes looks two queens up.
const FILE_BITS: usize = 4;

/// Placements in the order of their lists.
pub struct Streamed {
    pub quarter: Quarter,
    starts: Vec<usize>,
    placements: Buffer,
}

/// Room for a [`Stream`].
#[derive(Default)]
pub struct Buffer {
    /// Each has its first word at the start of a cache line, so that no vector is read from two.
    fields: [(Vec<u64>, usize); 2],
}

impl Buffer {
    /// Fresh zeros cost no memory until they are written.
    pub fn new(len: usize) -> Self {
        const LINE_BYTES: usize = 64;
        let field = || {
            let words = vec![0u64; len + LINE_BYTES / 8];
            let start = words.as_ptr().addr().wrapping_neg() % LINE_BYTES / 8;
            (words, start)
        };
        Self { fields: [field(), field()] }
    }

    pub fn capacity(&self) -> usize {
        self.fields.iter().map(|(words, start)| words.len() - start).min().unwrap_or(0)
    }

    /// The diagonals and the codes.
    #[inline(always)]
    pub fn fields_mut(&mut self, len: usize) -> [&mut [u64]; 2] {
        self.fields.each_mut().map(|(words, start)| &mut words[*start..][..len])
    }

    pub fn stream(&self, len: usize) -> Stream<'_> {
        let [diagonals, codes] = self.fields.each_ref().map(|(words, start)| &words[*start..][..len]);
        Stream { diagonals, codes }
    }
}

/// Some placements of a [`Streamed`] family, with each field of [`Coded`] in a slice of its own.
#[derive(Clone, Copy)]
pub struct Stream<'f> {
    pub diagonals: &'f [u64],
    pub codes: &'f [u64],
}

impl Streamed {
    pub fn build(key: &FamilyKey, stopped: &dyn Fn() -> bool) -> Result<Self, Stopped> {
        let mut placements = Vec::with_capacity(key.bytes() / size_of::<Coded>());
        key.search(FILE_BITS, stopped, |placement| placements.push(Coded::new(placement)))?;
        Ok(Self::new(key.quarter(), &placements, key.lists.len()))
    }

    pub fn new(quarter: Quarter, placements: &[Coded], lists: usize) -> Self {
        let mut starts = vec![0; lists + 1];
        placements.iter().for_each(|placement| starts[placement.list() + 1] += 1);
        (0..lists).for_each(|list| starts[list + 1] += starts[list]);
        let mut next = starts.clone();
        let mut sorted = Buffer::new(placements.len());
        let [diagonals, codes] = sorted.fields_mut(placements.len());
        for placement in placements {
            let slot = &mut next[placement.list()];
            (diagonals[*slot], codes[*slot]) = (placement.diagonals, placement.code);
            *slot += 1;
        }
        Self { quarter, starts, placements: sorted }
    }

    pub fn first_lists(&self, lists: usize) -> Stream<'_> {
        self.placements.stream(self.starts[lists])
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + self.placements.capacity() * size_of::<Coded>()
    }
}
