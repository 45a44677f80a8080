//! Tests of the method, and what they share.

mod cpu;
mod layout;
mod reference;

use std::collections::BTreeMap;

use super::{ColorSplit, Piece};
use crate::methods::testing::*;
use crate::seam::Method;

pub fn method(n: u32) -> ColorSplit {
    ColorSplit::new(size(n))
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
