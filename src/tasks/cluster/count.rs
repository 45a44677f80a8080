//! A cluster's count, from opening its checkpoint to adding it up.

use fastrand::Rng;

use super::driver::Driver;
use super::messages::{Assignment, Cluster, NodeSettings, encode, version};
use crate::error::Result;
use crate::plan::{Plan, Summary, Units};
use crate::store::fact::UnitResult;
use crate::tasks::books::Books;
use crate::tasks::count::Counter;
use crate::tasks::progress::{Event, Meter};
use crate::tasks::queue::Queue;
use crate::tasks::repeats;
use crate::tasks::run::{Role, Run};
use crate::tasks::scheduler::{Scheduler, Staffing};
use crate::tasks::settle::{PATIENCE, settle};
use crate::tasks::target::{Device, Target};

impl Counter {
    /// [`Counter::run`] on the nodes of a cluster, in place of the chosen devices. The checkpoint is kept here.
    ///
    /// One unit in forty is computed twice, on two nodes, and a third node rules if they differ. A node that is
    /// wrong, now or in the checkpoint, gets no work. A dispute that no node can settle is settled here, at the end.
    pub fn run_on_cluster(
        &self,
        cluster: &mut dyn Cluster,
        nodes: &NodeSettings,
        mut observe: impl FnMut(Event),
    ) -> Result<Summary> {
        let plan = &self.plan()?;
        let units = &*Units::of_board(plan);
        let (mut writer, journal) = self.resume(plan, units, &mut observe)?;
        let books = &mut Books { journal, shelf: &mut writer, observe: &mut observe };
        let standing = books.journal.standing();
        let todo = standing.missing(units.wanted(plan));
        if !todo.is_empty() || !standing.disputes.is_empty() {
            self.note_suspects(books, &standing);
            let meter = Meter::new(units, units.wanted(plan), &todo, books.journal.facts().elapsed());
            // A published total would show that some node is wrong, but not which.
            let to_repeat = repeats::draw(units, &todo, &mut Rng::new());
            let (queue, role) = (Queue::new(units, todo, to_repeat, usize::MAX), &mut Gathering);
            let run = Run::begin(books, role, units, &[])?;
            let driver = Driver::new(cluster, encode(&assignment(plan, nodes)), (plan, units), run, queue, meter);
            let worked = driver.drive(&self.cancel, &|books| self.settle_here(plan, units, books));
            books.save_after(worked)?;
        }
        books.add_up(&books.journal.standing(), plan, units)?.checked()
    }

    fn settle_here(&self, plan: &Plan, units: &Units, books: &mut Books) -> Result<()> {
        let (targets, Self { settings, cancel, .. }) = (&Target::find(&[Device::All], None)?, self);
        let scheduler = Scheduler { plan, units, targets, settings, cancel, staffing: Staffing::ThreadForEachDevice };
        pollster::block_on(settle(scheduler, targets, PATIENCE, books)).map(drop)
    }
}

fn assignment(plan: &Plan, &NodeSettings { ref devices, threads, memory }: &NodeSettings) -> Assignment {
    let (puzzle, devices) = (plan.puzzle().map(ToString::to_string), devices.iter().map(Device::to_string).collect());
    Assignment { version: version(), n: plan.n(), method: plan.method, puzzle, devices, threads, memory }
}

/// The role of a cluster's run, which no dispute stops.
struct Gathering;

impl Role for Gathering {
    fn enter(&mut self, books: &mut Books, result: UnitResult) -> Result<()> {
        books.journal.add_result(result);
        Ok(())
    }

    fn is_timed(&self) -> bool {
        true
    }
}
