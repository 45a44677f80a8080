//! One color's counts for a batch of cells, and the weighted product of the two colors.

use std::ops::Range;

use super::simd::{Cells, Kernel};
use crate::color_split::axis::Reach;
use crate::color_split::row_set::RowSet;

/// How many odd column sets are joined at once. One byte of a placement's code tells them apart.
pub const BATCH: usize = 256;
/// How many odd column sets share a [`Cells`].
pub const STRIP: usize = 16;

/// The cells [c][d] in strips: each is [`STRIP`] values of d, for every c.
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
        self.cells.resize(height * width.div_ceil(STRIP), Cells::default());
    }

    pub fn height(&self) -> usize {
        self.height
    }

    pub fn strip_count(&self) -> usize {
        self.cells.len() / self.height
    }

    pub fn strip(&self, strip: usize) -> &[Cells] {
        &self.cells[strip * self.height..][..self.height]
    }

    pub fn strip_mut(&mut self, strip: usize) -> &mut [Cells] {
        &mut self.cells[strip * self.height..][..self.height]
    }

    pub fn cell(&self, c: usize, d: usize) -> u32 {
        self.cells[d / STRIP * self.height + c].0[d % STRIP]
    }
}

/// The sum of weight * white * black over a block of a row set's rectangle.
pub struct Product<'t> {
    pub row_set: RowSet,
    pub axes: [&'t [u32]; 2],
    pub reach: [Reach; 2],
    /// Where the tables lie on the axes.
    pub block: &'t [Range<usize>; 2],
    pub tables: &'t [Table; 2],
}

impl Kernel for Product<'_> {
    type Output = u128;

    #[inline(always)]
    fn run(self) -> u128 {
        let [white, black] = self.tables;
        let [evens, odds] = [0, 1].map(|axis| &self.axes[axis][self.block[axis].clone()]);
        let [inner_height, inner_width] = [0, 1]
            .map(|axis| self.reach[axis].inner.saturating_sub(self.block[axis].start).min(self.block[axis].len()));
        let mut total = 0;
        for (strip, odds) in odds[..inner_width].chunks(STRIP).enumerate() {
            let sums = strip_products(&white.strip(strip)[..inner_height], &black.strip(strip)[..inner_height]);
            for (&odd, sum) in odds.iter().zip(sums) {
                total += u128::from(self.row_set.inner_weight(odd)) * sum;
            }
        }
        for (d, &odd) in odds.iter().enumerate() {
            let edge = if d < inner_width { inner_height } else { 0 };
            for (c, &even) in evens.iter().enumerate().skip(edge) {
                let product = u64::from(white.cell(c, d)) * u64::from(black.cell(c, d));
                if product != 0 {
                    total += u128::from(self.row_set.weight(even | odd)) * u128::from(product);
                }
            }
        }
        total
    }
}

/// For each d of a strip, the sum over c of white * black.
#[inline(always)]
fn strip_products(white: &[Cells], black: &[Cells]) -> [u128; STRIP] {
    let (mut sums, mut bits) = ([0u64; STRIP], [0; STRIP]);
    for (white, black) in white.iter().zip(black) {
        for d in 0..STRIP {
            sums[d] = sums[d].wrapping_add(u64::from(white.0[d]) * u64::from(black.0[d]));
            bits[d] |= white.0[d] | black.0[d];
        }
    }
    let largest = u128::from(bits.into_iter().fold(0, u32::max));
    if largest * largest * white.len() as u128 <= u64::MAX.into() {
        return sums.map(u128::from);
    }
    std::array::from_fn(|d| white.iter().zip(black).map(|(w, b)| u128::from(w.0[d]) * u128::from(b.0[d])).sum())
}
