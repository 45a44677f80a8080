//! The CPU engine, against published counts and the reference.

use fastrand::Rng;
use proptest::prelude::*;

use super::block::{Block, Cuts};
use super::homes::Homes;
use super::{budget, product};
use crate::board::members;
use crate::methods::bulk::cpu::{Budget, CpuEngine, FULL, STRIP, Table};
use crate::methods::bulk::solution::{random_solution, white_columns};
use crate::methods::bulk::{Parity, Pattern, Ring, binomial};
use crate::methods::necklace::piece::Rows;
use crate::methods::necklace::tests::{method, reference};
use crate::methods::necklace::turns::Necklace;
use crate::methods::necklace::{Necklaces, Piece};
use crate::methods::testing::*;
use crate::seam::Method;
use crate::seam::list_feed::solve_all;
use crate::simd::{InstructionSet, Simd, with_each_simd};

#[test]
fn totals_are_the_published_ones() {
    for settings in each_instruction_set() {
        let largest = if settings.instruction_set == InstructionSet::best() { 18 } else { 16 };
        for n in (2..=largest).step_by(2) {
            let method = method(n);
            let subtotals = on_cpu(&method, &settings, &units(&method));
            assert_eq!(subtotals.iter().sum::<u128>(), published_total(n), "N = {n}, {}", settings.instruction_set);
        }
    }
}

#[test]
fn every_unit_matches_the_reference_on_any_number_of_threads() {
    let method = method(14);
    let expected: Vec<u128> = units(&method).iter().map(reference).collect();
    for threads in [1, 3, 40] {
        assert_eq!(on_cpu(&method, &settings(threads), &units(&method)), expected, "{threads} threads");
    }
}

#[test]
fn probes_of_large_boards_match_the_reference() {
    assert_probes_match_on_cpu::<Necklaces>((20..=32).step_by(2));
}

/// Probes of these boards may have pins, and then share nothing. Here turns share tables, and cells have homes that
/// are reflected, shifted back, or on the seventeenth file.
#[test]
fn unpinned_turns_of_the_largest_boards_match_the_reference() {
    let mut rng = Rng::with_seed(1);
    for method in [28, 30, 32].map(method) {
        let (size, unit) = (method.size(), method.unit(40));
        let around_a_solution = |necklace: Necklace| {
            let mut piece =
                Piece::new(size, Rows::One(necklace.part(0, 3)), [unit.bands[0].clone(), unit.bands[0].clone()]);
            let white = white_columns(&random_solution(size, necklace.rows, &|_| true, &mut rng)?);
            let open = 0b111 | 0b111 << (size.get() - 3);
            piece.restriction.columns = Pattern { white: white & !open, open };
            (piece.strands(Parity::Even).len() * piece.strands(Parity::Odd).len() > 1).then_some([piece])
        };
        let pieces = unit.necklaces().into_iter().find_map(around_a_solution).unwrap();
        assert_cpu_matches(&method, &pieces, false);
    }
}

/// These have deep trees and clusters of several panels, dense and sparse, which small boards lack. In the least
/// memory their cells are also cut into many blocks, and their families are evicted.
#[test]
fn whole_necklaces_match_the_reference_in_any_memory() {
    let method = method(22);
    for unit in ["5:7+12/7-25/7-25", "4:5+9/5-19/5-19"].map(|text| method.parse_piece(text).unwrap()) {
        assert_cpu_matches(&method, &[unit.only(unit.necklaces()[3])], true);
    }
}

#[test]
fn with_no_room_for_two_turns_each_gets_a_stage_of_its_own() {
    let (method, settings) = (method(12), settings(2));
    let budget = Budget { family_bytes: 0, ..budget(method.size(), &settings).unwrap() };
    let pieces = units(&method);
    assert!(
        super::plan::plan(&pieces[1], budget)
            .stages
            .all(|stage| stage.tasks.len() == 1 && stage.tasks[0].turns.len() == 1)
    );
    let mut engine = CpuEngine::new(super::TilePlanner { budget }, budget, &settings);
    assert_eq!(solve_all(&mut engine, &pieces, &|| false).unwrap().iter().sum::<u128>(), 14200);
}

#[test]
fn a_small_budget_is_refused_with_the_amount_needed() {
    [28, 32].map(method).iter().for_each(assert_names_its_least_memory);
}

#[test]
fn an_engine_stopped_at_any_point_still_counts_right_afterwards() {
    let method = method(18);
    assert_counts_right_after_any_stop(&method, &units(&method)[..3], 3);
}

/// The products of one turn, with `value` in every cell.
fn product_of_constants<S: Simd>(simd: S, piece: &Piece, value: u16) -> u128 {
    let [evens, odds] = Cuts::new(piece, budget(piece.size, &settings(1)).unwrap()).sides;
    let (necklace, mut total) = (piece.necklaces()[0], 0);
    for sides in evens.iter().flat_map(|even| odds.iter().map(|odd| [even.clone(), odd.clone()])) {
        let cells = vec![value; sides[0].strands.len() * sides[1].strands.len()];
        let block = Block::new(piece.size, sides, piece.restriction.pins);
        total += product::sum(simd, &block, [&cells; 2], (necklace, necklace.turns - 1), &|| false).unwrap();
    }
    total * u128::from(necklace.weight())
}

#[test]
fn full_cells_are_counted_again_and_the_largest_others_multiply_exactly() {
    fn check<S: Simd>(simd: S) {
        let unit = method(14).parse_piece("3:0+2/0-3/1-3").unwrap();
        let necklace = unit.necklaces()[2];
        let expected = reference(&unit.only_turns(necklace, 1, 1));
        assert!(expected > 0);
        assert_eq!(product_of_constants(simd, &unit.only(necklace.part(0, 2)), FULL), expected);

        // The longest rows of all.
        let widest = method(32).parse_piece("8:0+1/0-256/0-0").unwrap();
        assert_eq!(widest.strands(Parity::Even).len() as u64, binomial(16, 8));
        let weights = product_of_constants(simd, &widest, 1);
        assert_eq!(product_of_constants(simd, &widest, FULL - 1), weights * u128::from(FULL - 1).pow(2));
    }
    with_each_simd!(check);
    // A list is named in 16 bits, and the extra file at most doubles their number.
    assert!(2 * binomial(16, 8) <= 1 << 16);
}

/// The columns of a cell, moved to the left edge or next to it, in the smaller of their two directions.
fn shape_of_cell(x: u32, y: u32) -> u64 {
    let columns: Vec<u32> = members(x).map(|file| 2 * file).chain(members(y).map(|file| 2 * file + 1)).collect();
    let shape = |set: u64| set >> (set.trailing_zeros() & !1);
    shape(columns.iter().map(|column| 1 << column).sum())
        .min(shape(columns.iter().map(|column| 1 << (40 - column)).sum()))
}

proptest! {
    /// Each cell of the table holds a hash of its shape, unless it is beside the staircase.
    #[test]
    fn a_home_is_a_shift_or_a_reflection_within_the_staircase(files in 2..=16u32, share in 0.0..1.0, seed: u64) {
        let (mut rng, ones) = (Rng::with_seed(seed), 1 + (share * f64::from(files)) as usize);
        let mut strands = || {
            let strand = |_| rng.choose_multiple(0..files, ones).iter().map(|file| 1 << file).sum::<u32>();
            Vec::from_iter((0..30).map(strand).collect::<std::collections::BTreeSet<_>>())
        };
        let (xs, ys) = (strands(), strands());
        let homes = Homes::new(Ring { len: files }, &xs, &ys, true);
        let value = |x, y| 1 + (shape_of_cell(x, y) % 65_521) as u16;
        let mut table = Table::default();
        table.reset(homes.lists[0].len(), homes.lists[1].len());
        for step in &homes.steps {
            for (c, d) in (0..step.height).flat_map(|c| (0..step.width).map(move |d| (c, d))) {
                table.strip_mut(d)[c].0[d % STRIP] = value(homes.lists[0][c], homes.lists[1][d]);
            }
        }
        let mut cells = Vec::new();
        homes.spread(&table, &mut cells);
        prop_assert_eq!(cells, ys.iter().flat_map(|&y| xs.iter().map(move |&x| value(x, y))).collect::<Vec<_>>());
        prop_assert!(homes.lists[0].iter().all(|x| x >> files <= 1) && homes.lists[1].iter().all(|y| y >> files == 0));
    }
}

#[test]
fn half_of_the_cells_of_a_whole_table_are_searched() {
    let strands: Vec<u32> = (0..1 << 14).filter(|strand: &u32| strand.count_ones() == 7).collect();
    let steps = Homes::new(Ring { len: 14 }, &strands, &strands, true).steps;
    let below = std::iter::once(0).chain(steps.iter().map(|step| step.height));
    let cells: usize = steps.iter().zip(below).map(|(step, below)| (step.height - below) * step.width).sum();
    assert!((0.49..0.53).contains(&(cells as f64 / strands.len().pow(2) as f64)), "{cells}");
}
