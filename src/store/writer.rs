//! The one process that may change a checkpoint.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::format::{Header, RECORD_BYTES};
use super::{Checkpoint, Journal, Note, Worker, file};
use crate::error::{Error, Result};
use crate::plan::{Entry, Plan};

/// Records reach the operating system at once, which is enough to outlive `kill -9`. This bounds
/// what a power cut can lose.
const SYNC_INTERVAL: Duration = Duration::from_secs(10);

/// Keeps a file equal to a journal, even if someone deletes or replaces the file meanwhile.
pub struct Writer {
    /// Add to its journal, and then call [`Writer::save`].
    pub checkpoint: Checkpoint,
    /// For its owner to pass on.
    pub notes: Vec<Note>,
    file: File,
    /// The file's length as we left it.
    length: u64,
    /// How many records the file has whole. A failed write is tried again from there.
    written: usize,
    /// The places of records that have changed since they were written.
    changed: Vec<usize>,
    synced: Instant,
}

impl Writer {
    pub fn resume_or_create(path: &Path, plan: &Plan, unit_count: u32) -> Result<Self> {
        if !path.exists() {
            match file::create(path, &Header::encode(plan, unit_count).1) {
                // Another process was faster. The lock decides which of us goes on.
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                outcome => outcome.map_err(Error::at(path))?,
            }
        }
        Self::open(path, plan, unit_count)
    }

    /// Locks and reads an existing file. Nothing is written until there is something to save.
    pub fn open(path: &Path, plan: &Plan, unit_count: u32) -> Result<Self> {
        let (mut file, unlocked) = file::open_locked(path)?;
        let checkpoint = Checkpoint::read_from(&mut file, path)?;
        if checkpoint.plan() != plan {
            let (path, held) = (path.display(), checkpoint.plan());
            return Err(Error::Input(format!(
                "{path}: it holds {held}, not {plan}; repeat its options or name another file"
            )));
        }
        checkpoint.check_units(unit_count)?;
        Ok(Self {
            notes: Vec::from_iter(unlocked.map(|cause| Note::Unlocked(path.to_owned(), cause))),
            length: file.stream_position().map_err(Error::at(path))?,
            written: checkpoint.journal.records().len(),
            changed: Vec::new(),
            synced: Instant::now(),
            checkpoint,
            file,
        })
    }

    /// Opens the file that was read as `checkpoint`, with all that has been added to it since.
    pub fn reopen(checkpoint: &Checkpoint) -> Result<Self> {
        Self::open(checkpoint.path(), checkpoint.plan(), checkpoint.header.unit_count)
    }

    pub fn journal(&mut self) -> &mut Journal {
        &mut self.checkpoint.journal
    }

    /// Withdraws the chosen results with the next save, and returns how many they are.
    pub fn withdraw(&mut self, is_suspect: impl Fn(&Entry, Option<&Worker>) -> bool) -> usize {
        let places = self.journal().withdraw(is_suspect);
        self.changed.extend(&places);
        places.len()
    }

    /// Saves a withdrawal of `count` results, and says how that went. It is called on the way to
    /// reporting a miscount, which a failure here must not hide.
    pub fn save_withdrawal(&mut self, count: usize) -> Note {
        self.save(true).map_or_else(Note::NotWithdrawn, |()| Note::Withdrawn(self.checkpoint.path().to_owned(), count))
    }

    /// Saves for the last time, and passes on the notes.
    pub fn close(mut self, on_note: impl FnMut(Note)) -> Result<()> {
        let saved = self.save(true);
        self.notes.into_iter().for_each(on_note);
        saved
    }

    /// Writes what is new. `syncs` also waits until it is on the disk.
    pub fn save(&mut self, syncs: bool) -> Result<()> {
        let is_ours = self.file.metadata().is_ok_and(|metadata| metadata.len() == self.length);
        if !(is_ours && file::is_at(&self.file, self.checkpoint.path())) {
            self.recover()?;
        }
        let written = self.write(syncs || self.synced.elapsed() >= SYNC_INTERVAL);
        self.length = self.file.metadata().map_or(self.length, |metadata| metadata.len());
        written.map_err(Error::at(self.checkpoint.path()))
    }

    fn write(&mut self, syncs: bool) -> io::Result<()> {
        let Checkpoint { header, journal, .. } = &self.checkpoint;
        let records = journal.records();
        // Withdrawals go first: they need no room, so they also reach a full disk.
        let stretches = self.changed.iter().filter(|&&place| place < self.written).map(|&place| place..place + 1);
        for stretch in stretches.chain(std::iter::once(self.written..records.len())) {
            self.file.seek(SeekFrom::Start(header.byte_count + (stretch.start * RECORD_BYTES) as u64))?;
            self.file.write_all(&header.encode_records(&records[stretch]))?;
        }
        (self.written, self.changed) = (records.len(), Vec::new());
        if syncs {
            self.synced = Instant::now();
            self.file.sync_data()?;
        }
        Ok(())
    }

    /// The file was deleted, replaced or written over. All that we know goes into whatever has its name
    /// now, if that is nothing or a checkpoint of our plan, and else into a new file beside it.
    fn recover(&mut self) -> Result<()> {
        // If it was written over in place, our own lock would be in the way.
        let _ = self.file.unlock();
        let path = self.checkpoint.path().to_owned();
        let (successor, note) = match self.successor_at(&path) {
            Ok(successor) => (successor, Note::Rewritten(path)),
            Err(_) => {
                let beside = unused_name_beside(&path);
                (self.successor_at(&beside)?, Note::Moved(path, beside))
            }
        };
        let earlier = std::mem::replace(self, successor);
        self.notes.splice(..0, earlier.notes.into_iter().chain([note]));
        Ok(())
    }

    fn successor_at(&self, path: &Path) -> Result<Self> {
        let Checkpoint { header, journal, .. } = &self.checkpoint;
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(Error::at(path))?;
        let mut successor = Self::resume_or_create(path, &header.plan, header.unit_count)?;
        successor.changed = successor.journal().absorb(&[journal]);
        successor.journal().set_elapsed(journal.elapsed());
        successor.checkpoint.ledger()?;
        Ok(successor)
    }
}

fn unused_name_beside(path: &Path) -> PathBuf {
    let named = |number: u32| {
        let mut name = path.as_os_str().to_owned();
        name.push(format!(".rescued-{number}"));
        PathBuf::from(name)
    };
    (1..).map(named).find(|name| !name.exists()).expect("some number is unused")
}
