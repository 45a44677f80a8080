//! Small batches, small budgets, default limits, and stopping.

use std::sync::Mutex;

use super::*;
use crate::gpu::AdapterKind;
use crate::seam::{Engine, Feed, Job, JobId};

const KINDS: [AdapterKind; 3] = [AdapterKind::Discrete, AdapterKind::Integrated, AdapterKind::Software];

#[test]
fn work_is_cut_to_fit_any_batch() {
    let cramps: [fn(&mut Capacity); 5] = [
        |capacity| capacity.rows = 3,
        |capacity| capacity.weights = 64,
        |capacity| capacity.lister_bytes = 500,
        // Less than one list, so that lists are cut by pinning queens.
        |capacity| capacity.blocks = 1,
        |capacity| capacity.placements = 4,
    ];
    let pieces = [Piece::parse(size(13), "xxxxwwwbbwwbb/3").unwrap()];
    for cramp in cramps {
        let Some(mut engine) = adjusted_engine(13, GpuSettings::default(), cramp) else { return };
        assert_matches_reference(&mut engine, &pieces);
    }
}

#[test]
fn the_batches_and_lanes_of_a_large_gpu_count_right_too() {
    let large = Capacity::new(size(14), AdapterKind::Discrete, &Default::default(), &Settings::default()).unwrap();
    let Some(mut engine) = adjusted_engine(14, GpuSettings::default(), |capacity| *capacity = large) else { return };
    assert_matches_reference(&mut engine, &class(14, 3));
}

#[test]
fn every_buffer_fits_the_default_limits() {
    let limits = wgpu::Limits::default();
    let settings = Settings {
        gpu: GpuSettings { lanes: Some(u32::MAX), ..Default::default() },
        memory: u64::MAX,
        ..Default::default()
    };
    for (n, kind) in (1..=Size::MAX).flat_map(|n| KINDS.map(|kind| (n, kind))) {
        let capacity = Capacity::new(size(n), kind, &limits, &settings).unwrap();
        let largest = (4 * capacity.table_cells).max(capacity.batch_bytes()).max(capacity.saved_bytes);
        assert!(largest as u64 <= limits.max_storage_buffer_binding_size, "N = {n}: {capacity:?}");
        assert!(capacity.workgroups <= limits.max_compute_workgroups_per_dimension);
        assert!(capacity.rows > 0);
    }
}

#[test]
fn a_budget_too_small_is_refused_with_one_that_works() {
    for kind in KINDS {
        let within =
            |memory| Capacity::new(size(32), kind, &Default::default(), &Settings { memory, ..Default::default() });
        let refusal = within(1_000_000).unwrap_err().to_string();
        let megabytes: u64 = refusal.split(' ').find_map(|word| word.parse().ok()).unwrap();
        assert!(within(megabytes * 1_000_000).is_ok() && within((megabytes - 1) * 1_000_000).is_err(), "{refusal}");
    }
}

/// Hands out one job, and stops once it has seen progress three times.
struct Impatient {
    job: Mutex<Option<Piece>>,
    progress: Mutex<Vec<f64>>,
}

impl Feed<Piece> for Impatient {
    fn next(&self) -> Option<Job<Piece>> {
        Some(Job { id: JobId(0), piece: self.job.lock().unwrap().take()? })
    }

    fn advance(&self, _: JobId, done: f64) {
        self.progress.lock().unwrap().push(done);
    }

    fn finish(&self, _: JobId, _: u128) {
        panic!("the engine did not stop");
    }

    fn stopped(&self) -> bool {
        self.progress.lock().unwrap().len() >= 3
    }
}

#[test]
fn a_long_job_shows_progress_and_stops_and_the_engine_lives_on() {
    let Some(mut engine) = engine(22, GpuSettings::default()) else { return };
    let piece = Piece::parse(size(22), "xxxxxxxxxxxxxxxxxxwwbb/5").unwrap();
    let feed = Impatient { job: Mutex::new(Some(piece)), progress: Mutex::default() };
    pollster::block_on(engine.run(&feed)).unwrap();
    let progress = feed.progress.into_inner().unwrap();
    assert!(progress.is_sorted() && progress[2] > 0.0 && progress[2] < 1.0, "{progress:?}");

    let one_row = Piece::parse(size(22), "wwwwbbwwbbwwbbbbwwbbbb/5/xwxbxwxbxwxbxbxwxbxwxb").unwrap();
    assert_matches_reference(&mut engine, &[one_row]);
}
