//! Adds up each job's shares, and finishes it only when they cover it exactly.

use std::collections::HashMap;

use super::batch::Share;
use crate::methods::color_split::Piece;
use crate::seam::{Feed, JobId};

#[derive(Default)]
pub struct Ledger {
    open: HashMap<JobId, Account>,
}

#[derive(Default)]
struct Account {
    measure: u128,
    subtotal: u128,
}

impl Ledger {
    /// Books a share whose searches provably ended.
    pub fn credit(&mut self, share: Share, subtotal: u128, feed: &dyn Feed<Piece>) {
        let account = self.open.entry(share.job_id).or_default();
        account.measure += share.measure;
        account.subtotal += subtotal;
        assert!(account.measure <= share.job_measure, "a part of a job was searched twice");
        if account.measure == share.job_measure {
            feed.finish(share.job_id, account.subtotal);
            self.open.remove(&share.job_id);
        }
    }

    /// Tells the feed how far the jobs of some shares are, given how much of each share is done.
    pub fn show_progress(&self, running: impl Iterator<Item = (Share, f64)>, feed: &dyn Feed<Piece>) {
        let mut jobs = HashMap::new();
        for (share, done) in running {
            let fraction = |measure: u128| measure as f64 / share.job_measure as f64;
            let booked = self.open.get(&share.job_id).map_or(0, |account| account.measure);
            *jobs.entry(share.job_id).or_insert(fraction(booked)) += done * fraction(share.measure);
        }
        jobs.into_iter().for_each(|(job_id, done)| feed.advance(job_id, done.min(1.0)));
    }

    pub fn is_settled(&self) -> bool {
        self.open.is_empty()
    }
}
