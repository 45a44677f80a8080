//! A method that is chosen at run time. The tasks know no other, so each is compiled once, and not once for each method.

use fastrand::Rng;

use super::Engines;
use super::list::{AnyMethod, with_method};
use super::symmetric::{self, WithSymmetric};
use super::work::Work;
use crate::board::Size;
use crate::error::Result;
use crate::gpu::Adapter;
use crate::seam::{BoxedEngine, Method, Sample, Settings};

/// Each does what [`Method`] or [`Engines`] says.
impl AnyMethod {
    pub fn size(&self) -> Size {
        with_method!(self, method => method.size())
    }

    pub fn counts_steps(&self) -> bool {
        with_method!(self, method => method.counts_steps())
    }

    pub fn unit_count(&self) -> u32 {
        with_method!(self, method => method.unit_count())
    }

    pub fn unit(&self, unit: u32) -> Work {
        with_method!(self, method => Work::new(method.unit(unit)))
    }

    pub fn cost(&self, unit: u32) -> f64 {
        with_method!(self, method => method.cost(unit))
    }

    pub fn chunk(&self, unit: u32) -> Option<u32> {
        with_method!(self, method => method.chunk(unit))
    }

    pub fn probe(&self, unit: u32, rng: &mut Rng) -> Option<Work> {
        with_method!(self, method => method.probe(unit, rng).map(Work::new))
    }

    pub fn variants(&self, work: &Work) -> Vec<String> {
        with_method!(self, method => method.variants(piece(work)))
    }

    pub fn variants_like(&self, unit: u32) -> Vec<String> {
        with_method!(self, method => method.variants_like(unit))
    }

    pub fn variant_units(&self) -> Vec<u32> {
        with_method!(self, method => method.variant_units())
    }

    pub fn all_probes(&self) -> Option<Vec<Work>> {
        with_method!(self, method => method.all_probes().map(all_as_work))
    }

    pub fn narrow(&self, probe: &Work) -> Vec<Work> {
        with_method!(self, method => all_as_work(method.narrow(piece(probe))))
    }

    pub fn parse_piece(&self, text: &str) -> Result<Work> {
        with_method!(self, method => method.parse_piece(text).map(Work::new))
    }

    pub fn sample(&self, unit: u32, cuts: u32, rng: &mut Rng) -> Sample<Work> {
        with_method!(self, method => {
            let Sample { piece, share } = method.sample(unit, cuts, rng);
            Sample { piece: Work::new(piece), share }
        })
    }

    pub fn workload(&self) -> Vec<Work> {
        with_method!(self, method => all_as_work(method.workload()))
    }

    /// It also does symmetric searches, as the engines do.
    pub fn reference(&self, work: &Work, stopped: &dyn Fn() -> bool) -> Option<u128> {
        match work.get::<symmetric::Search>() {
            Some(search) => search.solve(self.size(), stopped),
            None => with_method!(self, method => method.reference(piece(work), stopped)),
        }
    }

    /// The CPU's, if there is no adapter.
    pub async fn engine(&self, adapter: Option<&Adapter>, settings: &Settings) -> Result<BoxedEngine<'_, Work>> {
        with_method!(self, method => {
            let engine = match adapter {
                Some(adapter) => method.gpu_engine(adapter, settings).await?,
                None => method.cpu_engine(settings)?,
            };
            Ok(Box::new(WithSymmetric { engine, size: self.size(), threads: settings.threads.get() }))
        })
    }
}

fn piece<P: 'static>(work: &Work) -> &P {
    work.get().expect("a method gets only the pieces that it made")
}

fn all_as_work(pieces: Vec<impl std::fmt::Display + Send + Sync + 'static>) -> Vec<Work> {
    pieces.into_iter().map(Work::new).collect()
}
