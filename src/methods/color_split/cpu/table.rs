//! One color's counts for a batch of cells.

use crate::simd::Cells;

/// How many odd column sets are joined at once. One byte of a placement's code tells them apart.
pub const BATCH: usize = 256;
/// How many odd column sets share a [`Cells`].
pub const STRIP: usize = 16;
/// Additions stop at this value, so a cell that holds it has to be counted again.
pub const FULL: u16 = u16::MAX;

/// The cells (c, d) in strips: each is [`STRIP`] values of d, for every c.
#[derive(Default)]
pub struct Table {
    height: usize,
    cells: Vec<Cells>,
}

impl Table {
    /// Makes it `height` by `width` zeros.
    pub fn reset(&mut self, height: usize, width: usize) {
        self.height = height;
        self.cells.clear();
        self.cells.reserve_exact(height * BATCH / STRIP);
        self.cells.resize(height * width.div_ceil(STRIP), Cells::default());
    }

    pub fn height(&self) -> usize {
        self.height
    }

    pub fn strips(&self) -> impl Iterator<Item = &[Cells]> {
        self.cells.chunks_exact(self.height)
    }

    pub fn strips_mut(&mut self) -> impl Iterator<Item = &mut [Cells]> {
        self.cells.chunks_exact_mut(self.height)
    }

    pub fn cell(&self, c: usize, d: usize) -> u16 {
        self.cells[d / STRIP * self.height + c].0[d % STRIP]
    }

    #[inline(always)]
    pub fn increment(&mut self, c: usize, d: usize) {
        let cell = &mut self.cells[d / STRIP * self.height + c].0[d % STRIP];
        *cell = cell.saturating_add(1);
    }
}
