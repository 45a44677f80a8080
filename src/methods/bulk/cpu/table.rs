//! One color's counts: a cell for each sliced list c and each streamed list d.

use crate::simd::Cells;

/// How many streamed lists share a [`Cells`].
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
        let len = height * width.div_ceil(STRIP);
        self.height = height;
        self.cells.clear();
        self.cells.reserve_exact(len);
        self.cells.resize(len, Cells::default());
    }

    /// The strip that holds the cells of streamed list d.
    #[inline(always)]
    pub fn strip(&self, d: usize) -> &[Cells] {
        &self.cells[d / STRIP * self.height..][..self.height]
    }

    #[inline(always)]
    pub fn strip_mut(&mut self, d: usize) -> &mut [Cells] {
        &mut self.cells[d / STRIP * self.height..][..self.height]
    }

    /// The cells of streamed list d: that of sliced list c is at `STRIP * c`.
    pub fn column(&self, d: usize) -> &[u16] {
        &bytemuck::cast_slice(self.strip(d))[d % STRIP..][..STRIP * (self.height - 1) + 1]
    }

    #[inline(always)]
    pub fn cell(&self, c: usize, d: usize) -> u16 {
        self.cells[d / STRIP * self.height + c].0[d % STRIP]
    }

    /// A function that adds 1 to the cell (c, d).
    #[inline(always)]
    pub fn incrementer(&mut self) -> impl FnMut(usize, usize) {
        let (height, cells) = (self.height, &mut self.cells[..]);
        #[inline(always)]
        move |c, d| {
            let cell = &mut cells[d / STRIP * height + c].0[d % STRIP];
            *cell = cell.saturating_add(1);
        }
    }
}
