//! A feed that repeats a workload without end, and checks every pass.
//!
//! The passes are one stream, so a large GPU has as many in flight as it needs and never drains between them.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};

use web_time::Instant;

use super::sensors::Sensors;
use super::timing::Timing;
use crate::methods::Work;
use crate::seam::{Feed, Job, JobId, Statistic, signature};
use crate::tasks::progress::Cancel;

pub struct Passes<'a> {
    pieces: Vec<Work>,
    signature: u32,
    timing: &'a Mutex<Timing>,
    sensors: Sensors,
    cancel: &'a Cancel,
    handed_out: AtomicU64,
    /// The subtotals so far of each pass that is under way.
    open: Mutex<HashMap<u64, Vec<Option<u128>>>>,
    is_complete: AtomicBool,
    /// That of the first wrong pass.
    pub wrong_signature: OnceLock<u32>,
}

impl<'a> Passes<'a> {
    pub fn new(
        pieces: Vec<Work>,
        signature: u32,
        timing: &'a Mutex<Timing>,
        sensors: Sensors,
        cancel: &'a Cancel,
    ) -> Self {
        let (handed_out, open, is_complete, wrong_signature) = Default::default();
        Self { pieces, signature, timing, sensors, cancel, handed_out, open, is_complete, wrong_signature }
    }

    /// The subtotals of a job's pass, if it was the last that the pass lacked.
    fn enter(&self, JobId(number): JobId, subtotal: u128) -> Option<Vec<u128>> {
        let (pieces, mut open) = (self.pieces.len(), self.open.lock().unwrap());
        let (pass, index) = (number / pieces as u64, (number % pieces as u64) as usize);
        let subtotals = open.entry(pass).or_insert_with(|| vec![None; pieces]);
        subtotals[index] = Some(subtotal);
        subtotals.iter().copied().collect::<Option<_>>().inspect(|_| _ = open.remove(&pass))
    }
}

impl Feed<Work> for Passes<'_> {
    fn next(&self) -> Option<Job<Work>> {
        let number = self.handed_out.fetch_add(1, Ordering::Relaxed);
        Some(Job { id: JobId(number), piece: self.pieces[(number % self.pieces.len() as u64) as usize].clone() })
    }

    fn advance(&self, job_id: JobId, done: f64) {
        self.timing.lock().unwrap().advance(job_id, done / self.pieces.len() as f64);
    }

    fn finish(&self, job_id: JobId, subtotal: u128) {
        let mut timing = self.timing.lock().unwrap();
        timing.end_job(job_id, 1.0 / self.pieces.len() as f64);
        let Some(subtotals) = self.enter(job_id, subtotal) else { return };
        if signature(&subtotals) != self.signature {
            self.wrong_signature.get_or_init(|| signature(&subtotals));
        }
        if !self.stopped() {
            timing.solutions_per_pass = subtotals.iter().sum();
            timing.end_pass(Instant::now(), self.sensors.latest());
            self.is_complete.store(timing.is_complete, Ordering::Relaxed);
        }
    }

    fn record(&self, statistic: Statistic) {
        if let Statistic::Retry = statistic {
            self.timing.lock().unwrap().retries += 1;
        }
    }

    fn stopped(&self) -> bool {
        self.is_complete.load(Ordering::Relaxed) || self.wrong_signature.get().is_some() || self.cancel.is_cancelled()
    }
}
