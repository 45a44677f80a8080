//! The parts of the engine that real boards of a testable size never strain.

use std::array;

use super::family::{Entry, Limits};
use super::join::Join;
use super::product::Product;
use super::sieve::Survivors;
use super::sliced::{Partner, Sliced};
use super::streamed::Streamed;
use super::table::{FULL, Table};
use super::tile::Workspace;
use crate::board::Size;
use crate::methods::bulk::lines::Parity;
use crate::methods::bulk::quarter::{Color, Placement, Quarter};
use crate::methods::color_split::tests::{method, reference};
use crate::seam::Method;
use crate::simd::{Cells, Simd, with_each_simd};

/// Joins copies of one queen with copies of another that it does not attack. Lists 0 and 1 of the
/// sliced side have `sliced` copies and one; those of the streamed side have `streamed` and one.
fn join_copies<S: Simd>(simd: S, partner_rows: u32, sliced: usize, streamed: usize) -> [u16; 4] {
    let quarter = |rows, columns| Quarter { size: Size::new(8).unwrap(), color: Color::White, rows, columns };
    let (even, odd) = (quarter(0b01, Parity::Even), quarter(0b10, Parity::Odd));
    let copies = |diagonals, files, count| -> Vec<Entry> {
        (0..=count).map(|index| Entry::new(Placement { diagonals, files, list: u16::from(index == count) })).collect()
    };
    let limits = Limits { bytes: usize::MAX, stopped: &|| false };
    let partner = Partner { rows: partner_rows, lists: 2 };
    let sliced = Sliced::new(even, partner, &copies(even.diagonals(0, 0), 0, sliced), 2, limits).unwrap();
    let streamed = Streamed::new(&copies(odd.diagonals(1, 2), 2, streamed), 2, limits).unwrap();
    let (mut table, mut workspace) = (Table::default(), Workspace::new());
    table.reset(2, 2);
    let join = Join::new(simd, &sliced, odd, &mut table, &mut workspace, &|| false);
    join.run(streamed.lists(0..2), &mut [Survivors::default()]).unwrap();
    [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(c, d)| table.cell(c, d))
}

#[test]
fn counters_never_wrap() {
    fn check<S: Simd>(simd: S) {
        // With one partner row the packing is dense, and with seven it is sparse.
        for partner_rows in [1, 7] {
            assert_eq!(join_copies(simd, partner_rows, 8, 31), [248, 8, 31, 1]);
            assert_eq!(join_copies(simd, partner_rows, 8, 32), [256, 8, 32, 1]);
            assert_eq!(join_copies(simd, partner_rows, 500, 131), [65_500, 500, 131, 1]);
            assert_eq!(join_copies(simd, partner_rows, 500, 132), [FULL, 500, 132, 1]);
        }
    }
    with_each_simd!(check);
}

/// Multiplies tables of one row set whose cells all hold `value`.
fn product_of_constants<S: Simd>(simd: S, text: &str, value: u16) -> u128 {
    let piece = method(14).parse_piece(text).unwrap();
    let row_set = piece.row_sets().next().unwrap();
    let axes = Parity::BOTH.map(|parity| piece.axis(parity));
    let reach = axes.each_ref().map(|axis| axis.reach(row_set));
    let tables = array::from_fn(|_| {
        let mut table = Table::default();
        table.reset(reach[0].len, reach[1].len);
        table.strips_mut().for_each(|strip| strip.fill(Cells([value; 16])));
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
