//! Lists the placements of one odd-column quarter, one set of columns at a time.
//!
//! It backtracks over all rows but the last few. The placements on those are tabulated by column
//! set, so the widest levels of the tree become a short scan with no branches.

use std::ops::Range;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::board::members;
use crate::methods::bulk::{Quarter, binomial};

/// More rows make the table too large to build for each batch.
const MOST_TAIL_ROWS: usize = 4;
/// The placements of four rows on four columns.
const LONGEST_TAIL_LIST: usize = 24;

/// The list was left incomplete: it does not fit, or the run is ending.
#[derive(Debug)]
pub struct NoRoom;

/// The diagonal masks of placements, in a vector that never grows.
pub struct Placements {
    masks: Vec<u64>,
    len: usize,
}

impl Placements {
    pub fn with_room_for(placements: usize) -> Self {
        Self { masks: vec![0; placements + LONGEST_TAIL_LIST], len: 0 }
    }

    pub fn as_slice(&self) -> &[u64] {
        &self.masks[..self.len]
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Adds the union of `head` with each of `tails` that it does not meet.
    #[inline]
    pub fn add_compatible(&mut self, head: u64, tails: &[u64]) -> Result<(), NoRoom> {
        let room = &mut self.masks[self.len..][..LONGEST_TAIL_LIST];
        let mut kept = 0;
        for &tail in tails {
            room[kept] = head | tail;
            kept += usize::from(head & tail == 0);
        }
        if self.len + kept + LONGEST_TAIL_LIST > self.masks.len() {
            return Err(NoRoom);
        }
        self.len += kept;
        Ok(())
    }
}

/// For each set of files, its number among the sets of its size. That does not depend on how many files there are.
static RANKS: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let mut seen = [0; 17];
    let rank = |set: u16| {
        seen[set.count_ones() as usize] += 1;
        seen[set.count_ones() as usize] - 1
    };
    (0..=u16::MAX).map(rank).collect()
});

struct Row {
    allowed: u32,
    diagonal_bits: [u32; 2],
    diagonals: u64,
}

impl Row {
    fn open(&self, files: u32, diagonals: u64) -> u32 {
        files & self.allowed & !((diagonals >> self.diagonal_bits[0] | diagonals >> self.diagonal_bits[1]) as u32)
    }
}

pub struct Lister {
    ranks: &'static [u16],
    head: Vec<Row>,
    /// Where the tails on each set of files start, by rank, and where the last ones end.
    tail_starts: Vec<u16>,
    tails: Vec<u64>,
}

impl Lister {
    /// `allowed` gives the files where the queen of a row may stand.
    pub fn new(quarter: Quarter, allowed: impl Fn(u32) -> u16) -> Self {
        let ranks: &[u16] = &RANKS;
        let row = |row: u32| Row {
            allowed: u32::from(allowed(row)) & ((1 << quarter.files()) - 1),
            diagonal_bits: quarter.diagonal_bits(row),
            diagonals: quarter.diagonals(row, 0),
        };
        let mut head: Vec<Row> = quarter.row_order().into_iter().map(row).collect();
        let tail_rows = head.split_off(head.len() - head.len().div_ceil(2).min(MOST_TAIL_ROWS));

        let mut found = vec![(0u32, 0u64)];
        for row in &tail_rows {
            let mut longer = Vec::with_capacity(found.len() * quarter.files() as usize);
            for &(files, diagonals) in &found {
                let add = |file: u32| (files | 1u32 << file, diagonals | row.diagonals << file);
                longer.extend(members(row.open(!files, diagonals)).map(add));
            }
            found = longer;
        }

        // A counting sort. Each list fills from its end, which leaves its start behind.
        let mut tail_starts = vec![0u16; binomial(quarter.files(), tail_rows.len() as u32) as usize + 1];
        found.iter().for_each(|&(files, _)| tail_starts[usize::from(ranks[files as usize])] += 1);
        (1..tail_starts.len()).for_each(|rank| tail_starts[rank] += tail_starts[rank - 1]);
        let mut tails = vec![0; found.len()];
        for (files, diagonals) in found {
            let start = &mut tail_starts[usize::from(ranks[files as usize])];
            *start -= 1;
            tails[usize::from(*start)] = diagonals;
        }
        Self { ranks, head, tail_starts, tails }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.tails) + size_of_val(&*self.tail_starts)
    }

    /// Appends the placements on exactly these files, of which there is one for each row, and says where.
    pub fn list(&self, files: u16, out: &mut Placements, halt: &AtomicBool) -> Result<Range<u32>, NoRoom> {
        let start = out.len as u32;
        self.extend(&self.head, files.into(), 0, out, halt)?;
        Ok(start..out.len as u32)
    }

    fn extend(
        &self,
        rows: &[Row],
        files: u32,
        diagonals: u64,
        out: &mut Placements,
        halt: &AtomicBool,
    ) -> Result<(), NoRoom> {
        let Some((row, rest)) = rows.split_first() else { return self.add_tails(files, diagonals, out) };
        if halt.load(Ordering::Relaxed) {
            return Err(NoRoom);
        }
        for file in members(row.open(files, diagonals)) {
            let (files, diagonals) = (files ^ 1 << file, diagonals | row.diagonals << file);
            match rest {
                [] => self.add_tails(files, diagonals, out)?,
                _ => self.extend(rest, files, diagonals, out, halt)?,
            }
        }
        Ok(())
    }

    #[inline]
    fn add_tails(&self, files: u32, head: u64, out: &mut Placements) -> Result<(), NoRoom> {
        let rank = usize::from(self.ranks[files as usize]);
        out.add_compatible(head, &self.tails[self.tail_starts[rank].into()..self.tail_starts[rank + 1].into()])
    }
}
