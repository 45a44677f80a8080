//! The carry-chain search on CPU threads, with the widest vectors that the processor has.

mod blocking;
mod level;
mod node;
mod rows;
mod sweeper;

use std::ops::ControlFlow;

use super::item::{MAX_KERNEL_ROWS, Subdivider};
use super::layout::Layout;
use super::{CarryChain, Piece};
use crate::board::Blocked;
use crate::seam::{Engine, Feed, Job, Needs, Running, Settings, Statistic, Tuning, tuning, workers};
use crate::simd::{InstructionSet, Lane, Simd, vectorized, with_simd};
use blocking::{Blocking, NoneBlocked};
use sweeper::Sweeper;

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

    fn run_with<S: Simd>(&self, simd: S, feed: &dyn Feed<Piece>) {
        match self.method.layout {
            Layout::OneWord { margin } => self.run_in_lanes::<S, u16>(simd, NoneBlocked, margin, feed),
            Layout::TwoWords if self.method.blocked == Blocked::NONE => {
                self.run_in_lanes::<S, u32>(simd, NoneBlocked, 0, feed)
            }
            Layout::TwoWords => self.run_in_lanes::<S, u32>(simd, &self.method.blocked, 0, feed),
        }
    }

    fn run_in_lanes<S: Simd, L: Lane>(&self, simd: S, blocking: impl Blocking<L>, margin: u32, feed: &dyn Feed<Piece>) {
        workers::solve_each(self.threads, feed, || {
            let mut sweeper = Sweeper::new(simd, blocking, self.method.size, margin);
            move |job: &Job<Piece>| vectorized!(simd, self.solve(&mut sweeper, job, feed))
        });
    }

    #[inline(always)]
    fn solve<S: Simd, L: Lane>(
        &self,
        sweeper: &mut Sweeper<S, L, impl Blocking<L>>,
        job: &Job<Piece>,
        feed: &dyn Feed<Piece>,
    ) -> Option<u128> {
        let items = self.method.items(&job.piece);
        feed.record(Statistic::Items(job.id, items.len() as u64));
        let mut subdivider = Subdivider::new(self.method.size, self.method.blocked, MAX_KERNEL_ROWS);
        let (mut subtotal, mut parts) = (0, 0u32);
        // Nodes do not carry their weight, so each weight is searched on its own.
        for weight in [8, 4, 2, 1] {
            for &item in items.iter().filter(|item| item.weight == weight) {
                let flow = subdivider.split(
                    item,
                    1.0 / items.len() as f64,
                    #[inline(always)]
                    |part, done| {
                        sweeper.add(&part.position);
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
            subtotal += u128::from(weight) * sweeper.finish();
        }
        feed.record(Statistic::Steps(subdivider.steps + std::mem::take(&mut sweeper.steps)));
        Some(subtotal)
    }
}

impl Engine<Piece> for CpuEngine<'_> {
    fn run<'a>(&'a mut self, feed: &'a dyn Feed<Piece>) -> Running<'a> {
        Box::pin(async move {
            with_simd!(self.instruction_set, |simd| self.run_with(simd, feed));
            Ok(())
        })
    }

    fn needs(&mut self, _piece: &Piece) -> Needs {
        Needs { one_thread_of: Some(self.threads), ..Needs::default() }
    }

    fn tuning(&self) -> Tuning {
        tuning(&[("threads", &self.threads), ("simd", &self.instruction_set)])
    }
}
