//! Small and large batches, default limits, faults, and stopping.

use std::time::Duration;

use super::support::{necklace, row_sets, size, units};
use crate::board::Size;
use crate::error::{Error, Refusal};
use crate::gpu::AdapterKind;
use crate::methods::bulk::gpu::GpuEngine;
use crate::methods::bulk::gpu::device::capacity::{Capacity, LARGEST_CLEAR};
use crate::methods::bulk::gpu::host::room::{Room, Rooms};
use crate::methods::bulk::gpu::host::table::cells_per_row;
use crate::methods::color_split::ColorSplit;
use crate::methods::necklace::Necklaces;
use crate::seam::{GpuSettings, Settings};

const KINDS: [AdapterKind; 3] = [AdapterKind::Discrete, AdapterKind::Integrated, AdapterKind::Software];

#[test]
fn work_is_cut_to_fit_any_batch() {
    let cramps: [fn(&mut Room); 6] = [
        // By turns, and then by odd strands.
        |room| room.table_rows = 60,
        |room| room.table_rows = 11,
        |room| room.work_bytes = 1000,
        |room| room.lister_bytes = 0,
        |room| room.task_placements = 1,
        // Less than one list, so that lists are cut by pinning queens.
        |room| room.placements = 4,
    ];
    let [Some(mut odd), Some(mut even)] = [13, 14].map(|n| GpuEngine::for_test(n, GpuSettings::default())) else {
        return;
    };
    let roomy = even.rooms().current();
    for cramp in cramps {
        for engine in [&odd, &even] {
            engine.rooms().cramp(|room| *room = roomy);
            engine.rooms().cramp(cramp);
        }
        odd.assert_matches::<ColorSplit>(&[row_sets("xxxxwwwbbwwbb/3")]);
        even.assert_matches::<Necklaces>(&[necklace(14, "wbwbwwbbbwbbbw/14/0-3/1-1")]);
    }
}

#[test]
fn a_small_board_takes_megabytes_of_a_large_card() {
    let Some(mut engine) = GpuEngine::posing_as(AdapterKind::Discrete, 12, GpuSettings::default()) else { return };
    engine.rooms().grow_to(Room::MOST_PLACEMENTS);
    engine.assert_matches::<ColorSplit>(&units::<ColorSplit>(12));
    assert!((1 << 19..8 << 20).contains(&engine.buffer_bytes()), "{}", engine.buffer_bytes());
}

#[test]
fn the_workgroups_and_batches_of_a_large_card_count_right_too() {
    let Some(mut engine) = GpuEngine::posing_as(AdapterKind::Discrete, 16, GpuSettings::default()) else { return };
    engine.rooms().grow_to(Room::MOST_PLACEMENTS);
    let units = &units::<Necklaces>(16)[..8];
    // The second time, the table is not new, and must be cleared by copies.
    (0..2).for_each(|_| engine.assert_matches::<Necklaces>(units));
    assert!(engine.buffer_bytes() > 2 * LARGEST_CLEAR as u64, "{}", engine.buffer_bytes());
}

#[test]
fn a_batch_grows_before_a_necklace_is_cut() {
    let Some(mut engine) = GpuEngine::for_test(28, GpuSettings::default()) else { return };
    let columns = "wxbxwxbxwxbxwxbxwxbxwxbxwxbx";
    engine.solve(&[necklace(28, &format!("wbwbwbwbwwwwwwbwbwbwbwbbbbbb/28/0-84/84-84/{columns}"))]).unwrap();
    assert_eq!(engine.rooms().current().placements, Room::FIRST_PLACEMENTS);
    engine.solve(&[necklace(28, &format!("wbwbwbwbwwwwwwbwbwbwbwbbbbbb/28/0-84/0-0/{columns}"))]).unwrap();
    assert!(engine.rooms().current().placements > Room::FIRST_PLACEMENTS);
}

#[test]
fn capacity_keeps_its_limits() {
    let (limits, settings) = (wgpu::Limits::default(), Settings { memory: u64::MAX, ..Default::default() });
    for (size, kind) in (1..=Size::MAX).flat_map(|n| KINDS.map(|kind| (size(n), kind))) {
        let capacity = Capacity::new(size, kind, &limits, &settings).unwrap();
        let room = Room::new(size, capacity.most_placements);
        let table = 4 * cells_per_row(size) * room.table_rows;
        assert!(table.max(room.upload_bytes()) as u64 <= limits.max_storage_buffer_binding_size, "{capacity:?}");
        assert!(capacity.workgroup_sizes.most <= limits.max_compute_invocations_per_workgroup, "{capacity:?}");
        assert!(Room::new(size, Room::least_placements(size)).table_rows >= 20, "N = {size}");
    }
    for kind in KINDS {
        let within = |memory| Capacity::new(size(32), kind, &limits, &Settings { memory, ..Default::default() });
        let Err(Error::Input(Refusal::Memory { needed, .. })) = within(1_000_000) else { panic!("1 MB will not do") };
        assert!(within(needed).is_ok() && within(needed - 1).is_err(), "{needed}");
    }
}

#[test]
fn batches_follow_the_speed_of_a_card_and_not_its_kind() {
    let limits =
        wgpu::Limits { max_storage_buffer_binding_size: 1 << 31, max_buffer_size: 1 << 31, ..Default::default() };
    let settings = Settings { memory: 16 << 30, ..Default::default() };
    // The room that an adapter ends up with if it takes so long for each placement of a batch.
    let settle = |kind, nanos_per_placement| {
        let capacity = Capacity::new(size(24), kind, &limits, &settings).unwrap();
        let rooms = Rooms::new(capacity.size, capacity.most_placements, capacity.wants_large_batches);
        for _ in 0..4 {
            let room = rooms.current();
            rooms.observe(
                room,
                (Duration::from_nanos(nanos_per_placement) * room.placements as u32)
                    .div_duration_f64(Duration::from_millis(30)),
            );
        }
        rooms.current().placements
    };
    for kind in [AdapterKind::Discrete, AdapterKind::Integrated] {
        assert_eq!([settle(kind, 10), settle(kind, 400)], [Room::MOST_PLACEMENTS, 1 << 18], "{kind:?}");
    }
    assert_eq!(settle(AdapterKind::Software, 10), Room::FIRST_PLACEMENTS);
}

#[cfg(feature = "faults")]
#[test]
fn a_passing_fault_is_made_good_and_a_lasting_one_is_an_error() {
    // It takes several batches.
    let pieces = [necklace(12, "3:0+1/0-2/0-2")];
    let faulty = |fault: &str| {
        let engine = GpuEngine::for_test(12, GpuSettings { fault: Some(fault.into()), ..Default::default() })?;
        engine.rooms().cramp(|room| room.table_rows = 120);
        Some(engine)
    };
    for fault in ["nothing@0", "partial@1", "short@2", "stale@3", "short@5", "no-memory@0", "no-memory@10"] {
        let Some(mut engine) = faulty(fault) else { return };
        let first_room = engine.rooms().current();
        engine.assert_matches::<Necklaces>(&pieces);
        let took_less = engine.rooms().current().placements < first_room.placements;
        assert_eq!(took_less, fault.starts_with("no-memory"), "{fault}");
    }
    for fault in ["nothing", "short", "stale", "partial", "lost@5", "no-memory"] {
        assert!(matches!(faulty(fault).unwrap().solve(&pieces), Err(Error::Device(_))), "{fault}");
    }
}

#[test]
fn a_long_job_shows_progress_and_stops_and_the_engine_lives_on() {
    let Some(mut engine) = GpuEngine::for_test(28, GpuSettings::default()) else { return };
    engine.assert_shows_progress_and_stops(necklace(28, "7:0+1/0-84/0-84"));
    let cell = "wbwbwbwbwwwwwwbwbwbwbwbbbbbb/1/0-84/0-84/wwbwbbwwbbwwbbwbbwwbbbwwwwbb";
    engine.assert_matches::<Necklaces>(&[necklace(28, cell)]);

    let mut engine = GpuEngine::for_test(22, GpuSettings::default()).unwrap();
    engine.assert_shows_progress_and_stops(row_sets("xxxxxxxxxxxxxxxxxxwwbb/5"));
    engine.assert_matches::<ColorSplit>(&[row_sets("wwwwbbwwbbwwbbbbwwbbbb/5/xwxbxwxbxwxbxbxwxbxwxb")]);
}
