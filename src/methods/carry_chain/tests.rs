//! The kernels against the reference and the published totals.

use proptest::prelude::{ProptestConfig, any, prop, prop_assert_eq};
use proptest::test_runner::{RngSeed, TestRunner};

use super::*;
use crate::board::{Square, members, solve_at_random};
use crate::gpu::testing::adapter;
use crate::methods::testing::{by_reference, each_instruction_set, published_total, size, units};
use crate::seam::GpuSettings;
use crate::seam::list_feed::solve_all;

pub(super) fn total(method: &CarryChain, engine: &mut BoxedEngine<Piece>) -> u128 {
    solve_all(engine.as_mut(), &units(method), &|| false).unwrap().iter().sum()
}

fn cpu_engines(method: &CarryChain) -> Vec<BoxedEngine<'_, Piece>> {
    each_instruction_set().map(|settings| method.cpu_engine(&settings).unwrap()).collect()
}

pub(super) fn gpu_engine(method: &CarryChain, gpu: GpuSettings) -> Option<BoxedEngine<'_, Piece>> {
    Some(pollster::block_on(method.gpu_engine(&adapter()?, &Settings { gpu, ..Settings::default() })).unwrap())
}

/// Queens on random squares of random rows, so that the open lines can be anywhere.
pub(super) fn random_item(size: Size, rows_left: u32, rng: &mut Rng) -> Item {
    let mut position = Position::empty(size);
    while position.rows_left() > rows_left {
        let row = rng.choice(members(position.open_rows).collect::<Vec<_>>()).unwrap();
        position = match rng.choice(members(position.free_squares(row)).collect::<Vec<_>>()) {
            Some(column) => position.with_queen(row, column),
            None => Position::empty(size),
        };
    }
    Item { position, weight: 1 << rng.u32(..4) }
}

/// Checks engines on seeded random partial boards of one size; returns the completions found.
fn check_partial_boards(method: &CarryChain, engines: Vec<BoxedEngine<Piece>>) -> u128 {
    let (engines, found) = (std::cell::RefCell::new(engines), std::cell::Cell::new(0));
    let rng_seed = RngSeed::Fixed(method.size.get().into());
    let config = ProptestConfig { cases: 4, rng_seed, failure_persistence: None, ..ProptestConfig::default() };
    let most_rows = method.size.get().min(if method.size.get() < 20 { 11 } else { 15 });
    let boards = prop::collection::vec((most_rows.saturating_sub(9)..=most_rows, any::<u64>()), 8..24);
    let outcome = TestRunner::new(config).run(&boards, |boards| {
        let item = |&(rows, seed)| Piece::Items(vec![random_item(method.size, rows, &mut Rng::with_seed(seed))]);
        let pieces: Vec<_> = boards.iter().map(item).collect();
        let expected = by_reference(method, &pieces);
        found.set(found.get() + expected.iter().sum::<u128>());
        for engine in engines.borrow_mut().iter_mut() {
            prop_assert_eq!(
                &solve_all(engine.as_mut(), &pieces, &|| false).unwrap(),
                &expected,
                "{:?}",
                engine.tuning()
            );
        }
        Ok(())
    });
    outcome.unwrap_or_else(|error| panic!("N = {}: {error}", method.size));
    found.get()
}

#[test]
fn every_instruction_set_counts_whole_boards() {
    for method in (1..=14).map(|n| CarryChain::new(size(n))) {
        for mut engine in cpu_engines(&method) {
            assert_eq!(total(&method, &mut engine), published_total(method.size.get()), "{:?}", engine.tuning());
        }
    }
}

#[test]
fn every_instruction_set_matches_the_reference_on_partial_boards() {
    for n in [1].into_iter().chain(7..=32) {
        let method = CarryChain::from_position(size(n), Position::empty(size(n)));
        assert!(check_partial_boards(&method, cpu_engines(&method)) > 0, "N = {n} tested only dead ends");
    }
}

#[test]
fn the_shader_matches_the_reference_on_partial_boards() {
    // Every size at which the shader changes, and a few between.
    for n in [1, 8, 15, 16, 17, 18, 19, 20, 24, 29, 31, 32] {
        let method = CarryChain::from_position(size(n), Position::empty(size(n)));
        let Some(engine) = gpu_engine(&method, GpuSettings { shader_checks: n % 2 == 1, ..Default::default() }) else {
            return;
        };
        assert!(check_partial_boards(&method, vec![engine]) > 0, "N = {n} tested only dead ends");
    }
}

#[test]
fn all_engines_match_the_reference_on_probes_of_rings() {
    for n in [16, 19, 20, 21, 27, 32] {
        let (method, mut rng) = (CarryChain::new(size(n)), Rng::with_seed(n.into()));
        let draws = std::iter::repeat_with(|| method.probe(rng.u32(..method.unit_count()), &mut rng));
        let probes: Vec<_> = draws.flatten().take(12).collect();
        let expected = by_reference(&method, &probes);
        assert!(expected.iter().sum::<u128>() > 0);
        for mut engine in cpu_engines(&method).into_iter().chain(gpu_engine(&method, GpuSettings::default())) {
            assert_eq!(solve_all(engine.as_mut(), &probes, &|| false).unwrap(), expected, "{:?}", engine.tuning());
        }
        assert_eq!(method.parse_piece(&probes[0].to_string()).unwrap().to_string(), probes[0].to_string());
    }
}

#[test]
fn the_units_of_stored_checkpoints_stay_as_they_are() {
    let counts = [1, 4, 5, 12, 17, 22, 23, 32].map(|n| CarryChain::new(size(n)).unit_count());
    assert_eq!(counts, [1, 1, 2, 907, 9127, 48589, 1_000_003, 1_000_003]);
    let method = CarryChain::new(size(14));
    assert_eq!([0, 1, 1000].map(|unit| method.reference(&method.unit(unit), &|| false).unwrap()), [96, 136, 120]);
}

#[test]
fn samples_are_unbiased() {
    for (n, cuts) in [(14, 0), (14, 2), (21, 2), (26, 3)] {
        let (method, mut rng) = (CarryChain::new(size(n)), Rng::with_seed(1));
        let mut engine = method.cpu_engine(&Settings::default()).unwrap();
        let (pieces, shares): (Vec<_>, Vec<_>) =
            (0..20).map(|_| method.sample(0, cuts, &mut rng)).map(|sample| (sample.piece, sample.share)).unzip();
        let subtotals = solve_all(engine.as_mut(), &pieces, &|| false).unwrap();
        let sum: f64 = subtotals.into_iter().zip(shares).map(|(subtotal, share)| subtotal as f64 / share).sum();
        let mean = sum / 20.0 * f64::from(method.unit_count());
        let ratio = mean / published_total(n) as f64;
        assert!((0.75..1.33).contains(&ratio), "N = {n}: {ratio}");
    }
}

/// A board on which a random solution and a few more squares of each row are free.
fn random_blocked_board(n: u32, rng: &mut Rng) -> CarryChain {
    let spared = solve_at_random(n, rng.u64(..)).unwrap();
    let squares = (0..n).flat_map(|row| (0..n).map(move |column| Square { row, column }));
    let free_in_a_row = if n < 12 {
        n * 3 / 4
    } else if n < 24 {
        5
    } else {
        2
    };
    let blocked: Vec<_> = squares
        .filter(|square| spared[square.row as usize] != square.column && rng.u32(..n) >= free_in_a_row)
        .collect();
    CarryChain::completing(&Puzzle::new(n).unwrap().block(blocked).unwrap()).unwrap()
}

#[test]
fn all_engines_match_the_reference_on_random_blocked_boards() {
    let config = ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let check = |n, seed| {
        let method = random_blocked_board(n, &mut Rng::with_seed(seed));
        let expected = backtrack::completions(&Position::empty(method.size), &method.blocked, &|| false).unwrap();
        assert!(expected > 0);
        for mut engine in cpu_engines(&method).into_iter().chain(gpu_engine(&method, GpuSettings::default())) {
            assert_eq!(total(&method, &mut engine), expected, "N = {n}, {:?}", engine.tuning());
        }
    };
    TestRunner::new(config).run(&(4..=22u32, any::<u64>()), |(n, seed)| Ok(()).inspect(|()| check(n, seed))).unwrap();
    check(32, 1);
}

#[test]
fn the_units_of_stored_puzzles_stay_as_they_are() {
    let puzzle =
        Puzzle::new(12).unwrap().place(["b4".parse().unwrap()]).unwrap().block(["g7".parse().unwrap()]).unwrap();
    let method = CarryChain::completing(&puzzle).unwrap();
    assert_eq!((method.unit_count(), method.unit(1).to_string()), (276, "f87:3bd:4920000000:18810:1".into()));
}
