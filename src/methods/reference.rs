//! Any method's reference solver as a device.

use super::list::AnyMethod;
use super::work::Work;
use crate::seam::{Engine, Feed, Needs, Running, Tuning, tuning, workers};

pub struct ReferenceEngine<'m> {
    pub method: &'m AnyMethod,
    pub threads: usize,
}

impl Engine<Work> for ReferenceEngine<'_> {
    fn run<'a>(&'a mut self, feed: &'a dyn Feed<Work>) -> Running<'a> {
        Box::pin(async move {
            workers::solve_each(self.threads, feed, || |job| self.method.reference(&job.piece, &|| feed.stopped()));
            Ok(())
        })
    }

    fn needs(&mut self, _: &Work) -> Needs {
        Needs { one_thread_of: Some(self.threads), ..Needs::default() }
    }

    fn tuning(&self) -> Tuning {
        tuning(&[("threads", &self.threads)])
    }
}
