//! The engine against published totals and the reference.

use fastrand::Rng;

use super::*;
use crate::error::{Breakdown, Error};

#[test]
fn small_boards_have_their_published_totals() {
    for (n, total) in (1..).zip([1, 0, 0, 2, 10, 4, 40, 92]) {
        let Some(mut engine) = engine(n, GpuSettings::default()) else { return };
        assert_eq!(solve(&mut engine, &units(n)).unwrap().iter().sum::<u128>(), total, "N = {n}");
    }
}

#[test]
fn every_unit_of_an_odd_and_an_even_board_matches_the_reference() {
    for n in [13, 14] {
        let Some(mut engine) = engine(n, GpuSettings::default()) else { return };
        assert_matches_reference(&mut engine, &units(n));
    }
}

#[test]
fn probes_of_large_boards_match_the_reference() {
    for (n, shader_checks) in [(25, true), (32, false)] {
        let Some(mut engine) = engine(n, GpuSettings { shader_checks, ..Default::default() }) else { return };
        let (method, mut rng) = (ColorSplit::new(size(n)), Rng::with_seed(n.into()));
        let draws = std::iter::repeat_with(|| method.probe(rng.u32(..method.unit_count()), &mut rng));
        assert_matches_reference(&mut engine, &draws.flatten().take(3).collect::<Vec<_>>());
    }
}

#[test]
fn restricted_pieces_match_the_reference() {
    let Some(mut engine) = engine(12, GpuSettings::default()) else { return };
    let restrictions = [
        "wxxbxxxwxxbx",
        "xxxxxxxxxxxx/5:3",
        "xxxxxxxxxxxx/4:6,7:2",
        "xwxxxxxxbxxx/0:4,3:1",
        // A pin on a column of the other color, two on a diagonal, and two in a column.
        "xxxbxxxxxxxx/5:3",
        "xxxxxxxxxxxx/4:6,6:8",
        "xxxxxxxxxxxx/4:6,6:6",
    ];
    let pieces = restrictions.map(|text| Piece::parse(size(12), &format!("xxxxxxxxxxxx/3/{text}")).unwrap());
    assert_matches_reference(&mut engine, &pieces);
}

#[test]
fn no_setting_changes_a_count() {
    let variants = [
        GpuSettings { step_budget: Some(1), lanes: Some(256), ..Default::default() },
        GpuSettings { step_budget: Some(40), shader_checks: true, ..Default::default() },
        GpuSettings { workgroup_size: Some(1), lanes: Some(1), ..Default::default() },
        GpuSettings { workgroup_size: Some(37), lanes: Some(1000), ..Default::default() },
    ];
    for gpu in variants {
        let Some(mut engine) = engine(13, gpu) else { return };
        assert_matches_reference(&mut engine, &class(13, 3));
    }
}

#[test]
fn descending_by_select_counts_the_same() {
    let Some(GpuEngine { gpu, stock, .. }) = engine(14, GpuSettings::default()) else { return };
    let capacity = stock.capacity.clone();
    let mut engine = GpuEngine::with_capacity(size(14), gpu, capacity, Descent::Select).unwrap();
    assert_matches_reference(&mut engine, &class(14, 3));
}

#[test]
fn a_budget_past_a_drivers_loop_cap_gives_the_right_count_or_an_error() {
    let gpu =
        GpuSettings { workgroup_size: Some(1), lanes: Some(1), step_budget: Some(u32::MAX), ..Default::default() };
    let Some(mut engine) = engine(18, gpu) else { return };
    // One lane needs several times 65,535 rounds for these.
    let pieces = &class(18, 4)[..6];
    match solve(&mut engine, pieces) {
        Ok(subtotals) => assert_eq!(subtotals, reference(pieces)),
        Err(error) => {
            assert!(matches!(error, Error::Breakdown(Breakdown::LostWork { budget_is_forced: true, .. })), "{error}")
        }
    }
}
