//! The shaders on their own, with made-up batches that reach what no quick board does.

use std::sync::Mutex;

use fastrand::Rng;

use super::super::batch::{Batch, Block, Route, Share, TableRow};
use super::super::kernels::{search_source, weigh_source};
use super::super::search::{Phase, Search, block_bits, cells_per_row, even_columns};
use super::*;
use crate::gpu::Failure;
use crate::gpu::testing::{assert_portable, assert_same_layout, workgroup_bytes};
use crate::methods::bulk::lines::Parity;
use crate::methods::bulk::quarter::{Color, Quarter};
use crate::methods::bulk::restriction::Pins;
use crate::seam::{Feed, Job, JobId};

#[test]
fn shaders_translate_for_every_backend() {
    assert_portable(&weigh_source(size(32)));
    for (n, depth) in [(1, 0), (1, 1), (24, 6), (32, 16)] {
        for phase in Phase::BOTH {
            let source = search_source(size(n), Search { phase, depth }, 256, Descent::Branch);
            assert_portable(&source);
            assert_eq!(workgroup_bytes(&source), 0);
        }
    }
}

#[test]
fn structs_have_the_shaders_layout() {
    let source = &search_source(size(8), Search { phase: Phase::Tally, depth: 2 }, 64, Descent::Branch);
    assert_same_layout!(source, Route { start, gaps });
    assert_same_layout!(source, TableRow { tally, lookup, job, weights });
    assert_same_layout!(source, Block { first_placement, row_and_count });
}

#[derive(Default)]
struct Subtotal(Mutex<Option<u128>>);

impl Feed<Piece> for Subtotal {
    fn next(&self) -> Option<Job<Piece>> {
        None
    }

    fn finish(&self, _: JobId, subtotal: u128) {
        *self.0.lock().unwrap() = Some(subtotal);
    }

    fn stopped(&self) -> bool {
        false
    }
}

/// Fills every even column around each of `masks`, and looks that one cell up `lookups` times at weight 8.
fn fill_all_columns(engine: &mut GpuEngine, route: Route, masks: &[u64], lookups: u32) -> Result<u128, Failure> {
    let size = engine.driver.size;
    let searches =
        [(Phase::Tally, even_columns(size)), (Phase::Lookup, 0)].map(|(phase, depth)| Search { phase, depth });
    let mut batch = Batch::new(&engine.stock.capacity);
    batch.searches = Some(searches);
    batch.shares.push(Share { job_id: JobId(0), measure: 1, job_measure: 1 });
    batch.rows.push(TableRow { tally: route, lookup: Route::default(), job: 0, weights: 0 });
    batch.weights.resize(cells_per_row(size), 8);
    masks.iter().for_each(|&mask| batch.placements.add_compatible(mask, &[0]).unwrap());
    let one_placement = |first_placement| Block { first_placement, row_and_count: 1 << searches[0].part_bits(size) };
    batch.blocks[0].extend((0..masks.len() as u32).map(one_placement));
    let full = Block { first_placement: 0, row_and_count: 1 << block_bits(size) };
    batch.blocks[1].resize(lookups.div_ceil(full.row_and_count) as usize, full);
    batch.blocks[1][0].row_and_count -= lookups.next_multiple_of(full.row_and_count) - lookups;

    let feed = Subtotal::default();
    pollster::block_on(engine.driver.drive(crate::gpu::Batches::only(batch), &engine.stock, &feed))?;
    Ok(feed.0.into_inner().unwrap().unwrap())
}

fn completions(quarter: Quarter, rows: &[u32], files: u32, diagonals: u64) -> u128 {
    let Some((&row, rest)) = rows.split_first() else { return 1 };
    let is_free = |&file: &u32| files >> file & 1 == 0 && diagonals & quarter.diagonals(row, file) == 0;
    let place = |file: u32| completions(quarter, rest, files | 1 << file, diagonals | quarter.diagonals(row, file));
    (0..quarter.files()).filter(is_free).map(place).sum()
}

#[test]
fn the_deepest_pipeline_survives_being_saved() {
    let Some(mut engine) = engine(32, GpuSettings { step_budget: Some(5000), ..Default::default() }) else { return };
    let quarter = Quarter { size: size(32), color: Color::Black, rows: 0xaaaa_aaaa, columns: Parity::Even };
    // Each mask spares one solution of the quarter, and blocks most other diagonals.
    let solution = [0, 2, 4, 1, 12, 8, 13, 11, 14, 5, 15, 6, 3, 10, 7, 9];
    let spared = (0..).zip(solution).fold(0, |all, (row, file)| all | quarter.diagonals(2 * row + 1, file));
    let mut rng = Rng::with_seed(16);
    let masks: Vec<u64> = (0..32).map(|_| (0..5).fold(0, |mask, _| mask | rng.u64(..)) & !spared).collect();
    let expected: u128 = masks.iter().map(|&mask| completions(quarter, &quarter.row_order(), 0, mask)).sum();
    assert!(expected > 32);
    let route = Route::new(quarter, &Pins::default());
    assert_eq!(fill_all_columns(&mut engine, route, &masks, 1).unwrap(), 8 * expected);
}

#[test]
fn sums_pass_32_bits_and_a_cell_too_large_is_an_error() {
    let gpu =
        GpuSettings { workgroup_size: Some(32), lanes: Some(64), step_budget: Some(30_000), ..Default::default() };
    let Some(mut engine) = engine(16, gpu) else { return };
    // With no gaps between its rows, nothing attacks along a diagonal, and each placement adds 8!.
    let mut count =
        |placements, lookups| fill_all_columns(&mut engine, Route::default(), &vec![0; placements], lookups);
    assert_eq!(count(20, 100_000).unwrap(), 20 * 40_320 * 8 * 100_000);
    let past_the_limit = (1 << 25) / 40_320 + 1;
    assert!(matches!(count(past_the_limit, 1), Err(Failure::Fatal(error)) if error.to_string().contains("too large")));
}
