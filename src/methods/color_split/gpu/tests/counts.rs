//! The engine against published totals and the reference.

use std::collections::BTreeSet;

use super::*;
use crate::error::{Breakdown, Error};
use crate::gpu::AdapterKind;
use crate::gpu::testing::adapter;
use crate::methods::bulk::gpu::testing::{assert_probes_reach_every_variant, variant_probes};
use crate::seam::Method;

#[test]
fn small_boards_have_their_published_totals() {
    for (n, total) in (1..).zip([1, 0, 0, 2, 10, 4, 40, 92]) {
        let Some(mut engine) = GpuEngine::for_test(n, GpuSettings::default()) else { return };
        assert_eq!(engine.solve(&units::<ColorSplit>(n)).unwrap().iter().sum::<u128>(), total, "N = {n}");
    }
}

#[test]
fn every_unit_of_an_odd_and_an_even_board_matches_the_reference_with_three_shaders() {
    for n in [13, 14] {
        let Some(mut engine) = GpuEngine::for_test(n, GpuSettings::default()) else { return };
        assert!(engine.compiled().is_empty());
        engine.assert_matches(&units::<ColorSplit>(n), Piece::reference);
        assert_eq!(engine.compiled(), BTreeSet::from(["lookup-loop", "tally-loop", "weigh"]));
    }
}

#[test]
fn probes_reach_every_variant_of_every_board() {
    (7..=32).for_each(|n| assert_probes_reach_every_variant::<ColorSplit>(n, 200));
}

#[test]
fn probes_of_large_boards_run_the_variants_they_name_and_match_the_reference() {
    for (n, shader_checks) in [(21, true), (32, false)] {
        let Some(mut engine) = GpuEngine::for_test(n, GpuSettings { shader_checks, ..Default::default() }) else {
            return;
        };
        let (probes, variants): (Vec<_>, Vec<_>) = variant_probes(&ColorSplit::new(size(n)), 1).into_iter().unzip();
        engine.assert_matches(&probes, Piece::reference);
        assert_eq!(engine.compiled(), variants.iter().flatten().map(String::as_str).chain(["weigh"]).collect());
    }
}

#[test]
fn restricted_pieces_match_the_reference() {
    let Some(mut engine) = GpuEngine::for_test(12, GpuSettings::default()) else { return };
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
    engine.assert_matches(&restrictions.map(|text| piece(&format!("xxxxxxxxxxxx/3/{text}"))), Piece::reference);
}

#[test]
fn no_setting_changes_a_count() {
    let settings = [
        GpuSettings { step_budget: Some(1), lanes: Some(256), ..Default::default() },
        GpuSettings { step_budget: Some(40), shader_checks: true, ..Default::default() },
        GpuSettings { workgroup_size: Some(1), lanes: Some(1), ..Default::default() },
        GpuSettings { workgroup_size: Some(37), lanes: Some(1000), ..Default::default() },
    ];
    // The pin makes the last piece run the loop.
    let pieces = [&pipelined()[..], &[piece("wwbbxxxxwwbbwbbwb/4/xxxxxxxxxxxxxxxxx/8:6")]].concat();
    for gpu in settings {
        let Some(mut engine) = GpuEngine::for_test(17, gpu) else { return };
        engine.assert_matches(&pieces, Piece::reference);
        assert_eq!(engine.compiled().len(), 5);
    }
}

#[test]
fn descending_by_select_counts_the_same() {
    let Some(mut engine) = GpuEngine::for_test(17, GpuSettings::default()) else { return };
    engine.descend_by_select();
    engine.assert_matches(&pipelined(), Piece::reference);
}

#[test]
fn a_budget_past_a_drivers_loop_cap_gives_the_right_count_or_an_error() {
    // Only software drivers cap their loops. On a card, so long a dispatch could trip the watchdog.
    if adapter().is_none_or(|adapter| adapter.kind != AdapterKind::Software) {
        return;
    }
    let gpu =
        GpuSettings { workgroup_size: Some(1), lanes: Some(1), step_budget: Some(u32::MAX), ..Default::default() };
    let mut engine = GpuEngine::for_test(18, gpu).unwrap();
    // One lane needs several times 65,535 rounds for these.
    let pieces: Vec<Piece> = units::<ColorSplit>(18).into_iter().filter(|unit| unit.odd_count == 4).take(6).collect();
    match engine.solve(&pieces) {
        Ok(subtotals) => assert!(subtotals.into_iter().eq(pieces.iter().flat_map(|piece| piece.reference(&|| false)))),
        Err(error) => {
            assert!(matches!(error, Error::Breakdown(Breakdown::LostWork { budget_is_forced: true, .. })), "{error}")
        }
    }
}
