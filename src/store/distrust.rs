//! Withdraws all results of a worker by hand.

use super::{Checkpoint, Note, Worker, Writer};
use crate::error::Result;

impl Checkpoint {
    /// Every worker that the file names, also those whose results are all withdrawn. Some may come twice.
    pub fn workers(&self) -> impl Iterator<Item = &Worker> {
        self.journal.authors().map(|author| &author.worker)
    }

    /// Withdraws, in the file, every result of the chosen workers, and returns how many those are. Results
    /// whose worker's description is damaged may be theirs, and go too. It fails if a run is writing to the file.
    pub fn distrust(&self, is_chosen: impl Fn(&Worker) -> bool, on_note: impl FnMut(Note)) -> Result<usize> {
        let mut writer = Writer::reopen(self)?;
        let count = writer.withdraw(|_, worker| worker.is_none_or(&is_chosen));
        writer.close(on_note).map(|()| count)
    }
}
