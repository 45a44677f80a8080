//! Any method's reference solver as a device.

use crate::seam::settings::Settings;
use crate::seam::{Engine, Feed, Method, Needs, Running, Tuning};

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
    fn run<'a>(&'a mut self, feed: &'a dyn Feed<M::Piece>) -> Running<'a> {
        Box::pin(async move {
            crate::seam::workers::solve_each(self.threads, feed, || {
                |job| self.method.reference(&job.piece, &|| feed.stopped())
            });
            Ok(())
        })
    }

    fn needs(&mut self, _piece: &M::Piece) -> Needs {
        Needs { one_thread_of: Some(self.threads), ..Needs::default() }
    }

    fn tuning(&self) -> Tuning {
        Tuning::from([("threads".to_owned(), self.threads.to_string())])
    }
}
