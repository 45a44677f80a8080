//! The sum of weight * white * black over a block, for one turn.

use super::block::Block;
use crate::methods::bulk::cpu::{FULL, Stopped, count_pairs};
use crate::methods::bulk::{Color, Parity, unpack};
use crate::methods::necklace::turns::Necklace;
use crate::simd::{Simd, vectorized};

/// Each color's cells have a row for each odd strand.
pub fn sum<S: Simd>(
    simd: S,
    block: &Block,
    [white, black]: [&[u16]; 2],
    (necklace, turn): (Necklace, u32),
    stopped: &dyn Fn() -> bool,
) -> Result<u128, Stopped> {
    let [evens, odds] = &block.sides;
    let rows = white.chunks_exact(evens.strands.len()).zip(black.chunks_exact(evens.strands.len()));
    let mut total = 0;
    for (d, (white, black)) in rows.enumerate() {
        for (part, weight) in [(0..evens.edge, 1), (evens.edge..white.len(), if d < odds.edge { 1 } else { 2 })] {
            let exact_product = |c: usize| {
                let sets = [unpack(evens.strands[c], Parity::Even), unpack(odds.strands[d], Parity::Odd)];
                let count = |color: Color, cell: u16| match cell {
                    FULL => count_pairs(
                        Parity::BOTH.map(|columns| necklace.quarter(turn, color, columns)),
                        sets,
                        &block.pins,
                        stopped,
                    ),
                    _ => Ok(cell.into()),
                };
                Ok(count(Color::White, white[c])? * count(Color::Black, black[c])?)
            };
            let sum = vectorized!(simd, dot_product(&white[part.clone()], &black[part.clone()]));
            total += weight * sum.map_or_else(|| part.map(exact_product).sum(), |sum| Ok(u128::from(sum)))?;
        }
    }
    Ok(total)
}

/// `None` if a cell is full.
#[inline(always)]
fn dot_product(white: &[u16], black: &[u16]) -> Option<u64> {
    // The two halves of the products are summed apart. An axis has fewer than 2^14 strands, so both fit.
    let (mut low, mut high, mut largest) = (0u32, 0u32, 0);
    for (&white, &black) in white.iter().zip(black) {
        let product = u32::from(white).wrapping_mul(black.into());
        low = low.wrapping_add(product & 0xffff);
        high = high.wrapping_add(product >> 16);
        largest = largest.max(white).max(black);
    }
    (largest < FULL).then_some((u64::from(high) << 16) + u64::from(low))
}
