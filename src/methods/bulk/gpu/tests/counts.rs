//! The engine against published totals and the reference.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::support::{necklace, row_sets, size, units};
use crate::board::published;
use crate::error::{Breakdown, Error};
use crate::gpu::AdapterKind;
use crate::gpu::testing::adapter;
use crate::methods::bulk::gpu::device::shader::Dialect;
use crate::methods::bulk::gpu::{GpuEngine, Tallied};
use crate::methods::color_split::ColorSplit;
use crate::methods::necklace::Necklaces;
use crate::seam::{GpuSettings, Method};

fn assert_published_totals<M: Method<Piece: Tallied>>(sizes: impl Iterator<Item = u32>) {
    for n in sizes {
        let Some(mut engine) = GpuEngine::for_test(n, GpuSettings::default()) else { return };
        let total = engine.solve(&units::<M>(n)).unwrap().iter().sum();
        assert_eq!(Some(total), published::counts(size(n)).total, "N = {n}");
    }
}

#[test]
fn boards_have_their_published_totals() {
    assert_published_totals::<ColorSplit>((1..=8).chain([16]));
    assert_published_totals::<Necklaces>((2..=18).step_by(2));
}

fn assert_every_unit_matches_with_two_shaders<M: Method<Piece: Tallied>>(n: u32) {
    let Some(mut engine) = GpuEngine::for_test(n, GpuSettings::default()) else { return };
    assert!(engine.compiled().is_empty());
    engine.assert_matches::<M>(&units::<M>(n));
    assert_eq!(engine.compiled(), BTreeSet::from(["any-depth", "multiply"]));
}

#[test]
fn every_unit_of_a_small_board_matches_the_reference_with_two_shaders() {
    [13, 14].into_iter().for_each(assert_every_unit_matches_with_two_shaders::<ColorSplit>);
    [12, 14].into_iter().for_each(assert_every_unit_matches_with_two_shaders::<Necklaces>);
}

/// A probe of each variant unit, with the variants that it stands for.
fn variant_probes<M: Method>(method: &M, seed: u64) -> Vec<(M::Piece, Vec<String>)> {
    let mut rng = Rng::with_seed(seed);
    let probe = |unit| {
        let probe = method.probe(unit, &mut rng).unwrap_or_else(|| panic!("no probe of {}", method.unit(unit)));
        (probe, method.variants_like(unit))
    };
    method.variant_units().into_iter().map(probe).collect()
}

/// Needs no GPU. `units_tried` of the board's units stand for all.
fn assert_probes_reach_every_variant<M: Method>(n: u32, units_tried: u32) {
    let (method, mut reached) = (M::new(size(n)), BTreeSet::new());
    for (probe, variants) in variant_probes(&method, n.into()) {
        assert_eq!(method.variants(&probe), variants, "N = {n}: {probe}");
        assert!(method.reference(&probe, &|| false).unwrap() > 0, "N = {n}: {probe}");
        reached.extend(variants);
    }
    for unit in (0..method.unit_count()).step_by(method.unit_count().div_ceil(units_tried) as usize) {
        let variants = method.variants(&method.unit(unit));
        assert!(variants.iter().all(|variant| reached.contains(variant)), "N = {n}: unit {unit} runs {variants:?}");
    }
}

#[test]
fn color_splits_probes_reach_every_variant_of_every_board() {
    (7..=32).for_each(|n| assert_probes_reach_every_variant::<ColorSplit>(n, 200));
}

#[test]
fn necklaces_probes_reach_every_variant_of_every_board() {
    (8..=32).step_by(2).for_each(|n| assert_probes_reach_every_variant::<Necklaces>(n, 30));
}

fn assert_probes_run_the_variants_they_name<M: Method<Piece: Tallied>>((n, shader_checks): (u32, bool)) {
    let Some(mut engine) = GpuEngine::for_test(n, GpuSettings { shader_checks, ..Default::default() }) else { return };
    let (method, mut rng) = (M::new(size(n)), Rng::with_seed(n.into()));
    let (mut probes, variants): (Vec<_>, Vec<_>) = variant_probes(&method, 1).into_iter().unzip();
    // With necklaces, some of these go through several turns.
    probes.extend((1..5).filter_map(|unit| method.probe(unit, &mut rng)));
    engine.assert_matches::<M>(&probes);
    assert_eq!(engine.compiled(), variants.iter().flatten().map(String::as_str).chain(["multiply"]).collect());
}

#[test]
fn probes_of_large_boards_run_the_variants_they_name_and_match_the_reference() {
    [(21, true), (29, false), (32, false)].into_iter().for_each(assert_probes_run_the_variants_they_name::<ColorSplit>);
    [(22, true), (30, false), (32, false)].into_iter().for_each(assert_probes_run_the_variants_they_name::<Necklaces>);
}

#[test]
fn restricted_row_sets_match_the_reference() {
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
    for last in ["", "x"] {
        let Some(mut engine) = GpuEngine::for_test(12 + last.len() as u32, GpuSettings::default()) else { return };
        let piece = |text: &str| row_sets(&format!("xxxxxxxxxxxx{last}/3/{last}{text}"));
        engine.assert_matches::<ColorSplit>(&restrictions.map(piece));
    }
}

#[test]
fn restricted_necklaces_match_the_reference() {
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
    engine.assert_matches::<Necklaces>(&restrictions.map(|text| necklace(14, &format!("wbwbwwbbbwbbbw/{text}"))));
}

/// Goes down to one solution, by way of pins on every file.
fn assert_narrowing_matches<M: Method<Piece: Tallied>>(method: &M, mut piece: M::Piece) {
    let Some(mut engine) = GpuEngine::for_test(method.size().get(), GpuSettings::default()) else { return };
    while let parts @ [_, ..] = &method.narrow(&piece)[..] {
        engine.assert_matches::<M>(parts);
        piece = parts.iter().rev().find(|part| method.reference(part, &|| false) > Some(0)).unwrap().clone();
    }
    assert_eq!(piece.pins().squares().count() as u32, method.size().get());
}

#[test]
fn the_parts_that_narrow_a_probe_match_the_reference() {
    assert_narrowing_matches(&Necklaces::new(size(16)), necklace(16, "4:0+1/0-5/0-2"));
    // Here pins land on the files that a section fixes.
    let method = ColorSplit::new(size(31));
    assert_narrowing_matches(&method, variant_probes(&method, 2).pop().unwrap().0);
}

#[test]
fn no_setting_changes_a_count() {
    let settings = [
        GpuSettings { step_budget: Some(1), lanes: Some(1), shader_checks: true, ..Default::default() },
        GpuSettings { workgroup_size: Some(1), ..Default::default() },
        GpuSettings { workgroup_size: Some(37), lanes: Some(1000), ..Default::default() },
    ];
    // The pin makes the last piece run the variant for any depth.
    let odd_board = ["wbwwxxxxwwbwbbwbb/4", "bwwbwxxxxbwwbwbbb/4", "wwbbxxxxwwbbwbbwb/4/xxxxxxxxxxxxxxxxx/8:6"];
    for gpu in settings {
        let Some(mut engine) = GpuEngine::for_test(18, gpu.clone()) else { return };
        engine.assert_matches::<Necklaces>(&[necklace(18, TWO_DEPTHS)]);
        let mut engine = GpuEngine::for_test(17, gpu).unwrap();
        engine.assert_matches::<ColorSplit>(&odd_board.map(row_sets));
        assert_eq!(
            engine.compiled(),
            BTreeSet::from(["any-depth", "edge-4", "edge-5", "full-4", "full-5", "multiply"])
        );
    }
}

/// A whole necklace of N = 18 whose colors have different variants.
const TWO_DEPTHS: &str = "wwwbwwwwbbbbbbbwbb/18/0-7/4-5";

#[test]
fn every_dialect_counts_the_same() {
    for (by_select, by_shift) in [(true, false), (false, true), (true, true)] {
        let Some(mut engine) = GpuEngine::for_test(18, GpuSettings::default()) else { return };
        engine.feeder.card.dialect = Dialect { by_select, by_shift };
        let pinned = "wwwbwwwwbbbbbbbwbb/1/0-7/0-7/xxxxxxxxxxxxxxxxxx/4:8";
        engine.assert_matches::<Necklaces>(&[TWO_DEPTHS, pinned].map(|text| necklace(18, text)));
    }
}

#[test]
fn a_budget_past_a_drivers_loop_cap_gives_the_right_count_or_an_error() {
    // Only software drivers cap their loops. On a card, so long a dispatch could trip the watchdog.
    if adapter().is_none_or(|adapter| adapter.kind != AdapterKind::Software) {
        return;
    }
    let gpu =
        GpuSettings { workgroup_size: Some(1), lanes: Some(1), step_budget: Some(u32::MAX), ..Default::default() };
    let (mut engine, method) = (GpuEngine::for_test(18, gpu).unwrap(), ColorSplit::new(size(18)));
    let pieces: Vec<_> = units::<ColorSplit>(18).into_iter().filter(|unit| unit.class() == 4).take(6).collect();
    match engine.solve(&pieces) {
        Ok(subtotals) => {
            assert!(subtotals.into_iter().eq(pieces.iter().flat_map(|unit| method.reference(unit, &|| false))))
        }
        Err(error) => {
            assert!(matches!(error, Error::Device(Breakdown::LostWork { budget_is_forced: true, .. })), "{error}")
        }
    }
}
