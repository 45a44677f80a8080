//! The threads.

use std::sync::Mutex;

use super::Stopped;
use super::budget::Budget;
use super::cache::Cache;
use super::chores::{Chore, Chores};
use super::family::Family;
use super::join::Joiner;
use super::stage::{Context, Planner};
use crate::seam::{Engine, Feed, Needs, Running, Settings, Tuning, tuning, workers};
use crate::simd::InstructionSet;

pub struct CpuEngine<P: Planner> {
    planner: P,
    cache: Cache,
    /// For each thread.
    tools: Vec<Tools<P>>,
    budget: Budget,
    tuning: Tuning,
}

impl<P: Planner> CpuEngine<P> {
    pub fn new(planner: P, budget: Budget, &Settings { instruction_set, memory, .. }: &Settings) -> Self {
        let tools =
            (0..budget.threads).map(|_| Tools { instruction_set, joiner: None, tables: Default::default() }).collect();
        let tuning = tuning(&[("threads", &budget.threads), ("simd", &instruction_set), ("memory", &memory)]);
        Self { planner, cache: Cache::new(budget.family_bytes), tools, budget, tuning }
    }
}

impl<P: Planner> Engine<P::Piece> for CpuEngine<P> {
    fn run<'a>(&'a mut self, feed: &'a dyn Feed<P::Piece>) -> Running<'a> {
        Box::pin(async move {
            let chores = Chores::new(feed, &mut self.planner, &mut self.cache, self.budget.threads);
            let unused_tools = Mutex::new(self.tools.iter_mut());
            workers::on_threads(self.budget.threads, &|| {
                let tools = unused_tools.lock().unwrap().next().expect("there are tools for each thread");
                let _ = tools.work(&chores, feed);
            });
            drop(chores);
            self.cache.drop_empty_slots();
            Ok(())
        })
    }

    fn tuning(&self) -> Tuning {
        self.tuning.clone()
    }

    fn needs(&mut self, piece: &P::Piece) -> Needs {
        let families = self.planner.plan(piece).stages.map(|stage| stage.bytes()).max().unwrap_or(0);
        Needs { memory: Some(self.budget.with_families_of(families)), ..Needs::default() }
    }
}

/// What one thread keeps from run to run.
struct Tools<P: Planner> {
    instruction_set: InstructionSet,
    /// Made for the first task, which a thread may never get.
    joiner: Option<Joiner>,
    tables: P::Tables,
}

impl<P: Planner> Tools<P> {
    fn work(&mut self, chores: &Chores<P>, feed: &dyn Feed<P::Piece>) -> Result<(), Stopped> {
        // Also on a panic, which would otherwise leave the other threads waiting for good.
        let _closing = scopeguard::guard((), |()| chores.close());
        let (instruction_set, stopped) = (self.instruction_set, &|| feed.stopped());
        let mut next = chores.first_chore();
        while let Some(chore) = next {
            let built = match chore {
                Chore::Build(slot) => {
                    Some(Family::build(instruction_set, &slot.key, stopped).map(|family| (slot, family))?)
                }
                Chore::Solve(task, stage) => {
                    let joiner = self.joiner.get_or_insert_with(|| Joiner::new(instruction_set));
                    let context = Context {
                        instruction_set,
                        stopped,
                        advance: &|| stage.job.advance(feed),
                        slots: &stage.slots,
                        joiner,
                    };
                    stage.job.finish_task(P::solve(&task, &mut self.tables, context)?, feed);
                    None
                }
            };
            next = chores.next_chore(built);
        }
        Ok(())
    }
}
