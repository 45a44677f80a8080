//! The shaders on their own, with made-up batches that reach what no quick board does.

use super::super::variant::{
    FEWEST_TASK_PLACEMENTS, Variant, multiply_source, row_words, tally_source, workgroup_size,
};
use super::super::work::{Product, Tally, Task};
use super::*;
use crate::error::{Breakdown, Error};
use crate::gpu::testing::{assert_portable, assert_same_layout, workgroup_bytes};
use crate::gpu::{AdapterKind, Failure};
use crate::methods::bulk::gpu::room::Room;
use crate::methods::bulk::gpu::route::Route;
use crate::methods::bulk::gpu::walk::{Descent, Tree, Walk, width};
use crate::methods::bulk::lines::binomial;
use crate::methods::bulk::quarter::Color;

/// As a card with so much workgroup memory would compile it.
fn tally_text(n: u32, class: u32, color: Color, is_edge_row: bool, memory: u32) -> String {
    let lanes = workgroup_size(size(n), AdapterKind::Discrete);
    let walk = Variant::new(&piece(n, &format!("{class}:0+0/0-0/0-0")), color, is_edge_row, lanes).walk;
    tally_source(walk, row_words(size(n), walk, memory), lanes, Descent::Branch).text(width(size(n)))
}

#[test]
fn shaders_translate_for_every_backend_and_keep_to_the_default_limits() {
    let memory = wgpu::Limits::default().max_compute_workgroup_storage_size;
    assert_portable(&multiply_source(256).text(16));
    for (n, class) in [(4, 1), (18, 3), (24, 6), (28, 5), (28, 7), (30, 7), (32, 4), (32, 5)] {
        for (color, is_edge_row) in [(Color::White, true), (Color::Black, false)] {
            let text = tally_text(n, class, color, is_edge_row, memory);
            assert_portable(&text);
            assert!(workgroup_bytes(&text) <= memory, "N = {n}");
            assert_eq!(text.contains("const ROW_WORDS = 0u;"), n > 28, "N = {n}");
        }
    }
}

#[test]
fn structs_have_the_shaders_layout() {
    let tally = &tally_text(8, 2, Color::White, false, 1 << 14);
    assert_same_layout!(tally, Task { first_placement, count_and_files, route, row_and_slide });
    assert_same_layout!(
        &multiply_source(8).text(8),
        Product { views, strides, spans, first_strand, strand_count, white_moves, turns, weights, job }
    );
}

#[test]
fn no_sum_can_wrap_up_to_32() {
    let (short_cell, cell, weight, turns, strands) = (u128::from(u16::MAX), 1u128 << 25, 8, 32, binomial(16, 8));
    let tasks = Room::MOST_PLACEMENTS.div_ceil(FEWEST_TASK_PLACEMENTS as usize) as u128;
    assert!(tasks * short_cell < 1 << 32, "a cell of the table");
    assert!(weight * cell < 1 << 31, "a factor");
    assert!(turns * weight * cell * cell < 1 << 64, "the sum for one strand");
    let digit_sum = u128::from(strands) * short_cell;
    assert!(digit_sum < 1 << 32, "a workgroup's sum of digits");
    let products = super::super::passes::MOST_WORKGROUPS as u128;
    assert!(products * (digit_sum + (digit_sum << 16)) < 1 << 64, "a number of the report");
}

/// The 8! ways to fill eight files, where no gap between the rows lets a diagonal attack.
const FILLINGS: u128 = 40_320;
/// Black's count: a little over 2^16, so that both its halves count.
const BLACKS: u32 = 17 * 4001;
const STRANDS: u32 = 12_870;

/// White fills all files for so many tasks of so many placements, and black, with no rows, has one cell too.
/// Their product is taken for 32 turns and [`STRANDS`] strands, at weight 8.
fn multiply_two_cells(engine: &mut GpuEngine, tasks: usize, placements: u32) -> Result<u128, Failure> {
    engine.run_made_up(|batch| {
        (0..4001).for_each(|_| batch.placements.add_compatible(0, &[0]).unwrap());
        batch.table_rows = 1;
        let task =
            |count: u32| Task { first_placement: 0, count_and_files: 0xff << 16 | count, route: 0, row_and_slide: 0 };
        let walk = Walk::Pipeline { tree: Tree { size: size(16), depth: 8, at_edge: false }, part_bits: 3 };
        let work = &mut batch.work;
        work.routes.push(Route::default());
        work.tallies.push(Tally { walk: Walk::Loop, steps_per_placement: 1.0, tasks: vec![task(4001); 17] });
        work.tallies.push(Tally { walk, steps_per_placement: 1e5, tasks: vec![task(placements); tasks] });
        work.strands = vec![2 << 16 | 0xff; STRANDS as usize];
        let (views, strides, spans) = ([0, 0], [128, 128], [128, 128]);
        let (strand_count, white_moves, weights) = (STRANDS, 0x1234_5678, 4 << 8 | 2);
        work.products.push(Product {
            views,
            strides,
            spans,
            first_strand: 0,
            strand_count,
            white_moves,
            turns: 32,
            weights,
            job: 0,
        });
    })
}

#[test]
fn large_cells_multiply_exactly_and_one_too_large_is_seen() {
    let Some(mut engine) = GpuEngine::for_test(16, GpuSettings::default()) else { return };
    let expected = |placements: u128| placements * FILLINGS * u128::from(BLACKS) * 32 * 8 * u128::from(STRANDS);
    assert_eq!(multiply_two_cells(&mut engine, 40, 1).unwrap(), expected(40));
    // Two placements in one task wrap a 16-bit cell. From then on, lanes count straight into the table.
    assert!(matches!(multiply_two_cells(&mut engine, 1, 2), Err(Failure::StartOver)));
    assert_eq!(multiply_two_cells(&mut engine, 1, 2).unwrap(), expected(2));
    let past_the_limit = (1 << 25) / FILLINGS as usize + 1;
    let outcome = multiply_two_cells(&mut engine, past_the_limit, 1);
    assert!(matches!(outcome, Err(Failure::Fatal(Error::Breakdown(Breakdown::CellOverflow)))));
}
