//! The cells that are searched, and those that are read from them.

use super::super::homes::{Homes, groups};
use super::*;
use crate::methods::bulk::lines::Parity;
use crate::methods::bulk::quarter::Color;

#[test]
fn the_example_is_right() {
    let homes = Homes::new(&piece(10, "2:0+0/0-1/0-1"), Color::Black, &[], &[0b01001]);
    assert_eq!((homes.shapes[0].files, homes.views[0].slack), (0b01011, 2));
    assert_eq!([0b11010, 0b11100].map(|even| homes.views[0].home(even)), [(1, 0b01101), (0, 0b00111)]);
}

#[test]
fn a_quarter_of_the_rows_are_searched_in_full_and_half_at_the_edge() {
    let unit = piece(28, "7:0+0/0-0/0-84");
    let (mut strands, mut full, mut all) = (0, 0, 0);
    for odd in groups(&unit) {
        let homes = Homes::new(&unit, Color::White, &unit.strands(Parity::Even), &odd);
        (strands, full, all) = (strands + odd.len(), full + homes.shapes.len(), all + homes.table_rows);
    }
    assert_eq!(strands, 3432);
    assert!(full <= strands * 26 / 100 && all - full <= strands * 51 / 100, "{full} of {all}");
}
