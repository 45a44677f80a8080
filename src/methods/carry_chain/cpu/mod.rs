//! The carry-chain search on CPU threads, with the widest vectors that the processor has.

mod level;
mod rows;
mod search;

use std::ops::ControlFlow;

use super::item::{MAX_KERNEL_ROWS, Subdivider};
use super::{CarryChain, Piece};
use crate::error::Result;
use crate::seam::settings::Settings;
use crate::seam::workers;
use crate::seam::{Engine, Feed, Job, Running, Tuning};
use crate::simd::InstructionSet;
use crate::simd::words::{Isa, Portable};
use search::Search;

/// Parts added between looks at the feed: tens of milliseconds at most.
const PARTS_PER_REPORT: u32 = 256;

pub struct CpuEngine<'m> {
    method: &'m CarryChain,
    threads: usize,
    instruction_set: InstructionSet,
}

impl<'m> CpuEngine<'m> {
    pub fn new(method: &'m CarryChain, settings: &Settings) -> Self {
        Self { method, threads: settings.threads.get(), instruction_set: settings.instruction_set }
    }

    fn run_with<I: Isa + Sync>(&self, isa: I, feed: &dyn Feed<Piece>) -> Result<()> {
        workers::solve_each(self.threads, feed, || {
            let mut search = Search::new(isa, self.method.size, self.method.layout);
            move |job: &Job<Piece>| {
                isa.enable(
                    #[inline(always)]
                    || self.solve(&mut search, job, feed),
                )
            }
        })
    }

    #[inline(always)]
    fn solve<I: Isa>(&self, search: &mut Search<I>, job: &Job<Piece>, feed: &dyn Feed<Piece>) -> Option<u128> {
        let items = self.method.items(&job.piece);
        feed.add_items(job.id, items.len() as u64);
        let mut subdivider = Subdivider::new(self.method.size, MAX_KERNEL_ROWS);
        let (mut subtotal, mut parts) = (0, 0u32);
        // Nodes do not carry their weight, so each weight is searched on its own.
        for weight in [8, 4, 2, 1] {
            for &item in items.iter().filter(|item| item.weight == weight) {
                let flow = subdivider.split(
                    item,
                    1.0 / items.len() as f64,
                    #[inline(always)]
                    |part, done| {
                        search.add(&part.position);
                        parts = parts.wrapping_add(1);
                        if parts.is_multiple_of(PARTS_PER_REPORT) {
                            if feed.stopped() {
                                return ControlFlow::Break(());
                            }
                            feed.advance(job.id, done);
                        }
                        ControlFlow::Continue(())
                    },
                );
                flow.continue_value()?;
            }
            subtotal += u128::from(weight) * search.finish();
        }
        feed.add_steps(subdivider.steps + std::mem::take(&mut search.steps));
        Some(subtotal)
    }
}

impl Engine<Piece> for CpuEngine<'_> {
    fn run<'a>(&'a mut self, feed: &'a dyn Feed<Piece>) -> Running<'a> {
        Box::pin(async move {
            #[cfg(target_arch = "x86_64")]
            {
                use crate::simd::words_x86::{Avx2, Avx512};
                if let (InstructionSet::Avx512, Some(isa)) = (self.instruction_set, Avx512::<true>::detect()) {
                    return self.run_with(isa, feed);
                }
                if let (InstructionSet::Avx512Bw, Some(isa)) = (self.instruction_set, Avx512::<false>::detect()) {
                    return self.run_with(isa, feed);
                }
                if let (InstructionSet::Avx2, Some(isa)) = (self.instruction_set, Avx2::detect()) {
                    return self.run_with(isa, feed);
                }
            }
            self.run_with(Portable, feed)
        })
    }

    fn tuning(&self) -> Tuning {
        [("threads", self.threads.to_string()), ("simd", self.instruction_set.to_string())]
            .map(|(flag, value)| (flag.to_owned(), value))
            .into()
    }
}
