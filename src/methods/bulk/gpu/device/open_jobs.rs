//! Adds up each job's parts, and finishes it only when they cover it exactly.

use std::collections::HashMap;

use crate::methods::bulk::gpu::host::JobPart;
use crate::seam::{Feed, JobId};

pub struct OpenJobs<'f, P> {
    feed: &'f dyn Feed<P>,
    accounts: HashMap<JobId, Account>,
}

#[derive(Default)]
struct Account {
    measure: u128,
    subtotal: u128,
}

impl<'f, P> OpenJobs<'f, P> {
    pub fn new(feed: &'f dyn Feed<P>) -> Self {
        Self { feed, accounts: HashMap::new() }
    }

    /// Books a part whose searches provably ended.
    pub fn credit(&mut self, part: JobPart, subtotal: u128) {
        let account = self.accounts.entry(part.job_id).or_default();
        account.measure += part.measure;
        account.subtotal += subtotal;
        assert!(account.measure <= part.job_measure, "a part of a job was searched twice");
        if account.measure == part.job_measure {
            self.feed.finish(part.job_id, account.subtotal);
            self.accounts.remove(&part.job_id);
        }
    }

    /// Tells the feed how far the jobs of some batches are, given the parts of each and the fraction of it done.
    pub fn show_progress<'p>(&self, running: impl Iterator<Item = (&'p [JobPart], f64)>) {
        let mut jobs = HashMap::new();
        for (part, done) in running.flat_map(|(parts, done)| parts.iter().map(move |part| (part, done))) {
            let fraction = |measure: u128| measure as f64 / part.job_measure as f64;
            let booked = self.accounts.get(&part.job_id).map_or(0, |account| account.measure);
            *jobs.entry(part.job_id).or_insert(fraction(booked)) += done * fraction(part.measure);
        }
        jobs.into_iter().for_each(|(job_id, done)| self.feed.advance(job_id, done.min(1.0)));
    }

    pub fn is_empty(&self) -> bool {
        self.accounts.is_empty()
    }
}
