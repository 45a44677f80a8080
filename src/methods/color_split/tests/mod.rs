//! Tests of the method, and what they share.

mod cpu;
mod layout;
mod reference;

use std::collections::BTreeMap;

use super::{ColorSplit, Piece};
use crate::board::Size;
use crate::seam::Method;

/// Q(1) to Q(18), from OEIS A000170.
pub const TOTALS: [u128; 18] =
    [1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104, 666090624];

pub fn method(n: u32) -> ColorSplit {
    ColorSplit::new(Size::new(n).unwrap())
}

pub fn units(method: &ColorSplit) -> Vec<Piece> {
    (0..method.unit_count()).map(|unit| method.unit(unit)).collect()
}

pub fn reference(piece: &Piece) -> u128 {
    piece.reference(&|| false).unwrap()
}

/// The published non-zero sums of a board, by chunk.
pub fn published_chunks(n: u32) -> BTreeMap<u32, u128> {
    let rows = include_str!("../../../../assets/chunk-sums.csv").lines().skip(1);
    rows.map(|row| row.split(',').collect::<Vec<_>>())
        .filter(|fields| fields[0] == n.to_string())
        .map(|fields| (fields[1].parse().unwrap(), fields[2].parse().unwrap()))
        .collect()
}

/// Adds up the subtotals of all units by chunk, leaving out zeros.
pub fn chunk_sums(method: &ColorSplit, subtotals: &[u128]) -> BTreeMap<u32, u128> {
    let mut sums = BTreeMap::new();
    for (unit, subtotal) in (0..).zip(subtotals).filter(|&(_, &subtotal)| subtotal > 0) {
        *sums.entry(method.chunk(unit).unwrap()).or_default() += subtotal;
    }
    sums
}
