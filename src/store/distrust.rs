//! Distrusting a worker by hand, and taking that back.

use std::collections::BTreeSet;

use super::checkpoint::Checkpoint;
use super::fact::{Doubt, Fact};
use super::journal::Journal;
use super::note::Note;
use super::standing::{Cause, Finding};
use super::writer::Writer;
use crate::error::Result;
use crate::plan::Worker;

impl Checkpoint {
    /// Records in the file that the chosen workers are wrong, and returns how many results that withdraws. Results
    /// whose worker's description is damaged may be theirs, and go too. It fails if a run is writing to the file.
    pub fn distrust(&self, is_chosen: impl Fn(&Worker) -> bool, on_note: impl FnMut(Note)) -> Result<usize> {
        self.add_doubts(on_note, |journal| {
            let (facts, date) = (journal.facts(), journal.facts().next_date());
            let chosen = facts.authors.values().map(|author| &author.worker).filter(|worker| is_chosen(worker));
            let mut workers: BTreeSet<_> = chosen.map(Some).collect();
            if workers.is_empty() && facts.results.iter().any(|result| !facts.authors.contains_key(&result.author)) {
                workers.insert(None);
            }
            workers.into_iter().map(|worker| Doubt::Distrust { worker: worker.cloned(), date }).collect()
        })
    }

    /// Takes back every [`Checkpoint::distrust`] of the chosen workers, and returns how many results count again.
    /// A failed probe and a lost dispute stand.
    pub fn undo_distrust(&self, is_chosen: impl Fn(&Worker) -> bool, on_note: impl FnMut(Note)) -> Result<usize> {
        self.add_doubts(on_note, |journal| {
            let date = journal.facts().next_date();
            let undo = |Finding { worker, cause, .. }: &Finding| {
                let worker = worker.clone().filter(|worker| *cause == Cause::Distrusted && is_chosen(worker))?;
                Some(Doubt::Undo { worker, date })
            };
            journal.trust().findings.iter().filter_map(undo).collect()
        })
    }

    /// Returns by how much that changes the number of results that count.
    fn add_doubts(&self, on_note: impl FnMut(Note), doubts: impl FnOnce(&Journal) -> Vec<Doubt>) -> Result<usize> {
        let (writer, mut journal) = Writer::open(self.path(), &self.header)?;
        let before = journal.standing().results.len();
        journal.extend(doubts(&journal).into_iter().map(Fact::Doubt));
        writer.close(&mut journal, on_note).map(|()| journal.standing().results.len().abs_diff(before))
    }
}
