//! Small and large batches, default limits, and stopping.

use super::super::passes::Phases;
use super::*;
use crate::gpu::AdapterKind;
use crate::methods::bulk::gpu::room::Room;
use crate::methods::bulk::gpu::testing::{assert_batches_follow_speed_and_not_kind, assert_capacity_keeps_its_limits};

#[test]
fn work_is_cut_to_fit_any_batch() {
    let cramps: [fn(&mut Room); 4] = [
        |room| room.table_rows = 3,
        |room| room.lister_bytes = 500,
        // Less than one list takes, so that lists are cut by pinning queens.
        |room| room.work_bytes = 184,
        |room| room.placements = 4,
    ];
    let Some(mut engine) = GpuEngine::for_test(13, GpuSettings::default()) else { return };
    let roomy = engine.rooms().current();
    for cramp in cramps {
        engine.rooms().cramp(|room| *room = roomy);
        engine.rooms().cramp(cramp);
        engine.assert_matches(&[piece("xxxxwwwbbwwbb/3")], Piece::reference);
    }
}

#[test]
fn a_small_board_takes_megabytes_of_a_large_card() {
    let Some(mut engine) = GpuEngine::posing_as(AdapterKind::Discrete, 12, GpuSettings::default()) else { return };
    engine.rooms().grow_to(Room::MOST_PLACEMENTS);
    engine.assert_matches(&units::<ColorSplit>(12), Piece::reference);
    assert!((1 << 19..8 << 20).contains(&engine.buffer_bytes()), "{}", engine.buffer_bytes());
}

#[test]
fn capacity_keeps_its_limits_and_follows_the_card() {
    assert_capacity_keeps_its_limits::<Phases>();
    assert_batches_follow_speed_and_not_kind::<Phases>();
}

#[test]
fn a_long_job_shows_progress_and_stops_and_the_engine_lives_on() {
    let Some(mut engine) = GpuEngine::for_test(22, GpuSettings::default()) else { return };
    engine.assert_shows_progress_and_stops(piece("xxxxxxxxxxxxxxxxxxwwbb/5"));
    engine.assert_matches(&[piece("wwwwbbwwbbwwbbbbwwbbbb/5/xwxbxwxbxwxbxbxwxbxwxb")], Piece::reference);
}
