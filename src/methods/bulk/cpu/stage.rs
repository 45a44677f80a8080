//! How a method describes its work to the engine, and what a task gets from the engine.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Stopped;
use super::cache::Slot;
use super::family::Family;
use super::join::{Extent, Joiner};
use super::key::FamilyKey;
use super::table::Table;
use crate::simd::InstructionSet;

/// A method's part of the engine.
pub trait Planner: Send + 'static {
    type Piece;
    type Task: Send;
    /// What a thread reuses from one task to the next.
    type Tables: Default + Send;

    /// No other thread can take a chore meanwhile, so it has to be quick.
    fn plan(&mut self, piece: &Self::Piece) -> Agenda<Self::Task>;

    fn solve(task: &Self::Task, tables: &mut Self::Tables, context: Context) -> Result<u128, Stopped>;
}

/// The work of one piece.
pub struct Agenda<T> {
    /// They are made only when their turn comes, since a piece can have millions of tasks.
    pub stages: Box<dyn Iterator<Item = Stage<T>> + Send>,
    /// What all its tasks will report to [`Context::advance`].
    pub steps: usize,
    /// How many bytes of idle families later pieces could still use.
    pub worth_keeping: usize,
}

/// Some families that fit in memory together, and tasks that need no others.
pub struct Stage<T> {
    families: IndexSet<FamilyKey, FxBuildHasher>,
    pub tasks: Vec<T>,
}

/// Names a family within its stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FamilyId(usize);

impl<T> Default for Stage<T> {
    fn default() -> Self {
        Self { families: IndexSet::default(), tasks: Vec::new() }
    }
}

impl<T> Stage<T> {
    pub fn need(&mut self, key: FamilyKey) -> FamilyId {
        FamilyId(self.families.insert_full(key).0)
    }

    /// What its families are expected to take at most.
    pub fn bytes(&self) -> usize {
        self.families.iter().map(FamilyKey::bytes).sum()
    }

    pub(super) fn into_parts(self) -> (Vec<FamilyKey>, Vec<T>) {
        (self.families.into_iter().collect(), self.tasks)
    }
}

pub struct Context<'a> {
    pub instruction_set: InstructionSet,
    pub stopped: &'a dyn Fn() -> bool,
    /// Reports one of [`Agenda::steps`] as done.
    pub advance: &'a dyn Fn(),
    pub(super) slots: &'a [Arc<Slot>],
    pub(super) joiner: &'a mut Joiner,
}

impl Context<'_> {
    /// Joins a sliced and a streamed family, as [`Joiner::fill`] describes.
    pub fn fill(
        &mut self,
        table: &mut Table,
        families: [FamilyId; 2],
        slides: [i32; 2],
        steps: &[Extent],
    ) -> Result<(), Stopped> {
        match families.map(|FamilyId(index)| self.slots[index].family.get()) {
            [Some(Family::Sliced(sliced)), Some(Family::Streamed(streamed))] => {
                self.joiner.fill(table, (sliced, streamed), slides, steps, self.stopped)
            }
            _ => unreachable!("a task starts once its families are built, and names a sliced and a streamed one"),
        }
    }
}
