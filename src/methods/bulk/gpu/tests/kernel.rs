//! The shaders on their own, with made-up batches that reach what no quick board does.

use fastrand::Rng;

use super::support::size;
use crate::error::{Breakdown, Error};
use crate::gpu::Failure;
use crate::gpu::testing::{assert_portable, assert_same_layout, workgroup_bytes};
use crate::methods::bulk::binomial;
use crate::methods::bulk::gpu::GpuEngine;
use crate::methods::bulk::gpu::device::round::{MOST_SWEEPS, Pipeline};
use crate::methods::bulk::gpu::device::shader::{self, Dialect};
use crate::methods::bulk::gpu::host::batch::{MOST_WORKGROUPS, Product};
use crate::methods::bulk::gpu::host::packer::MOST_SECTION_TASKS;
use crate::methods::bulk::gpu::host::task::{ONLY_ROUTE, Task};
use crate::methods::bulk::gpu::host::variant::Variant;
use crate::seam::GpuSettings;

fn fitted(queens: u32, forced: u32) -> Variant {
    Variant::Fitted { queens, forced }
}

#[test]
fn shaders_translate_for_every_backend_and_keep_to_the_default_limits() {
    assert_portable(&shader::multiply(256));
    let any_depth = [1, 28, 32].map(|n| (n, Variant::AnyDepth));
    let others = [(17, fitted(3, 1)), (24, fitted(6, 0)), (28, fitted(10, 0)), (30, fitted(7, 1)), (32, fitted(11, 2))];
    for ((n, variant), number) in any_depth.into_iter().chain(others).zip(0..) {
        let text =
            shader::tally(size(n), variant, 256, Dialect { by_select: number & 1 == 1, by_shift: number & 2 == 2 });
        assert_portable(&text);
        assert!(workgroup_bytes(&text) <= wgpu::Limits::default().max_compute_workgroup_storage_size, "N = {n}");
    }
}

#[test]
fn structs_have_the_shaders_layout() {
    let tally = &shader::tally(size(8), Variant::AnyDepth, 8, Dialect::default());
    assert_same_layout!(
        tally,
        Task { diagonals, positions, first_placement, placements_and_routes, files, first_cell, shape, steps }
    );
    assert_same_layout!(
        &shader::multiply(8),
        Product { views, strides, spans, first_strand, strand_count, white_moves, turns, job, padding }
    );
}

#[test]
fn every_round_visits_every_stage() {
    for (n, forced) in (16..=32).flat_map(|n| (0..=2).map(move |forced| (n, forced))) {
        for variant in (forced + 2..=n / 2).map(|queens| fitted(queens, forced)).chain([Variant::AnyDepth]) {
            let Pipeline { depth, round, .. } = Pipeline::new(size(n), variant, MOST_SWEEPS);
            let visits = |stage| round.iter().filter(|&&visited| visited == stage).count();
            assert!((0..depth).all(|stage| (1..=24).contains(&visits(stage))), "N = {n}: {round:?}");
        }
    }
}

#[test]
fn no_sum_can_wrap_up_to_32() {
    let (short_cell, cell, weight, turns, strands) = (u128::from(u16::MAX), 1u128 << 25, 8, 32, binomial(16, 8));
    assert!(u128::from(MOST_SECTION_TASKS) * short_cell < 1 << 32, "a cell of the table");
    assert!(weight * cell < 1 << 31, "a factor");
    assert!(turns * weight * cell * cell < 1 << 64, "the sum for one strand");
    let digit_sum = u128::from(strands) * short_cell;
    assert!(digit_sum < 1 << 32, "a workgroup's sum of digits");
    assert!(MOST_WORKGROUPS as u128 * (digit_sum + (digit_sum << 16)) < 1 << 64, "a number of the report");
}

/// For the first placements, with no forced file.
fn task(placements: u32, depth: u32, files: u32) -> Task {
    Task { placements_and_routes: 1 << ONLY_ROUTE << 16, files, shape: depth << 24, ..Task::default() }
        .for_list(&(0..placements), 100_000)
}

fn product(turns: u32, strand_count: u32) -> Product {
    let (views, strides, spans) = ([0, 0], [1 << 15; 2], [1 << 15; 2]);
    Product {
        views,
        strides,
        spans,
        first_strand: 0,
        strand_count,
        white_moves: 0x1234_5678,
        turns,
        job: 0,
        padding: 0,
    }
}

/// The 8! ways to fill eight files, where all rows are at one position and so no diagonal attacks.
const FILLINGS: u128 = 40_320;
/// Black's count: a little over 2^16, so that both its halves count.
const BLACKS: u32 = 17 * 4001;
const STRANDS: u32 = 12_870;

/// White fills eight files in so many tasks, and black, with no rows, has one cell too.
/// Their product is taken for 32 turns and [`STRANDS`] strands, at weight 8.
fn multiply_two_cells(engine: &mut GpuEngine, tasks: usize) -> Result<u128, Failure> {
    engine.run_made_up(|batch| {
        (0..4001).for_each(|_| batch.placements.add_compatible(0, &[0]).unwrap());
        batch.table_rows = 1;
        batch.tasks.insert(Variant::AnyDepth, vec![Task { first_cell: 0xff00 >> 1, ..task(4001, 0, 0) }; 17]);
        batch.tasks.insert(fitted(8, 0), vec![task(1, 8, 0xff); tasks]);
        batch.strands = vec![8 << 16 | 0xff; STRANDS as usize];
        batch.products.push(product(32, STRANDS));
    })
}

#[test]
fn large_cells_multiply_exactly_and_one_too_large_is_seen() {
    let Some(mut engine) = GpuEngine::for_test(32, GpuSettings::default()) else { return };
    let expected = |placements: u128| placements * FILLINGS * u128::from(BLACKS) * 32 * 8 * u128::from(STRANDS);
    assert_eq!(multiply_two_cells(&mut engine, 40).unwrap(), expected(40));
    let past_the_limit = (1 << 25) / FILLINGS as usize + 1;
    let outcome = multiply_two_cells(&mut engine, past_the_limit);
    assert!(matches!(outcome, Err(Failure::Fatal(Error::Device(Breakdown::CellOverflow)))));
}

#[test]
fn a_wrapped_cell_of_workgroup_memory_shortens_the_tasks_or_else_is_an_error() {
    let Some(mut engine) = GpuEngine::for_test(32, GpuSettings::default()) else { return };
    let mut tally = |files: u32, placements: u32| {
        engine.run_made_up(|batch| {
            (0..placements).for_each(|_| batch.placements.add_compatible(0, &[0]).unwrap());
            batch.table_rows = 1;
            batch.tasks.insert(fitted(files.count_ones(), 0), vec![task(placements, files.count_ones(), files)]);
            batch.products.push(product(1, 0));
        })
    };
    assert_eq!(tally(0xff, 1).unwrap(), 0);
    // With file 0 and without it, since those sets are counted in different ways.
    assert!([0x0ff, 0x1fe].into_iter().all(|files| matches!(tally(files, 2), Err(Failure::StartOver))));
    assert!(matches!(tally(0x1ff, 1), Err(Failure::Fatal(Error::Device(Breakdown::CellOverflow)))));
    assert_eq!(engine.rooms().current().task_placements, 1);
}

#[test]
fn the_deepest_searches_count_right() {
    let Some(mut engine) = GpuEngine::for_test(32, GpuSettings::default()) else { return };
    // Each mask spares one placement of twelve queens in twelve neighboring rows, and blocks many other diagonals.
    let spared_files = [0, 2, 4, 7, 9, 11, 5, 10, 1, 6, 8, 3];
    let diagonals = |row: u32, file: u32| 1u64 << (row + file) | 1 << (48 - row + file);
    let spared = (0..).zip(spared_files).fold(0, |all, (row, file)| all | diagonals(row, file));
    let mut rng = Rng::with_seed(16);
    let masks: Vec<u64> = (0..32).map(|_| (rng.u64(..) | rng.u64(..) | rng.u64(..)) & !spared).collect();
    let white = Task { positions: [0x7654_3210, 0xba98], ..task(32, 12, 0xfff) };
    let expected: u64 = masks.iter().map(|&mask| super::model::Tree::new(white, ONLY_ROUTE, mask).count().1).sum();
    assert!(expected > 32);
    for variant in [Variant::AnyDepth, fitted(12, 0)] {
        let subtotal = engine.run_made_up(|batch| {
            masks.iter().for_each(|&mask| batch.placements.add_compatible(mask, &[0]).unwrap());
            batch.table_rows = 1;
            // Black has the other four files, pinned.
            batch.tasks.insert(Variant::AnyDepth, vec![Task { first_cell: 0xf000 >> 1, ..task(1, 0, 0) }]);
            batch.tasks.entry(variant).or_default().push(white);
            batch.strands.push(1 << 16 | 0xfff);
            batch.products.push(product(1, 1));
        });
        assert_eq!(subtotal.unwrap(), expected.into(), "{variant}");
    }
}
