//! What the GPU tests of both bulk methods need, and the checks that are the same for both.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::Mutex;
use std::time::Duration;

use fastrand::Rng;

use super::batch::{Batch, JobPart};
use super::capacity::Capacity;
use super::room::{Room, Rooms};
use super::walk::Descent;
use super::workspace::Workspace;
use super::{GpuEngine, Packer, Passes};
use crate::board::Size;
use crate::error::{Error, Refusal, Result};
use crate::gpu::testing::{adapter, open};
use crate::gpu::{AdapterKind, Batches, Failure};
use crate::seam::list_feed::solve_all;
use crate::seam::settings::{GpuSettings, Settings};
use crate::seam::{Engine, Feed, Job, JobId, Method};

const KINDS: [AdapterKind; 3] = [AdapterKind::Discrete, AdapterKind::Integrated, AdapterKind::Software];

pub fn size(n: u32) -> Size {
    Size::new(n).unwrap()
}

pub fn units<M: Method>(n: u32) -> Vec<M::Piece> {
    let method = M::new(size(n));
    (0..method.unit_count()).map(|unit| method.unit(unit)).collect()
}

#[cfg(feature = "faults")]
pub fn with_fault(fault: &str) -> GpuSettings {
    GpuSettings { fault: Some(fault.into()), ..Default::default() }
}

/// Each constructor gives `None` if GPU tests are switched off.
impl<P: Packer<Piece: Sync + Display>> GpuEngine<P> {
    pub fn for_test(n: u32, gpu: GpuSettings) -> Option<Self> {
        Self::posing_as(adapter()?.kind, n, gpu)
    }

    /// With the workgroups, lanes and batches that such an adapter would get.
    pub fn posing_as(kind: AdapterKind, n: u32, gpu: GpuSettings) -> Option<Self> {
        let device = open(&gpu)?;
        let settings = Settings { gpu, memory: 1 << 30, ..Default::default() };
        let capacity = Capacity::new::<P::Passes>(size(n), kind, &device.device.limits(), &settings).unwrap();
        Some(Self::with_capacity(device, &adapter()?, capacity).unwrap())
    }

    pub fn rooms(&self) -> &Rooms {
        &self.driver.stock.rooms
    }

    pub fn descend_by_select(&mut self) {
        self.driver.card.descent = Descent::Select;
    }

    pub fn limit_workgroup_memory(&mut self, bytes: u32) {
        self.driver.card.capacity.workgroup_bytes = bytes;
    }

    pub fn compiled(&self) -> BTreeSet<&str> {
        self.driver.card.compiled().map(String::as_str).collect()
    }

    pub fn buffer_bytes(&self) -> u64 {
        self.driver.workspaces.iter().map(Workspace::bytes).sum()
    }

    pub fn solve(&mut self, pieces: &[P::Piece]) -> Result<Vec<u128>> {
        solve_all(self, pieces, &|| false)
    }

    #[track_caller]
    pub fn assert_matches(&mut self, pieces: &[P::Piece], reference: fn(&P::Piece, &dyn Fn() -> bool) -> Option<u128>) {
        let expected: Vec<u128> = pieces.iter().map(|piece| reference(piece, &|| false).unwrap()).collect();
        assert!(expected.iter().any(|&subtotal| subtotal > 0), "these pieces hold no solution");
        for ((piece, found), expected) in pieces.iter().zip(self.solve(pieces).unwrap()).zip(expected) {
            assert_eq!(found, expected, "{piece}");
        }
    }

    /// The subtotal of a batch that `fill` makes up, for one job.
    pub fn run_made_up(&mut self, fill: impl FnOnce(&mut Batch<P::Work>)) -> Result<u128, Failure> {
        let mut batch = self.driver.stock.empty_batch();
        batch.add_part(JobPart { job_id: JobId(0), measure: 1, job_measure: 1 });
        fill(&mut batch);
        let feed = Watcher::new(None, usize::MAX);
        pollster::block_on(self.driver.drive(Batches::only(batch), &feed))?;
        Ok(feed.subtotal.into_inner().unwrap().unwrap())
    }

    /// Stops a job that takes seconds once it has shown progress three times.
    pub fn assert_shows_progress_and_stops(&mut self, long_job: P::Piece) {
        let feed = Watcher::new(Some(long_job), 3);
        pollster::block_on(self.run(&feed)).unwrap();
        assert_eq!(feed.subtotal.into_inner().unwrap(), None, "the engine did not stop");
        let progress = feed.progress.into_inner().unwrap();
        assert!(progress.is_sorted() && progress[2] > 0.0 && progress[2] < 1.0, "{progress:?}");
    }
}

/// Hands out at most one job, and stops once it has seen progress so often.
struct Watcher<P> {
    job: Mutex<Option<P>>,
    patience: usize,
    progress: Mutex<Vec<f64>>,
    subtotal: Mutex<Option<u128>>,
}

impl<P> Watcher<P> {
    fn new(job: Option<P>, patience: usize) -> Self {
        Self { job: Mutex::new(job), patience, progress: Mutex::default(), subtotal: Mutex::default() }
    }
}

impl<P: Send> Feed<P> for Watcher<P> {
    fn next(&self) -> Option<Job<P>> {
        Some(Job { id: JobId(0), piece: self.job.lock().unwrap().take()? })
    }

    fn advance(&self, _: JobId, done: f64) {
        self.progress.lock().unwrap().extend((done > 0.0).then_some(done));
    }

    fn finish(&self, _: JobId, subtotal: u128) {
        *self.subtotal.lock().unwrap() = Some(subtotal);
    }

    fn stopped(&self) -> bool {
        self.progress.lock().unwrap().len() >= self.patience
    }
}

/// A probe of each variant unit, with the unit's variants.
pub fn variant_probes<M: Method>(method: &M, seed: u64) -> Vec<(M::Piece, Vec<String>)> {
    let mut rng = Rng::with_seed(seed);
    let probe = |unit| {
        let probe = method.probe(unit, &mut rng).unwrap_or_else(|| panic!("no probe of {}", method.unit(unit)));
        (probe, method.variants(&method.unit(unit)))
    };
    method.variant_units().into_iter().map(probe).collect()
}

/// Needs no GPU. `units_tried` of the board's units stand for all.
pub fn assert_probes_reach_every_variant<M: Method>(n: u32, units_tried: u32) {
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

/// Every way in which a dispatch or an allocation can fail, once and for good, on pieces that take several batches.
#[cfg(feature = "faults")]
pub fn assert_faults_end_right_or_in_an_error<P: Packer<Piece: Sync + Display>>(
    n: u32,
    pieces: &[P::Piece],
    table_rows: usize,
    reference: fn(&P::Piece, &dyn Fn() -> bool) -> Option<u128>,
) {
    let faulty = |fault: &str| {
        let engine = GpuEngine::<P>::for_test(n, with_fault(fault))?;
        engine.rooms().cramp(|room| room.table_rows = table_rows);
        Some(engine)
    };
    for fault in ["nothing@0", "partial@1", "short@2", "stale@3", "short@5", "no-memory@0", "no-memory@12"] {
        let Some(mut engine) = faulty(fault) else { return };
        let first_room = engine.rooms().current();
        engine.assert_matches(pieces, reference);
        let took_less = engine.rooms().current().placements < first_room.placements;
        assert_eq!(took_less, fault.starts_with("no-memory"), "{fault}");
    }
    for fault in ["nothing", "short", "stale", "partial", "lost@5", "no-memory"] {
        assert!(faulty(fault).unwrap().solve(pieces).unwrap_err().is_of_a_device(), "{fault}");
    }
}

/// Needs no GPU.
pub fn assert_capacity_keeps_its_limits<P: Passes>() {
    let limits = wgpu::Limits::default();
    let gpu = GpuSettings { lanes: Some(u32::MAX), ..Default::default() };
    let settings = Settings { gpu, memory: u64::MAX, ..Default::default() };
    for (size, kind) in (1..=Size::MAX).flat_map(|n| KINDS.map(|kind| (size(n), kind))) {
        let capacity = Capacity::new::<P>(size, kind, &limits, &settings).unwrap();
        let room = Room::new(size, capacity.most_placements);
        let table = 4 * super::room::table_cells(size, room.table_rows);
        let saved = capacity.most_lanes as usize * P::saved_bytes_per_lane(size);
        assert!(
            table.max(room.upload_bytes()).max(saved) as u64 <= limits.max_storage_buffer_binding_size,
            "{capacity:?}"
        );
        assert!(capacity.most_lanes / capacity.workgroup_size <= limits.max_compute_workgroups_per_dimension);
        assert!(Room::new(size, Room::least_placements(size)).table_rows >= 20, "N = {size}");
    }

    for kind in KINDS {
        let within = |memory| Capacity::new::<P>(size(32), kind, &limits, &Settings { memory, ..Default::default() });
        let Err(Error::Refused(Refusal::Memory { needed, .. })) = within(1_000_000) else { panic!("1 MB will not do") };
        assert!(within(needed).is_ok() && within(needed - 1).is_err(), "{needed}");
    }
}

/// Needs no GPU.
pub fn assert_batches_follow_speed_and_not_kind<P: Passes>() {
    let limits =
        wgpu::Limits { max_storage_buffer_binding_size: 1 << 31, max_buffer_size: 1 << 31, ..Default::default() };
    let settings = Settings { memory: 16 << 30, ..Default::default() };
    // The most lanes of an adapter that takes so long for each placement of a batch, and the room it ends up with.
    let settle = |kind, nanos_per_placement| {
        let capacity = Capacity::new::<P>(size(24), kind, &limits, &settings).unwrap();
        let rooms = Rooms::new(&capacity);
        for _ in 0..4 {
            let room = rooms.current();
            rooms.observe(room, Duration::from_nanos(nanos_per_placement) * room.placements as u32);
        }
        (capacity.most_lanes, rooms.current().placements)
    };
    for kind in [AdapterKind::Discrete, AdapterKind::Integrated] {
        assert_eq!(settle(kind, 10), (1 << 19, Room::MOST_PLACEMENTS), "{kind:?}");
        assert_eq!(settle(kind, 400).1, 1 << 18, "{kind:?}");
    }
    assert_eq!(settle(AdapterKind::Software, 10).1, Room::FIRST_PLACEMENTS);
}
