//! The family on the odd columns, which the join reads one placement at a time.

use super::Stopped;
use super::family::{Coded, FamilyKey};
use crate::methods::bulk::quarter::Quarter;

/// A code has four bits for each row, so that one of its bytes looks two queens up.
const FILE_BITS: usize = 4;

/// Placements in the order of their lists.
pub struct Streamed {
    pub quarter: Quarter,
    starts: Vec<usize>,
    diagonals: Vec<u64>,
    codes: Vec<u64>,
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
        let (mut diagonals, mut codes) = (vec![0; placements.len()], vec![0; placements.len()]);
        for placement in placements {
            let slot = &mut next[placement.list()];
            (diagonals[*slot], codes[*slot]) = (placement.diagonals, placement.code);
            *slot += 1;
        }
        Self { quarter, starts, diagonals, codes }
    }

    pub fn first_lists(&self, lists: usize) -> Stream<'_> {
        let len = self.starts[lists];
        Stream { diagonals: &self.diagonals[..len], codes: &self.codes[..len] }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.diagonals[..]) + size_of_val(&self.codes[..])
    }
}
