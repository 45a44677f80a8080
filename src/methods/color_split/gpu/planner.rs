//! Gathers a feed's jobs into tiles, and hands them out a batch's worth at a time.

use std::iter::Peekable;
use std::sync::Arc;

use super::batch::MOST_JOBS;
use super::tile::{Class, Member, Slice, feasible_row_sets, job_measure};
use crate::methods::color_split::Piece;
use crate::seam::{Feed, Job};

/// A tile takes no further job once it fills this many batches. Larger tiles share their lists better,
/// but finish their jobs later, so that an interrupted run loses more.
const TILE_BATCHES: usize = 16;

type Members = Peekable<Box<dyn Iterator<Item = Member> + Send>>;

pub struct Planner<'f> {
    feed: &'f dyn Feed<Piece>,
    batch_rows: usize,
    /// The class of the last job taken, and those of its row sets that are in no tile yet.
    latest: Option<(Arc<Class>, Members)>,
    /// What is left of the current tile.
    tile: Option<Slice>,
}

impl<'f> Planner<'f> {
    pub fn new(feed: &'f dyn Feed<Piece>, batch_rows: usize) -> Self {
        Self { feed, batch_rows, latest: None, tile: None }
    }

    /// `None` once the feed is dry.
    pub fn next_slice(&mut self) -> Option<Slice> {
        let mut tile = self.tile.take().or_else(|| self.next_tile())?;
        let slice = tile.take_front(self.batch_rows);
        self.tile = (!tile.lists.is_empty()).then_some(tile);
        Some(slice)
    }

    /// Consecutive units are neighbors in (even rows, odd rows), so they make a compact tile.
    fn next_tile(&mut self) -> Option<Slice> {
        let class = Arc::clone(&self.open_job()?.0);
        let (mut members, mut rows) = (Vec::new(), 0);
        while members.len() < MOST_JOBS && rows < TILE_BATCHES * self.batch_rows {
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
