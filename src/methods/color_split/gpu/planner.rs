//! Gathers the row sets of a feed's jobs into large slices, and hands those out a batch's worth at a time.

use std::iter::Peekable;
use std::sync::Arc;

use super::slice::{Class, Member, Slice, feasible_row_sets, job_measure};
use crate::methods::bulk::gpu::report::MOST_JOBS;
use crate::methods::color_split::Piece;
use crate::seam::{Feed, Job};

/// A slice takes no further job once it fills this many batches. Larger ones share their lists better,
/// but finish their jobs later, so that an interrupted run loses more.
const BATCHES_GATHERED: usize = 16;

type Members = Peekable<Box<dyn Iterator<Item = Member> + Send>>;

pub struct Planner<'f> {
    feed: &'f dyn Feed<Piece>,
    /// The class of the last job taken, and those of its row sets that are in no slice yet.
    latest: Option<(Arc<Class>, Members)>,
    /// What is left of the slice that was gathered last.
    gathered: Option<Slice>,
}

impl<'f> Planner<'f> {
    pub fn new(feed: &'f dyn Feed<Piece>) -> Self {
        Self { feed, latest: None, gathered: None }
    }

    /// Work for about so many table rows. `None` once the feed is dry.
    pub fn next_slice(&mut self, batch_rows: usize) -> Option<Slice> {
        let mut gathered = self.gathered.take().or_else(|| self.gather(batch_rows))?;
        let slice = gathered.take_front(batch_rows);
        self.gathered = (!gathered.odd_sets.is_empty()).then_some(gathered);
        Some(slice)
    }

    /// Consecutive units are neighbors in (even rows, odd rows), so they have many quarters in common.
    fn gather(&mut self, batch_rows: usize) -> Option<Slice> {
        let class = Arc::clone(&self.open_job()?.0);
        let (mut members, mut rows) = (Vec::new(), 0);
        while members.len() < MOST_JOBS && rows < BATCHES_GATHERED * batch_rows {
            let Some((_, job)) = self.open_job().filter(|(next, _)| Arc::ptr_eq(next, &class)) else { break };
            for member in job.take(MOST_JOBS - members.len()) {
                rows += member.reach.len;
                members.push(member);
            }
        }
        Some(Slice::whole(class, members))
    }

    /// The latest job if it has row sets left, or else the next one that has any.
    fn open_job(&mut self) -> Option<&mut (Arc<Class>, Members)> {
        while self.latest.as_mut().is_none_or(|(_, members)| members.peek().is_none()) {
            let Job { id: job_id, piece } = self.feed.next()?;
            let same_class = self.latest.take().map(|(class, _)| class).filter(|class| class.holds(&piece));
            let class = same_class.unwrap_or_else(|| Arc::new(Class::of(&piece)));
            let measure = job_measure(&class, feasible_row_sets(&piece).count());
            if measure == 0 {
                self.feed.finish(job_id, 0);
            }
            let shared = Arc::clone(&class);
            let row_sets = feasible_row_sets(&piece).take_while(move |_| measure > 0);
            let members: Box<dyn Iterator<Item = Member> + Send> =
                Box::new(row_sets.map(move |row_set| Member::new(&shared, row_set, job_id, measure)));
            self.latest = Some((class, members.peekable()));
        }
        self.latest.as_mut()
    }
}
