//! The sum of weight * white * black over a block of a row set's rectangle.

use crate::methods::bulk::cpu::{FULL, STRIP, Stopped, Table, count_pairs};
use crate::methods::bulk::{Color, Parity, Pins};
use crate::methods::color_split::row_set::RowSet;
use crate::simd::{Cells, Simd, vectorized};

pub struct Product<'a> {
    pub row_set: RowSet,
    pub pins: &'a Pins,
    /// The block's segment of each axis.
    pub sets: [&'a [u32]; 2],
    /// How many of those lie inside the rectangle's edge.
    pub inner: [usize; 2],
    pub tables: &'a [Table; 2],
}

impl Product<'_> {
    pub fn sum<S: Simd>(&self, simd: S, stopped: &dyn Fn() -> bool) -> Result<u128, Stopped> {
        let ([white, black], [evens, odds], [inner_height, inner_width]) = (self.tables, self.sets, self.inner);
        let mut total = 0;
        // For each d, the first c that is still to be added.
        let mut rest = vec![0; odds.len()];
        let strips = (0..).step_by(STRIP).zip(odds[..inner_width].chunks(STRIP));
        for ((d, odds), rest) in strips.zip(rest[..inner_width].chunks_mut(STRIP)) {
            let [whites, blacks] = [white, black].map(|table| &table.strip(d)[..inner_height]);
            if let Some(sums) = vectorized!(simd, strip_products(whites, blacks)) {
                rest.fill(inner_height);
                for (&odd, sum) in odds.iter().zip(sums) {
                    total += u128::from(self.row_set.inner_weight(odd)) * u128::from(sum);
                }
            }
        }
        for (d, first) in rest.into_iter().enumerate() {
            for (c, even) in evens.iter().enumerate().skip(first) {
                let product = match [white.cell(c, d), black.cell(c, d)] {
                    [0, _] | [_, 0] => continue,
                    [FULL, _] | [_, FULL] => {
                        let quarters = |color| Parity::BOTH.map(|parity| self.row_set.quarter(color, parity));
                        let count = |color| count_pairs(quarters(color), [*even, odds[d]], self.pins, stopped);
                        count(Color::White)? * count(Color::Black)?
                    }
                    [white, black] => u128::from(white) * u128::from(black),
                };
                total += u128::from(self.row_set.weight(even | odds[d])) * product;
            }
        }
        Ok(total)
    }
}

/// For each d of a strip, the sum over c of white * black. `None` if a cell is full.
#[inline(always)]
fn strip_products(whites: &[Cells], blacks: &[Cells]) -> Option<[u64; STRIP]> {
    // The two halves of the products are summed apart. An axis has fewer than 2^14 sets, so both fit.
    let (mut lows, mut highs, mut largest) = ([0u32; STRIP], [0u32; STRIP], [0; STRIP]);
    for (white, black) in whites.iter().zip(blacks) {
        for d in 0..STRIP {
            let product = u32::from(white.0[d]).wrapping_mul(black.0[d].into());
            lows[d] = lows[d].wrapping_add(product & 0xffff);
            highs[d] = highs[d].wrapping_add(product >> 16);
            largest[d] = largest[d].max(white.0[d]).max(black.0[d]);
        }
    }
    (!largest.contains(&FULL)).then(|| std::array::from_fn(|d| (u64::from(highs[d]) << 16) + u64::from(lows[d])))
}
