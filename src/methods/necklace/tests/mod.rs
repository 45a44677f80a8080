//! Tests of the method, and what they share.

mod identities;
mod layout;

use super::{Necklaces, Piece};
use crate::methods::testing::*;
use crate::seam::Method;

pub fn method(n: u32) -> Necklaces {
    Necklaces::new(size(n))
}

pub fn reference(piece: &Piece) -> u128 {
    piece.reference(&|| false).unwrap()
}
