//! The numbering of units, and the ways to name, cut and sample pieces.

use super::*;
use crate::methods::bulk::{Parity, Pattern, white_count};
use crate::methods::color_split::row_set::{RowSet, chunk};
use crate::seam::MOST_CUTS;

/// For N = 1 to 32: the number of units, and a checksum of their text. Checkpoints depend on both.
#[rustfmt::skip]
const LAYOUTS: [(u32, u32); 32] = [
    (1, 0xe0708a00), (1, 0x7bd5c66f), (2, 0xeec021ed), (3, 0xcb4148e9),
    (6, 0xa299f798), (7, 0xc2753aa6), (19, 0x8b83ca19), (23, 0xa1869e3b),
    (66, 0xf2fe7daa), (71, 0xded52c1a), (236, 0x36bf6a4b), (252, 0x745aa9f6),
    (868, 0x8f53b467), (890, 0xd3668cb3), (2753, 0x655faaa6), (2055, 0x9585b6dd),
    (5781, 0x25421ef8), (3760, 0x21794645), (12322, 0xd85ea9d0), (12569, 0x9b371512),
    (18054, 0x9d8ea2cb), (18377, 0x08508700), (59513, 0x0c383975), (60095, 0xaaddd25f),
    (77645, 0x5bf1692b), (78351, 0xa5f4ee8c), (288673, 0xf8d833f9), (289840, 0x5a254ae6),
    (626981, 0xe1b71ce2), (357269, 0xca2eca0e), (759928, 0x131e589c), (424831, 0xb1fb621d),
];

#[test]
fn the_layout_never_changes() {
    let layout = |n| {
        let method = method(n);
        let mut checksum = crc32fast::Hasher::new();
        for piece in (0..method.unit_count()).map(|unit| method.unit(unit)) {
            [piece.rows.white, piece.rows.open, piece.odd_count].iter().for_each(|x| checksum.update(&x.to_le_bytes()));
        }
        (method.unit_count(), checksum.finalize())
    };
    assert_eq!((1..=32).map(layout).collect::<Vec<_>>(), LAYOUTS);
}

#[test]
fn units_hold_each_row_set_once_and_keep_to_one_chunk() {
    for n in 1..=25 {
        let method = method(n);
        let size = method.size();
        let mut found = Vec::new();
        for unit in 0..method.unit_count() {
            for row_set in method.unit(unit).row_sets() {
                assert_eq!(Some(chunk(size, row_set.rows())), method.chunk(unit));
                found.push(row_set.rows());
            }
            assert!(method.cost(unit) > 0.0);
        }
        found.sort_unstable();
        let is_balanced = |&rows: &u32| {
            let [even, odd] = Parity::BOTH.map(|parity| (rows & parity.lines(size)).count_ones());
            even == white_count(size, odd, Parity::Even)
        };
        let all = (0..=size.all_lines()).filter(is_balanced).filter(|&rows| RowSet::new(size, rows).is_some());
        assert!(all.eq(found), "N = {n}");
    }
}

#[test]
fn the_spread_bound_only_rules_out_empty_row_sets() {
    let mut ruled_out = 0;
    for unit in (1..=14).flat_map(|n| units(&method(n))) {
        for row_set in unit.row_sets().filter(|&row_set| !row_set.may_have_solutions()) {
            assert_eq!(reference(&unit.only(row_set)), 0, "{}", unit.only(row_set));
            ruled_out += 1;
        }
    }
    assert!(ruled_out > 10);
}

#[test]
fn the_spread_bound_leaves_no_quarter_more_than_twelve_rows() {
    for size in (25..=32).map(size) {
        for odd_count in 0..=size.get() / 2 {
            let most = white_count(size, odd_count, Parity::Even).max(size.get() / 2 - odd_count);
            if most > 12 {
                assert!(!Piece::new(size, Pattern::any(size), odd_count).row_sets().any(RowSet::may_have_solutions));
            }
        }
    }
}

#[test]
fn narrowing_keeps_the_subtotal_down_to_one_solution() {
    let method = method(15);
    let piece = narrow_down(&method, method.unit(method.unit_count() / 2));
    assert_eq!(piece.restriction.pins.squares().count(), 15);
}

#[test]
fn malformed_pieces_are_refused() {
    let method = method(4);
    assert!(method.parse_piece("wxxb/1/xxxx/0:2,1:0").is_ok());
    let pins = ["", "4:0", "0:4", "0", "0:1,0:2", "0:1/"].map(|pins| format!("wxxb/1/xxxx/{pins}"));
    for text in ["", "wxxb", "wxb/1", "wxxq/1", "wxxb/3", "wxxb/-1", "wxxb/1/x"].map(String::from).iter().chain(&pins) {
        assert!(method.parse_piece(text).is_err(), "{text}");
    }
}

/// The cuts give a whole unit, some of its columns, a few cells, and one cell of one row set.
#[test]
fn samples_of_every_kind_are_unbiased() {
    for n in [11, 14] {
        assert_samples_are_unbiased(&method(n), &[(0, 1), (1, 1_000), (3, 10_000), (MOST_CUTS, 20_000)]);
    }
}
