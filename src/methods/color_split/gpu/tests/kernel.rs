//! The shaders on their own, with made-up batches that reach what no quick board does.

use fastrand::Rng;

use super::super::packer::route;
use super::super::variant::{Phase, Variant, block_bits, weigh_source};
use super::super::work::{Block, TableRow};
use super::*;
use crate::error::{Breakdown, Error};
use crate::gpu::Failure;
use crate::gpu::testing::{assert_portable, assert_same_layout, workgroup_bytes};
use crate::methods::bulk::gpu::route::Route;
use crate::methods::bulk::gpu::walk::{Descent, Tree, Walk, cells_per_row, width};
use crate::methods::bulk::lines::Parity;
use crate::methods::bulk::quarter::{Color, Quarter};
use crate::methods::bulk::restriction::Pins;

fn pipeline(n: u32, depth: u32) -> Walk {
    let tree = Tree { size: size(n), depth, at_edge: false };
    Walk::Pipeline { tree, part_bits: tree.part_bits() }
}

fn text(n: u32, phase: Phase, walk: Walk) -> String {
    Variant { phase, walk }.source(size(n), 256, Descent::Branch).text(width(size(n)))
}

#[test]
fn shaders_translate_for_every_backend() {
    assert_portable(&weigh_source().text(16));
    for (n, walk) in [(1, Walk::Loop), (32, Walk::Loop), (17, pipeline(17, 2)), (32, pipeline(32, 11))] {
        for phase in [Phase::Tally, Phase::Lookup] {
            assert_portable(&text(n, phase, walk));
            assert_eq!(workgroup_bytes(&text(n, phase, walk)), 0);
        }
    }
}

#[test]
fn structs_have_the_shaders_layout() {
    let source = &text(8, Phase::Tally, Walk::Loop);
    assert_same_layout!(source, Route { gaps, start, rows });
    assert_same_layout!(source, TableRow { tally, lookup, job, weights });
    assert_same_layout!(source, Block { first_placement, row_and_count });
}

/// Fills the rows of `route` around each of `masks`, and looks the cell of `files` up `lookups` times at weight 8.
fn tally_and_look_up(
    engine: &mut GpuEngine,
    (n, walk, route): (u32, Walk, Route),
    masks: &[u64],
    files: u32,
    lookups: u32,
) -> Result<u128, Failure> {
    engine.run_made_up(|batch| {
        masks.iter().for_each(|&mask| batch.placements.add_compatible(mask, &[0]).unwrap());
        batch.table_rows = 1;
        let work = &mut batch.work;
        work.variants =
            Some([Variant { phase: Phase::Tally, walk }, Variant { phase: Phase::Lookup, walk: Walk::Loop }]);
        // With no rows to fill, and all other files pinned.
        let lookup = Route::new(&[], |_| [0, 0], !files & ((1 << (n / 2)) - 1));
        work.rows.push(TableRow { tally: route, lookup, job: 0, weights: 0 });
        work.weights.resize(cells_per_row(size(n)), 8);
        let one_placement = |first_placement| Block { first_placement, row_and_count: 1 << walk.part_bits() };
        work.blocks[0].extend((0..masks.len() as u32).map(one_placement));
        let full = 1 << block_bits(size(n));
        let block = |first: u32| Block { first_placement: 0, row_and_count: (lookups - first).min(full) };
        work.blocks[1].extend((0..lookups).step_by(full as usize).map(block));
    })
}

fn completions(quarter: Quarter, rows: &[u32], files: u32, diagonals: u64) -> u128 {
    let Some((&row, rest)) = rows.split_first() else { return 1 };
    let is_free = |&file: &u32| files >> file & 1 == 1 && diagonals & quarter.diagonals(row, file) == 0;
    let place = |file: u32| completions(quarter, rest, files ^ 1 << file, diagonals | quarter.diagonals(row, file));
    (0..quarter.files()).filter(is_free).map(place).sum()
}

#[test]
fn the_deepest_searches_survive_being_saved() {
    let Some(mut engine) = GpuEngine::for_test(32, GpuSettings { step_budget: Some(500), ..Default::default() }) else {
        return;
    };
    let quarter = Quarter { size: size(32), color: Color::Black, rows: 0x00aa_aaaa, columns: Parity::Even };
    // Each mask spares one placement of twelve queens, and blocks many other diagonals.
    let spared_files = [0, 2, 4, 1, 12, 8, 13, 11, 14, 5, 15, 6];
    let spared = (0..).zip(spared_files).fold(0, |all, (row, file)| all | quarter.diagonals(2 * row + 1, file));
    let files = spared_files.iter().map(|file| 1 << file).sum();
    let mut rng = Rng::with_seed(16);
    let masks: Vec<u64> = (0..32).map(|_| (rng.u64(..) | rng.u64(..) | rng.u64(..)) & !spared).collect();
    let expected: u128 = masks.iter().map(|&mask| completions(quarter, &quarter.row_order(), files, mask)).sum();
    assert!(expected > 32);
    for walk in [Walk::Loop, pipeline(32, 12)] {
        let search = (32, walk, route(quarter, &Pins::default()));
        assert_eq!(tally_and_look_up(&mut engine, search, &masks, files, 1).unwrap(), 8 * expected, "{walk:?}");
    }
}

#[test]
fn sums_pass_32_bits_and_a_cell_too_large_is_an_error() {
    let gpu =
        GpuSettings { workgroup_size: Some(32), lanes: Some(64), step_budget: Some(30_000), ..Default::default() };
    let Some(mut engine) = GpuEngine::for_test(16, gpu) else { return };
    // With no gaps between its rows, nothing attacks along a diagonal, and each placement adds 8!.
    let search = (16, pipeline(16, 8), Route::default());
    let mut count = |placements, lookups| tally_and_look_up(&mut engine, search, &vec![0; placements], 0xff, lookups);
    assert_eq!(count(20, 100_000).unwrap(), 20 * 40_320 * 8 * 100_000);
    let past_the_limit = (1 << 25) / 40_320 + 1;
    assert!(matches!(count(past_the_limit, 1), Err(Failure::Fatal(Error::Breakdown(Breakdown::CellOverflow)))));
}
