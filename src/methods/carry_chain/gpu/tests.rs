//! The engine at the limits of its lanes, its stacks, its slots and its memory.

use fastrand::Rng;

use super::*;
use crate::board::{Position, Size};
use crate::gpu::testing::adapter;
use crate::methods::carry_chain::item::Item;
use crate::methods::carry_chain::tests::{gpu_engine, random_item, total};
use crate::methods::testing::{by_reference, size, units};
use crate::seam::list_feed::solve_all;
use crate::seam::{GpuSettings, Method};

#[test]
fn tuning_never_changes_the_count() {
    let method = CarryChain::new(size(11));
    for (step_budget, workgroup_size, lanes) in [(1, 64, 256), (3, 32, 32), (50, 7, 20), (9_000, 128, 4096)] {
        for shader_checks in [false, true] {
            let mut settings = GpuSettings { shader_checks, step_budget: Some(step_budget), ..Default::default() };
            (settings.workgroup_size, settings.lanes) = (Some(workgroup_size), Some(lanes));
            let Some(mut engine) = gpu_engine(&method, settings) else { return };
            assert_eq!(total(&method, &mut engine), 2680, "{:?}", engine.tuning());
        }
    }
}

/// An engine whose insides a test can reach.
fn bare_engine(method: &CarryChain, gpu: GpuSettings) -> Option<Result<GpuEngine>> {
    Some(pollster::block_on(GpuEngine::new(method, &adapter()?, &Settings { gpu, ..Settings::default() })))
}

fn total_at_first_attempt(method: &CarryChain, engine: &mut GpuEngine) -> u128 {
    let total = solve_all(engine, &units(method), &|| false).unwrap().iter().sum();
    assert!(!engine.retries.were_needed());
    total
}

#[test]
fn more_open_jobs_than_report_slots_all_finish() {
    let method = CarryChain::new(size(11));
    let Some(mut engine) = bare_engine(&method, GpuSettings::default()).map(Result::unwrap) else { return };
    engine.feeder.most_slots = 50;
    let probes = method.all_probes().unwrap();
    assert!(probes.len() > 1000);
    assert_eq!(solve_all(&mut engine, &probes, &|| false).unwrap().iter().sum::<u128>(), 2680);
}

#[cfg(feature = "faults")]
#[test]
fn an_allocation_that_fails_costs_lanes_or_room_but_no_solution() {
    let method = CarryChain::new(size(13));
    // The first is for the lanes, and the next for a larger inbox.
    for (fault, lanes) in [("no-memory@0", "4096"), ("no-memory@1", "8192"), ("no-memory@2", "8192")] {
        let settings = GpuSettings { lanes: Some(8192), ..with_fault(fault) };
        let Some(mut engine) = bare_engine(&method, settings).map(Result::unwrap) else { return };
        assert_eq!(engine.tuning()["lanes"], lanes, "{fault}");
        assert_eq!(total_at_first_attempt(&method, &mut engine), 73_712, "{fault}");
    }
    let opened = bare_engine(&method, with_fault("no-memory")).unwrap();
    assert!(opened.is_err_and(|error| error.to_string().contains("too little free memory")));
}

/// Counts N = 12 with lanes that may grow from 64 at any budget, and returns how many there were in the end.
fn lanes_after_a_count(gpu: GpuSettings) -> Option<u32> {
    let method = CarryChain::new(size(12));
    let mut engine = bare_engine(&method, GpuSettings { lanes: Some(64), step_budget: Some(4), ..gpu })?.unwrap();
    engine.feeder.lanes = LaneCount::new(64, 4096, 1);
    assert_eq!(total_at_first_attempt(&method, &mut engine), 14_200);
    engine.tuning()["lanes"].parse().ok()
}

#[test]
fn lanes_keep_their_work_when_more_join_them() {
    assert!(lanes_after_a_count(GpuSettings::default()).is_none_or(|lanes| lanes > 64));
    #[cfg(feature = "faults")]
    assert!(lanes_after_a_count(with_fault("no-memory@1")).is_none_or(|lanes| lanes == 64));
}

#[cfg(feature = "faults")]
fn with_fault(fault: &str) -> GpuSettings {
    GpuSettings { fault: Some(fault.into()), ..Default::default() }
}

/// Items with so many free squares that nearly every level of the search leaves a frame.
fn deep_pieces(size: Size) -> Vec<Piece> {
    let mut rng = Rng::with_seed(size.get().into());
    let mut loosened = |rows, masks| {
        let Item { mut position, weight } = random_item(size, rows, &mut rng);
        for _ in 0..masks {
            position.differences &= rng.u64(..);
            position.sums &= rng.u64(..);
        }
        Piece::Items(vec![Item { position, weight }])
    };
    vec![loosened(10, 9), loosened(11, 1), loosened(size.get().min(20) - 6, 0)]
}

#[test]
fn stacks_that_overflow_their_fast_part_count_right() {
    for n in [16, 22, 32] {
        let method = CarryChain::from_position(size(n), Position::empty(size(n)));
        let pieces = deep_pieces(method.size);
        let expected = by_reference(&method, &pieces);
        let count = |settings| Some(solve_all(gpu_engine(&method, settings)?.as_mut(), &pieces, &|| false).unwrap());
        let few_lanes =
            |settings| GpuSettings { lanes: Some(8), workgroup_size: Some(8), step_budget: Some(5000), ..settings };
        let Some(found) = count(few_lanes(GpuSettings::default())) else { return };
        assert_eq!(found, expected, "N = {n}");
        #[cfg(feature = "faults")]
        assert_ne!(count(few_lanes(with_fault("overflow"))), Some(expected), "N = {n} overflowed no stack");
    }
}

#[test]
#[ignore = "scripts/amd-instructions runs it, with a driver and a size"]
fn amd_compiles_the_search() {
    let size = size(std::env::var("NQUEENS_SIZE").unwrap().parse().unwrap());
    crate::gpu::amd_compiler::compile(&super::shader::typical_source(&CarryChain::new(size)).unwrap()).unwrap();
}
