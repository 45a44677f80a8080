//! The family on the odd columns, which the join reads one placement at a time.

use std::ops::Range;

use super::family::{Entry, Limits, Unbuilt};

/// Placements in the order of their lists.
pub struct Streamed {
    starts: Vec<usize>,
    diagonals: Vec<u64>,
    codes: Vec<u64>,
}

/// Some placements of a [`Streamed`] family: [`Entry`]s, with each field in a slice of its own.
#[derive(Clone, Copy)]
pub struct Stream<'f> {
    pub diagonals: &'f [u64],
    pub codes: &'f [u64],
}

impl Streamed {
    pub fn new(entries: &[Entry], lists: usize, limits: Limits) -> Result<Self, Unbuilt> {
        let mut starts = vec![0; lists + 1];
        entries.iter().for_each(|entry| starts[entry.list() + 1] += 1);
        (0..lists).for_each(|list| starts[list + 1] += starts[list]);
        let mut next = starts.clone();
        let (mut diagonals, mut codes) = (vec![0; entries.len()], vec![0; entries.len()]);
        for stretch in entries.chunks(1 << 16) {
            limits.check(size_of_val(entries))?;
            for entry in stretch {
                let slot = &mut next[entry.list()];
                (diagonals[*slot], codes[*slot]) = (entry.diagonals, entry.code);
                *slot += 1;
            }
        }
        Ok(Self { starts, diagonals, codes })
    }

    pub fn lists(&self, lists: Range<usize>) -> Stream<'_> {
        let placements = self.starts[lists.start]..self.starts[lists.end];
        Stream { diagonals: &self.diagonals[placements.clone()], codes: &self.codes[placements] }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.diagonals[..]) + size_of_val(&self.codes[..])
    }
}
