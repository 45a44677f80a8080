//! Any method's reference solver as a device.

use crate::error::Result;
use crate::seam::settings::Settings;
use crate::seam::{Engine, Feed, Method, Tuning};

pub struct ReferenceEngine<'m, M> {
    method: &'m M,
    threads: usize,
}

impl<'m, M> ReferenceEngine<'m, M> {
    pub fn new(method: &'m M, settings: &Settings) -> Self {
        Self { method, threads: settings.threads.get() }
    }
}

impl<M: Method> Engine<M::Piece> for ReferenceEngine<'_, M> {
    fn run(&mut self, feed: &dyn Feed<M::Piece>) -> Result<()> {
        crate::seam::workers::solve_each(self.threads, feed, || {
            |job| self.method.reference(&job.piece, &|| feed.stopped())
        })
    }

    fn tuning(&self) -> Tuning {
        Tuning::from([("threads".to_owned(), self.threads.to_string())])
    }
}
