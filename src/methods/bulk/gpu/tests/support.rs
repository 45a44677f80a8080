//! An engine that tests can reach into, and pieces for it.

use std::collections::BTreeSet;
use std::sync::Mutex;

use crate::error::Result;
use crate::gpu::testing::adapter;
use crate::gpu::{AdapterKind, Batches, Failure};
use crate::methods::bulk::gpu::host::batch::{Batch, JobPart};
use crate::methods::bulk::gpu::host::room::Rooms;
use crate::methods::bulk::gpu::{GpuEngine, Tallied};
use crate::methods::color_split::{self, ColorSplit};
use crate::methods::necklace::{self, Necklaces};
pub use crate::methods::testing::size;
use crate::methods::testing::{self, by_reference};
use crate::seam::list_feed::solve_all;
use crate::seam::{Engine, Feed, GpuSettings, Job, JobId, Method, Settings};

pub fn units<M: Method>(n: u32) -> Vec<M::Piece> {
    testing::units(&M::new(size(n)))
}

pub fn necklace(n: u32, text: &str) -> necklace::Piece {
    Necklaces::new(size(n)).parse_piece(text).unwrap()
}

pub fn row_sets(text: &str) -> color_split::Piece {
    ColorSplit::new(size(text.find('/').unwrap() as u32)).parse_piece(text).unwrap()
}

/// Each constructor gives `None` if GPU tests are switched off.
impl GpuEngine {
    pub fn for_test(n: u32, gpu: GpuSettings) -> Option<Self> {
        Self::posing_as(adapter()?.kind, n, gpu)
    }

    /// With the workgroups and batches that such an adapter would get.
    pub fn posing_as(kind: AdapterKind, n: u32, gpu: GpuSettings) -> Option<Self> {
        let mut adapter = adapter()?;
        adapter.kind = kind;
        let settings = Settings { gpu, memory: 1 << 30, ..Default::default() };
        Some(pollster::block_on(Self::new(size(n), &adapter, &settings)).unwrap())
    }

    pub fn rooms(&self) -> &Rooms {
        &self.feeder.stock.rooms
    }

    pub fn compiled(&self) -> BTreeSet<&str> {
        self.feeder.card.compiled().map(String::as_str).collect()
    }

    pub fn buffer_bytes(&self) -> u64 {
        self.feeder.workspaces.iter().map(|workspace| workspace.bytes()).sum()
    }

    pub fn solve<P: Tallied + Clone>(&mut self, pieces: &[P]) -> Result<Vec<u128>> {
        solve_all(self, pieces, &|| false)
    }

    /// Starting over hides most faults of an engine, so there must be no such start unless a fault was asked for.
    #[track_caller]
    pub fn assert_matches<M: Method<Piece: Tallied>>(&mut self, pieces: &[M::Piece]) {
        let method = M::new(self.feeder.card.capacity.size);
        let expected = by_reference(&method, pieces);
        assert!(expected.iter().any(|&subtotal| subtotal > 0), "these pieces hold no solution");
        let longest_task = self.rooms().current().task_placements;
        for ((piece, found), expected) in pieces.iter().zip(self.solve(pieces).unwrap()).zip(expected) {
            assert_eq!(found, expected, "{piece}");
        }
        assert_eq!(self.rooms().current().task_placements, longest_task, "a cell seemed to wrap");
        #[cfg(feature = "faults")]
        assert!(self.feeder.card.gpu.settings.fault.is_some() || !self.retries.were_needed());
    }

    /// The subtotal of a batch that `fill` makes up, for one job.
    pub fn run_made_up(&mut self, fill: impl FnOnce(&mut Batch)) -> Result<u128, Failure> {
        let mut batch = self.feeder.stock.empty_batch();
        batch.add_part(JobPart { job_id: JobId(0), measure: 1, job_measure: 1 });
        fill(&mut batch);
        let feed = Watcher::<()>::new(None, usize::MAX);
        pollster::block_on(self.feeder.drive(Batches::only(batch), &feed))?;
        Ok(feed.subtotal.into_inner().unwrap().unwrap())
    }

    /// Stops a job of many submissions once it has shown progress three times.
    pub fn assert_shows_progress_and_stops(&mut self, long_job: impl Tallied + Clone) {
        let feed = Watcher::new(Some(long_job), 3);
        pollster::block_on(self.run(&feed)).unwrap();
        assert_eq!(feed.subtotal.into_inner().unwrap(), None, "the engine did not stop");
        let progress = feed.progress.into_inner().unwrap();
        assert!(progress.is_sorted() && progress[2] > 0.0 && progress[2] < 1.0, "{progress:?}");
    }
}

/// Hands out at most one job, and stops once it has seen progress so often.
pub struct Watcher<P> {
    job: Mutex<Option<P>>,
    patience: usize,
    progress: Mutex<Vec<f64>>,
    subtotal: Mutex<Option<u128>>,
}

impl<P> Watcher<P> {
    pub fn new(job: Option<P>, patience: usize) -> Self {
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
