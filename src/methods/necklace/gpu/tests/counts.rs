//! The engine against published totals and the reference.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;
use crate::board::published;
use crate::methods::bulk::gpu::testing::{assert_probes_reach_every_variant, variant_probes};
use crate::seam::Method;

#[test]
fn boards_up_to_18_have_their_published_totals() {
    for n in (2..=18).step_by(2) {
        let Some(mut engine) = GpuEngine::for_test(n, GpuSettings::default()) else { return };
        let total = engine.solve(&units::<Necklaces>(n)).unwrap().iter().sum();
        assert_eq!(Some(total), published::counts(size(n)).total, "N = {n}");
    }
}

#[test]
fn every_unit_of_a_small_board_matches_the_reference_with_two_shaders() {
    for n in [12, 14] {
        let Some(mut engine) = GpuEngine::for_test(n, GpuSettings::default()) else { return };
        engine.assert_matches(&units::<Necklaces>(n), Piece::reference);
        assert_eq!(engine.compiled(), BTreeSet::from(["loop", "multiply"]));
    }
}

#[test]
fn probes_reach_every_variant_of_every_board() {
    (8..=32).step_by(2).for_each(|n| assert_probes_reach_every_variant::<Necklaces>(n, 30));
}

#[test]
fn probes_of_large_boards_run_the_variants_they_name_and_match_the_reference() {
    for (n, shader_checks) in [(22, true), (30, false), (32, false)] {
        let Some(mut engine) = GpuEngine::for_test(n, GpuSettings { shader_checks, ..Default::default() }) else {
            return;
        };
        // A row of N = 30 just fits this, and one of N = 32 does not.
        engine.limit_workgroup_memory(32 << 10);
        let (method, mut rng) = (Necklaces::new(size(n)), Rng::with_seed(n.into()));
        let (mut probes, variants): (Vec<_>, Vec<_>) = variant_probes(&method, 1).into_iter().unzip();
        // Some of these go through several turns.
        probes.extend((1..5).filter_map(|unit| method.probe(unit, &mut rng)));
        engine.assert_matches(&probes, Piece::reference);
        let place = |name: &str| if n == 32 || (n == 30 && name == "loop") { " in the table" } else { "" };
        let names: Vec<String> = variants.iter().flatten().map(|name| format!("{name}{}", place(name))).collect();
        assert_eq!(engine.compiled(), names.iter().map(String::as_str).chain(["multiply"]).collect());
    }
}

#[test]
fn restricted_pieces_match_the_reference() {
    let Some(mut engine) = GpuEngine::for_test(14, GpuSettings::default()) else { return };
    let restrictions = [
        "14/0-3/0-3/wxxbxxxwxxbxxx",
        "5/1-2/0-1",
        "1/0-3/0-3/xxxxxxxxxxxxxx/5:3",
        "1/0-3/0-3/xxxxxxxxxxxxxx/4:6,7:2",
        "1/0-3/0-3/xxxxxxxxbxxxxx/0:4,3:8,5:1",
        "1/0-3/0-3/xxxxxxxxxxxxxx/0:4,2:0,4:6",
        // A pin on a row or a column of the other color, two on a diagonal, and two in a column.
        "1/0-3/0-3/xxxxxxxxxxxxxx/5:2",
        "1/0-3/0-3/xxxbxxxxxxxxxx/5:3",
        "1/0-3/0-3/xxxxxxxxxxxxxx/2:6,4:8",
        "1/0-3/0-3/xxxxxxxxxxxxxx/2:6,4:6",
    ];
    let pieces = restrictions.map(|text| piece(14, &format!("wbwbwwbbbwbbbw/{text}")));
    engine.assert_matches(&pieces, Piece::reference);
}

#[test]
fn the_parts_that_narrow_a_probe_match_the_reference() {
    let Some(mut engine) = GpuEngine::for_test(16, GpuSettings::default()) else { return };
    let (method, mut piece) = (Necklaces::new(size(16)), piece(16, "4:0+1/0-5/0-2"));
    while let parts @ [_, ..] = &method.narrow(&piece)[..] {
        engine.assert_matches(parts, Piece::reference);
        piece = parts.iter().rev().find(|part| part.reference(&|| false) > Some(0)).unwrap().clone();
    }
    assert_eq!(piece.restriction.pins.squares().count(), 16);
}

#[test]
fn no_setting_changes_a_count() {
    let settings = [
        GpuSettings { step_budget: Some(1), lanes: Some(1), shader_checks: true, ..Default::default() },
        GpuSettings { workgroup_size: Some(1), ..Default::default() },
        GpuSettings { workgroup_size: Some(37), lanes: Some(1000), ..Default::default() },
    ];
    for gpu in settings {
        let Some(mut engine) = GpuEngine::for_test(18, gpu) else { return };
        engine.assert_matches(&pipelined(), Piece::reference);
    }
}

#[test]
fn descending_by_select_and_tallying_in_the_table_count_the_same() {
    let Some(mut engine) = GpuEngine::for_test(18, GpuSettings::default()) else { return };
    engine.descend_by_select();
    engine.limit_workgroup_memory(100);
    engine.assert_matches(&pipelined(), Piece::reference);
    assert!(engine.compiled().contains("edge-5 in the table"));
}
