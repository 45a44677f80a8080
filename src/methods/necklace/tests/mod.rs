//! Tests of the method, and what they share.

mod identities;
mod layout;

use super::{Necklaces, Piece};
use crate::board::Size;
use crate::seam::Method;

/// N and Q(N), from OEIS A000170.
pub const TOTALS: [(u32, u128); 9] =
    [(2, 0), (4, 2), (6, 4), (8, 92), (10, 724), (12, 14200), (14, 365596), (16, 14772512), (18, 666090624)];

pub fn method(n: u32) -> Necklaces {
    Necklaces::new(Size::new(n).unwrap())
}

pub fn units(method: &Necklaces) -> Vec<Piece> {
    (0..method.unit_count()).map(|unit| method.unit(unit)).collect()
}

pub fn reference(piece: &Piece) -> u128 {
    piece.reference(&|| false).unwrap()
}
