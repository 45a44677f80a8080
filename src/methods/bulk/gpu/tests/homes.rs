//! The cells that are searched, and those that are read from them.

use super::support::{necklace, row_sets, size};
use crate::methods::bulk::gpu::Tallied;
use crate::methods::bulk::gpu::host::homes::{Homes, Wanted, groups};
use crate::methods::bulk::{Color, Parity, Pins};

#[test]
fn the_example_is_right() {
    let rows = |even: u16, odd: &[u16]| {
        let shape =
            Homes::new(&Wanted::new(size(10), Color::White, true, &[even]), odd, &Pins::default()).shapes.remove(0);
        assert_eq!(shape.files, 0b01011);
        (shape.least_slack, shape.rows)
    };
    assert_eq!(rows(0b11010, &[0b10110]), (2, vec![Some(0b11010)]));
    // This second strand is the shape in a mirror, with slack 0. Its own cell is there in a mirror too.
    assert_eq!(rows(0b11010, &[0b10110, 0b11010]), (0, vec![Some(0b01011), Some(0b01101), None]));
    assert_eq!(rows(0b11100, &[0b10110, 0b11010]), (0, vec![Some(0b00111), None, None]));
}

/// Of white's table: the odd strands, the full rows and the edge rows.
fn rows_of(piece: &dyn Tallied) -> [usize; 3] {
    let wanted = Wanted::new(piece.size(), Color::White, true, &piece.strands(Parity::Even));
    groups(piece.size(), piece.strands(Parity::Odd), &piece.pins()).iter().fold([0; 3], |[strands, full, edge], odd| {
        let homes = Homes::new(&wanted, odd, &piece.pins());
        [strands + odd.len(), full + homes.shapes.len(), edge + homes.table_rows - homes.shapes.len()]
    })
}

#[test]
fn on_an_even_board_a_quarter_of_the_rows_are_searched_in_full_and_half_at_the_edge() {
    let [strands, full, edge] = rows_of(&necklace(28, "7:0+0/0-0/0-84"));
    assert_eq!(strands, 3432);
    assert!(full <= strands * 26 / 100 && edge <= strands * 51 / 100, "{full} and {edge}");
}

#[test]
fn on_an_odd_board_about_half_of_the_rows_are_edge_rows() {
    let [strands, full, edge] = rows_of(&row_sets("bbbbbbwwwwwwwwwwwwwwwbbbbbbbb/7"));
    assert_eq!(full + edge, strands);
    assert!(edge > strands * 45 / 100, "{edge} of {strands}");
}
