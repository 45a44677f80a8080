//! The identities and the weights, against plain backtracking and published counts.

use proptest::prelude::*;
use proptest::sample::subsequence;

use super::*;
use crate::board::{Size, members};
use crate::methods::bulk::reference::placements;
use crate::methods::bulk::{Color, Parity, Pins, Ring, complement, mirror, unpack};
use crate::methods::necklace::turns::Necklace;

/// A size, and two sets of lines of one class.
fn balanced_sets() -> impl Strategy<Value = (Size, u32, u32)> {
    (2..=16u32).prop_flat_map(|half| (Just(half), 1..=(half as usize / 2).min(5))).prop_flat_map(|(half, class)| {
        let strand =
            move || subsequence(Vec::from_iter(0..half), class).prop_map(|files| files.iter().map(|f| 1 << f).sum());
        let set = || (strand(), strand()).prop_map(|(even, odd)| unpack(even, Parity::Even) | unpack(odd, Parity::Odd));
        (Just(Size::new(2 * half).unwrap()), set(), set())
    })
}

fn ways(size: Size, color: Color, rows: u32, columns: u32) -> u64 {
    placements(size, color, rows, columns, &Pins::default(), &|| false).unwrap().get(&columns).copied().unwrap_or(0)
}

proptest! {
    #[test]
    fn a_mirror_or_a_shift_by_one_line_swaps_the_colors((size, rows, columns) in balanced_sets()) {
        let white = ways(size, Color::White, rows, columns);
        prop_assert_eq!(ways(size, Color::Black, rows, mirror(size, columns)), white);
        prop_assert_eq!(ways(size, Color::Black, mirror(size, rows), columns), white);
        let (down, left) = (rows.trailing_zeros(), columns.trailing_zeros());
        let color = Color::BOTH[(down + left) as usize % 2];
        prop_assert_eq!(ways(size, color, rows >> down, columns >> left), white);
    }

    #[test]
    fn transposition_and_reflection_about_a_column_keep_the_color((size, rows, columns) in balanced_sets()) {
        let white = ways(size, Color::White, rows, columns);
        prop_assert_eq!(ways(size, Color::White, columns, rows), white);
        let last = columns.ilog2().next_multiple_of(2);
        if last - columns.trailing_zeros() < size.get() {
            prop_assert_eq!(ways(size, Color::White, rows, members(columns).map(|column| 1 << (last - column)).sum()), white);
        }
    }

    #[test]
    fn a_turn_only_shifts_the_color_that_keeps_its_rows((size, rows, _) in balanced_sets(), turn in 0..32u32) {
        let necklace = Necklace::whole(size, rows);
        for (color, columns) in Color::BOTH.into_iter().flat_map(|color| Parity::BOTH.map(|columns| (color, columns))) {
            let [before, after] = [turn, turn + 1].map(|turn| necklace.quarter(turn, color, columns).rows);
            let leaves = color == necklace.color_of_row(turn) && before & 1 == 1;
            prop_assert_eq!(after, before >> 1 | u32::from(leaves) << (size.get() - 1));
        }
    }

    #[test]
    fn a_whole_orbit_has_one_rank_and_one_weight((size, rows, _) in balanced_sets()) {
        let necklace = Necklace::whole(size, rows);
        for image in (Ring { len: size.get() }).images(rows).filter(|image| image.count_ones() == rows.count_ones()) {
            let other = Necklace::whole(size, image);
            prop_assert_eq!((other.rank(), other.weight(), other.turns), (necklace.rank(), necklace.weight(), necklace.turns));
        }
    }
}

#[test]
fn symmetric_necklaces_have_fewer_turns_or_less_weight() {
    let cases = [
        ("wwbwbbwbbbbb", 12, 4), // No symmetry.
        ("wwbbbbwwbbbb", 6, 2),  // Periodic, and its own reversal.
        ("wbbwbbwbbwbb", 3, 2),  // An odd period, which swaps the strands.
        ("wwwwbbbbbbbb", 12, 2), // Its own reversal.
        ("wwwbbwbbbwwb", 12, 2), // Its own complement.
        ("wwwwbbwwbbbb", 12, 2), // The reversal of its complement.
        ("wwwwwwbbbbbb", 12, 1), // All three.
        ("wwbbwwbbwwbb", 4, 1),  // All three, and periodic.
        ("bbbbbbbbbbbb", 1, 2),
    ];
    let size = Size::new(12).unwrap();
    for (letters, turns, weight) in cases {
        let necklace = Necklace::whole(size, crate::methods::bulk::Pattern::parse(size, letters).unwrap().white);
        assert_eq!((necklace.turns, necklace.weight()), (turns, weight), "{letters}");
    }
}

/// Each turn stands for itself and, as its weight says, for a reversal and complements that no turn reaches.
#[test]
fn the_turns_of_all_tiles_stand_for_each_row_set_once() {
    for n in (2..=20).step_by(2) {
        let (method, ring) = (method(n), Ring { len: n });
        let size = method.size();
        let mut found = Vec::new();
        for unit in units(&method) {
            let before = found.len();
            for necklace in unit.necklaces() {
                let turns = (0..necklace.turns).map(|turn| necklace.rows_at(turn, Color::White));
                let mut orbit: Vec<u32> = turns
                    .flat_map(|rows| [rows, ring.reverse(rows)])
                    .flat_map(|rows| [rows, complement(size, rows)])
                    .collect();
                orbit.sort_unstable();
                orbit.dedup();
                assert_eq!((orbit.len() as u32, necklace.rank()), (necklace.turns * necklace.weight(), unit.rank()));
                found.extend(orbit);
            }
            let crate::methods::necklace::piece::Rows::Tile(tile) = unit.rows else { panic!("a unit is a tile") };
            assert_eq!(found.len() - before, tile.row_sets(size));
        }
        found.sort_unstable();
        let is_balanced = |rows: &u32| (rows & Parity::Even.lines(size)).count_ones() * 2 == rows.count_ones();
        assert!((0..=size.all_lines()).filter(is_balanced).eq(found), "N = {n}");
    }
}

#[test]
fn reference_gives_the_published_totals() {
    for n in (2..=14).step_by(2) {
        assert_eq!(units(&method(n)).iter().map(reference).sum::<u128>(), published_total(n), "N = {n}");
    }
}
