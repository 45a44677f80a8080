//! The seam between the counting methods and everything built on them.
//!
//! A [`Method`] cuts one board into numbered units. An [`Engine`] is a method on a device: it pulls
//! pieces of work from a [`Feed`] and reports their subtotals in any order. Counting, checkpoints,
//! shards, verification, estimates and benchmarks are all feeds, written once for every method.

pub mod list_feed;
pub mod settings;
pub mod workers;

use std::collections::BTreeMap;
use std::fmt::Display;

use fastrand::Rng;

use crate::board::Size;
use crate::error::Result;
use crate::gpu::Adapter;
use crate::seam::settings::Settings;

/// One way to count the solutions of one board. Making one takes well under a second at any size.
pub trait Method: Sync + Sized {
    /// A unit or a part of one. Its text is one shell word that [`Method::parse_piece`] reads back.
    type Piece: Clone + Send + Sync + Display;

    /// Whether its GPU engine reports search steps that all cost the same.
    const COUNTS_STEPS: bool = false;

    fn size(&self) -> Size;

    /// At most about a million. Units are part of the checkpoint format: their number and content
    /// depend only on the size and the method, and can never change. They run in numerical order.
    fn unit_count(&self) -> u32;

    /// The subtotals of all units add up to the board's total.
    fn unit(&self, unit: u32) -> Self::Piece;

    /// A rough cost relative to the other units, for the progress bar only. Quick to compute.
    fn cost(&self, _unit: u32) -> f64 {
        1.0
    }

    /// The published chunk that holds a unit, if the method has chunks.
    fn chunk(&self, _unit: u32) -> Option<u32> {
        None
    }

    /// A random part of a unit that the reference solves in tens of milliseconds and that usually
    /// holds solutions. `None` if this draw found nothing; the caller then tries another unit.
    fn probe(&self, unit: u32, rng: &mut Rng) -> Option<Self::Piece>;

    /// Probes that cover the whole board, if it is small enough to verify whole in seconds.
    fn all_probes(&self) -> Option<Vec<Self::Piece>>;

    /// Smaller pieces that add up to a probe, to narrow a mismatch. Empty once it cannot shrink.
    fn narrow(&self, probe: &Self::Piece) -> Vec<Self::Piece>;

    fn parse_piece(&self, text: &str) -> Result<Self::Piece>;

    /// A random sample of about `fraction` of the board's work, which may be as small as 1e-20.
    /// Scaling each stratum's subtotal and running time gives unbiased estimates for the board.
    fn sample(&self, fraction: f64, rng: &mut Rng) -> Vec<Stratum<Self::Piece>>;

    /// The benchmark's fixed pool of work.
    fn workload() -> Workload<Self>;

    /// Solves a piece with the plain reference solver. `None` if `stopped` said so on the way.
    fn reference(&self, piece: &Self::Piece, stopped: &dyn Fn() -> bool) -> Option<u128>;

    fn cpu_engine(&self, settings: &Settings) -> Result<BoxedEngine<'_, Self>>;

    /// Compiles the shaders too, so that [`Engine::run`] only computes.
    fn gpu_engine(&self, adapter: &Adapter, settings: &Settings) -> Result<BoxedEngine<'_, Self>>;
}

/// Sampled pieces that are run and timed together.
pub struct Stratum<P> {
    pub pieces: Vec<P>,
    /// One over the chance that any given piece of this stratum was drawn.
    pub scale: f64,
}

/// Real work that is the same on every device. A pass takes a second or two on lavapipe.
pub struct Workload<M: Method> {
    /// Changes whenever the pieces do, since scores then no longer compare.
    pub name: &'static str,
    pub method: M,
    pub pieces: Vec<M::Piece>,
    /// The [`signature`] that a pass must have. A test recomputes it with the reference.
    pub signature: u32,
}

/// A checksum of the subtotals of a workload's pieces, in order.
pub fn signature(subtotals: &[u128]) -> u32 {
    crc32fast::hash(&subtotals.iter().flat_map(|subtotal| subtotal.to_le_bytes()).collect::<Vec<_>>())
}

/// A method on a device.
pub trait Engine<P>: Send {
    /// Works until the feed is dry and every job taken is finished, or within a fraction of a
    /// second of [`Feed::stopped`]. It may be called again with another feed, and keeps its caches.
    fn run(&mut self, feed: &dyn Feed<P>) -> Result<()>;

    /// The tuning values in use, by the names of their flags, for reports.
    fn tuning(&self) -> Tuning;
}

pub type BoxedEngine<'m, M> = Box<dyn Engine<<M as Method>::Piece> + 'm>;
pub type Tuning = BTreeMap<String, String>;

/// A feed's name for a job that it handed out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(pub u64);

#[derive(Clone, Debug)]
pub struct Job<P> {
    pub ticket: Ticket,
    pub piece: P,
}

/// Where an engine gets its work and leaves its results. Any of its threads may call it.
pub trait Feed<P>: Sync {
    /// The next job, without blocking. `None` means that the feed is dry.
    fn next(&self) -> Option<Job<P>>;

    /// Says how much of an open job is done, from 0 to 1. Due several times a second on long jobs.
    fn advance(&self, _ticket: Ticket, _done: f64) {}

    /// Reports a job that provably ran to its end, once.
    fn finish(&self, ticket: Ticket, subtotal: u128);

    /// Statistics, for methods that have work items and search steps.
    fn add_items(&self, _ticket: Ticket, _items: u64) {}
    fn add_steps(&self, _steps: u64) {}

    /// Whether to drop the open jobs and return. Cheap enough to ask every millisecond.
    fn stopped(&self) -> bool;
}
