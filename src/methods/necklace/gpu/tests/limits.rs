//! Small and large batches, default limits, faults, and stopping.

use super::super::passes::Tallies;
use super::*;
use crate::gpu::AdapterKind;
use crate::methods::bulk::gpu::room::Room;
use crate::methods::bulk::gpu::testing::{assert_batches_follow_speed_and_not_kind, assert_capacity_keeps_its_limits};
use crate::methods::bulk::gpu::workspace::LARGEST_CLEAR;

#[test]
fn work_is_cut_to_fit_any_batch() {
    let cramps: [fn(&mut Room); 5] = [
        // By turns, and then by odd strands.
        |room| room.table_rows = 60,
        |room| room.table_rows = 11,
        |room| room.work_bytes = 1000,
        |room| room.lister_bytes = 0,
        // Less than one list, so that lists are cut by pinning queens.
        |room| room.placements = 4,
    ];
    let Some(mut engine) = GpuEngine::for_test(14, GpuSettings::default()) else { return };
    let roomy = engine.rooms().current();
    for cramp in cramps {
        engine.rooms().cramp(|room| *room = roomy);
        engine.rooms().cramp(cramp);
        engine.assert_matches(&[piece(14, "wbwbwwbbbwbbbw/14/0-3/1-1")], Piece::reference);
    }
}

#[test]
fn the_workgroups_and_batches_of_a_large_card_count_right_too() {
    let Some(mut engine) = GpuEngine::posing_as(AdapterKind::Discrete, 16, GpuSettings::default()) else { return };
    engine.rooms().grow_to(Room::MOST_PLACEMENTS);
    let units = &units::<Necklaces>(16)[..8];
    // The second time, the table is not new, and must be cleared by copies.
    (0..2).for_each(|_| engine.assert_matches(units, Piece::reference));
    assert!(engine.buffer_bytes() > 2 * LARGEST_CLEAR as u64, "{}", engine.buffer_bytes());
}

#[test]
fn a_batch_grows_before_a_necklace_is_cut() {
    let Some(mut engine) = GpuEngine::for_test(28, GpuSettings::default()) else { return };
    let columns = "wxbxwxbxwxbxwxbxwxbxwxbxwxbx";
    engine.solve(&[piece(28, &format!("wbwbwbwbwwwwwwbwbwbwbwbbbbbb/28/0-84/84-84/{columns}"))]).unwrap();
    assert_eq!(engine.rooms().current().placements, Room::FIRST_PLACEMENTS);
    engine.solve(&[piece(28, &format!("wbwbwbwbwwwwwwbwbwbwbwbbbbbb/28/0-84/0-0/{columns}"))]).unwrap();
    assert!(engine.rooms().current().placements > Room::FIRST_PLACEMENTS);
}

#[test]
fn capacity_keeps_its_limits_and_follows_the_card() {
    assert_capacity_keeps_its_limits::<Tallies>();
    assert_batches_follow_speed_and_not_kind::<Tallies>();
}

#[cfg(feature = "faults")]
#[test]
fn a_passing_fault_is_made_good_and_a_lasting_one_is_an_error() {
    use super::super::packer::NecklacePacker;
    use crate::methods::bulk::gpu::testing::assert_faults_end_right_or_in_an_error;

    assert_faults_end_right_or_in_an_error::<NecklacePacker>(12, &[piece(12, "3:0+1/0-2/0-2")], 120, Piece::reference);
}

#[test]
fn a_long_job_shows_progress_and_stops_and_the_engine_lives_on() {
    let Some(mut engine) = GpuEngine::for_test(28, GpuSettings::default()) else { return };
    engine.assert_shows_progress_and_stops(piece(28, "7:0+1/0-84/0-84"));
    let cell = "wbwbwbwbwwwwwwbwbwbwbwbbbbbb/1/0-84/0-84/wwbwbbwwbbwwbbwbbwwbbbwwwwbb";
    engine.assert_matches(&[piece(28, cell)], Piece::reference);
}
