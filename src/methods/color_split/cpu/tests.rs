//! The products of cells that real boards of a testable size never reach.

use std::array;

use super::product::Product;
use crate::methods::bulk::Parity;
use crate::methods::bulk::cpu::{FULL, STRIP, Table};
use crate::methods::color_split::tests::{method, reference};
use crate::seam::Method;
use crate::simd::{Cells, Simd, with_each_simd};

/// Multiplies tables of one row set whose cells all hold `value`.
fn product_of_constants<S: Simd>(simd: S, text: &str, value: u16) -> u128 {
    let piece = method(14).parse_piece(text).unwrap();
    let row_set = piece.row_sets().next().unwrap();
    let axes = Parity::BOTH.map(|parity| piece.axis(parity));
    let reach = axes.each_ref().map(|axis| axis.reach(row_set));
    let tables = array::from_fn(|_| {
        let mut table = Table::default();
        table.reset(reach[0].len, reach[1].len);
        (0..reach[1].len).step_by(STRIP).for_each(|d| table.strip_mut(d).fill(Cells([value; STRIP])));
        table
    });
    let sets = [0, 1].map(|axis| &axes[axis].sets()[..reach[axis].len]);
    let (pins, inner) = (&piece.restriction.pins, reach.map(|reach| reach.inner));
    Product { row_set, pins, sets, inner, tables: &tables }.sum(simd, &|| false).unwrap()
}

#[test]
fn full_cells_are_counted_again_and_the_largest_others_multiply_exactly() {
    fn check<S: Simd>(simd: S) {
        let text = "wwbwwbbwwbbbbb/3";
        let expected = reference(&method(14).parse_piece(text).unwrap());
        assert!(expected > 0);
        assert_eq!(product_of_constants(simd, text, FULL), expected);
        let weights = product_of_constants(simd, text, 1);
        assert_eq!(product_of_constants(simd, text, FULL - 1), weights * u128::from(FULL - 1).pow(2));
    }
    with_each_simd!(check);
}
