//! The numbering of units, and the ways to name, cut and sample pieces.

use super::*;
use crate::methods::necklace::bracelets::Bracelets;
use crate::methods::necklace::piece::Rows;
use crate::seam::MOST_CUTS;

/// For N = 2, 4 and so on to 32: the number of units, and a checksum of them. Checkpoints depend on both.
#[rustfmt::skip]
const LAYOUTS: [(u32, u32); 16] = [
    (1, 0xeba8ae0d), (2, 0x5d4ce478), (2, 0x1ea59aa4), (5, 0x199c7baf),
    (5, 0x74e1b102), (14, 0xf68f1082), (18, 0x9d7bd506), (55, 0x37ce1241),
    (95, 0xccac5d2c), (280, 0x083f92b4), (633, 0x83e93cce), (1907, 0x03429698),
    (8276, 0x45b61b0c), (34691, 0x8b0f00bd), (196873, 0x85b26b8a), (874008, 0xf446a9fb),
];

/// The checksum covers what the ranks stand for, and the necklaces of some tiles, as well as the ranks.
#[test]
fn the_layout_never_changes() {
    let layout = |half: u32| {
        let method = method(2 * half);
        let mut checksum = crc32fast::Hasher::new();
        for bracelets in (0..=half / 2).map(|class| Bracelets::of(method.size(), class)) {
            bracelets.strands(0..bracelets.count()).iter().for_each(|strand| checksum.update(&strand.to_le_bytes()));
        }
        for (unit, piece) in (0..method.unit_count()).map(|unit| (unit, method.unit(unit))) {
            checksum.update(piece.to_string().as_bytes());
            if unit % 1009 == 0 {
                piece.necklaces().iter().for_each(|necklace| checksum.update(&necklace.rows.to_le_bytes()));
            }
        }
        (method.unit_count(), checksum.finalize())
    };
    assert_eq!((1..=16).map(layout).collect::<Vec<_>>(), LAYOUTS);
}

/// Tiles have several bands only on boards that are too large to count in a test.
#[test]
fn the_bands_of_each_tile_hold_each_strand_of_its_square_once() {
    for method in [26, 30].map(method) {
        let mut reached = std::collections::BTreeMap::new();
        for unit in units(&method) {
            let Rows::Tile(tile) = unit.rows else { panic!("a unit is a tile") };
            let [even, odd] = unit.bands.clone();
            assert_eq!(even, unit.rank()..unit.bracelets().count());
            assert_eq!(reached.insert((tile.class, tile.ranks), odd.end).unwrap_or(even.start), odd.start, "{unit}");
        }
        let counts = (0..=method.size().get() / 4).map(|class| Bracelets::of(method.size(), class).count());
        assert_eq!(reached.len(), counts.map(|count| count * (count + 1) / 2).sum::<usize>());
        assert!(reached.iter().all(|(&(class, _), &end)| end == Bracelets::of(method.size(), class).count()));
    }
}

#[test]
fn narrowing_keeps_the_subtotal_down_to_one_solution() {
    let method = method(14);
    // Unequal bands and a lopsided pattern show whether odd turns are seen in a mirror.
    let piece = narrow_down(&method, method.parse_piece("3:0+2/0-3/1-2/wxxxxxxxxxxxxx").unwrap());
    assert_eq!(piece.restriction.pins.squares().count(), 14);
}

#[test]
fn malformed_pieces_are_refused() {
    let method = method(8);
    for text in ["2:0+1/0-1/1-1", "wwbbwwbb/4/1-1/1-1", "wwwwbbbb/1/0-1/0-1/xxxxxxxx/0:2"] {
        assert_eq!(method.parse_piece(text).unwrap().to_string(), text);
    }
    let tiles = ["", "2:0+1", "3:0+0/0-0/0-0", "2:1+0/1-1/1-1", "2:0+2/0-1/0-1", "2:0+1/0-1/0-1/xxxxxxxx/0:2"];
    let bands = ["2:1+1/0-1/1-1", "2:0+1/0-2/0-1", "2:0+1/1-0/0-1", "2:0+1/0-1", "2:0+1/0-1/0-99999999999999999999"];
    let rows = ["wwwwbbb/1", "wwwbbbbb/1", "wwwwwwbb/1", "wwwwbbxx/1", "wwwwbbbb/0", "wwwwbbbb/9"];
    let rows = rows.map(|rows| format!("{rows}/0-0/0-0"));
    for text in tiles.into_iter().chain(bands).chain(rows.iter().map(String::as_str)) {
        assert!(method.parse_piece(text).is_err(), "{text}");
    }
    assert!(method.parse_piece("wwwwbbbb/2/0-1/0-1/xxxxxxxx/0:2").is_err());
}

/// The cuts give a whole unit, narrow bands, and one cell of one necklace.
#[test]
fn samples_of_every_kind_are_unbiased() {
    assert_samples_are_unbiased(&method(12), &[(0, 1), (1, 1_000), (MOST_CUTS, 10_000)]);
}
