//! The one process that may change a checkpoint.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::format::{Header, RECORD_BYTES, Record};
use super::{Checkpoint, Note, Worker};
use crate::error::{Error, Result};
use crate::plan::{Entry, Plan, Units};

/// Records reach the operating system at once, which is enough to outlive `kill -9`. This bounds
/// what a power cut can lose.
const SYNC_INTERVAL: Duration = Duration::from_secs(10);

pub struct Writer {
    path: PathBuf,
    file: File,
    header: Header,
    /// Why the file could not be locked, if it could not.
    unlocked: Option<io::Error>,
    numbers: HashMap<Worker, u32>,
    next_number: u32,
    /// Where the whole records end. A failed write is tried again from here.
    end: u64,
    unwritten: Vec<u8>,
    clock: Duration,
    synced: Instant,
}

impl Writer {
    pub fn resume_or_create(path: &Path, plan: &Plan, units: &Units) -> Result<(Self, Checkpoint)> {
        if !path.exists() {
            match create(path, &Header::encode(plan, units.count).1) {
                // Another process was faster. The lock decides which of us goes on.
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                outcome => outcome.map_err(Error::at(path))?,
            }
        }
        let (writer, stored) = Self::open(path)?;
        if stored.plan() != plan {
            let (path, held) = (path.display(), stored.plan());
            return Err(Error::Input(format!(
                "{path}: it holds {held}, not {plan}; repeat its options or name another file"
            )));
        }
        stored.check_units(units)?;
        Ok((writer, stored))
    }

    /// Locks and reads an existing file. Nothing is written until there is something to save.
    pub fn open(path: &Path) -> Result<(Self, Checkpoint)> {
        let (mut file, unlocked) = open_locked(path)?;
        let stored = Checkpoint::read_from(&mut file, path)?;
        let number_in = |record: &Record| match *record {
            Record::Unit(Entry { author: worker, .. })
            | Record::Suspect(Entry { author: worker, .. })
            | Record::WorkerText { worker, .. } => Some(worker),
            Record::Clock(_) => None,
        };
        let writer = Self {
            path: path.to_owned(),
            file,
            header: stored.header.clone(),
            unlocked,
            numbers: stored.workers.iter().map(|(&number, worker)| (worker.clone(), number)).collect(),
            next_number: stored.records.iter().flatten().filter_map(number_in).max().map_or(0, |last| last + 1),
            end: stored.header.byte_count + (stored.records.len() * RECORD_BYTES) as u64,
            unwritten: Vec::new(),
            clock: stored.elapsed,
            synced: Instant::now(),
        };
        Ok((writer, stored))
    }

    pub fn warning(&mut self) -> Option<Note> {
        Some(Note::Unlocked(self.path.clone(), self.unlocked.take()?))
    }

    pub fn add(&mut self, unit: u32, subtotal: u128, worker: &Worker) {
        let number = self.numbers.get(worker).copied().unwrap_or_else(|| {
            let number = self.next_number;
            self.next_number += 1;
            self.numbers.insert(worker.clone(), number);
            Record::describing(number, worker).into_iter().for_each(|record| self.push(record));
            number
        });
        self.push(Record::Unit(Entry { unit, subtotal, author: number }));
    }

    fn push(&mut self, record: Record) {
        self.unwritten.extend(record.encode(&self.header));
    }

    /// Appends what was added. `is_last` also waits until it is on the disk.
    pub fn save(&mut self, elapsed: Duration, is_last: bool) -> Result<()> {
        // Rare enough that the clock adds only a megabyte a month to a long run.
        let clock_interval = (elapsed / 100).clamp(Duration::from_millis(250), Duration::from_secs(60));
        if elapsed > self.clock && (is_last || elapsed - self.clock >= clock_interval) {
            self.clock = elapsed;
            self.push(Record::Clock(elapsed));
        }
        self.append(is_last || self.synced.elapsed() >= SYNC_INTERVAL).map_err(Error::at(&self.path))
    }

    fn append(&mut self, syncs: bool) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.end))?;
        self.file.write_all(&self.unwritten)?;
        self.end += self.unwritten.len() as u64;
        self.unwritten.clear();
        if syncs {
            self.synced = Instant::now();
            self.file.sync_data()?;
        }
        Ok(())
    }

    /// Marks the chosen results, given by unit and worker, and says how that went. It is called on
    /// the way to reporting a miscount, which a failure here must not hide.
    pub fn mark_suspect(&mut self, is_suspect: impl Fn(u32, Option<&Worker>) -> bool) -> Note {
        // If the disk is full, what was not written needs no mark, but must never be written unmarked.
        let _ = self.append(false);
        self.unwritten.clear();
        match self.rewrite_as_suspect(is_suspect) {
            Ok(count) => Note::Withdrawn(self.path.clone(), count),
            Err(error) => Note::NotWithdrawn(error),
        }
    }

    fn rewrite_as_suspect(&mut self, is_suspect: impl Fn(u32, Option<&Worker>) -> bool) -> Result<usize> {
        let failed = Error::at(&self.path);
        self.file.rewind().map_err(&failed)?;
        let stored = Checkpoint::read_from(&mut self.file, &self.path)?;
        let mut marked = 0;
        for (record, place) in stored.records.iter().zip((self.header.byte_count..).step_by(RECORD_BYTES)) {
            if let Some(Record::Unit(entry)) = record
                && is_suspect(entry.unit, stored.workers.get(&entry.author))
            {
                self.file.seek(SeekFrom::Start(place)).map_err(&failed)?;
                self.file.write_all(&Record::Suspect(*entry).encode(&self.header)).map_err(&failed)?;
                marked += 1;
            }
        }
        self.file.sync_data().map_err(&failed)?;
        Ok(marked)
    }
}

/// Makes a file appear whole or not at all, and never over another.
pub(super) fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Opened here to get ordinary permissions: a temporary file's own are for its owner alone.
    let mut draft = tempfile::Builder::new().prefix(".nqueens-").make_in(folder, |draft| File::create_new(draft))?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
}

/// Opens a file for this process alone, with a lock that ends when the process does.
fn open_locked(path: &Path) -> Result<(File, Option<io::Error>)> {
    const SHARING_VIOLATION: i32 = 32;
    let in_use = || Error::Input(format!("{}: another run is writing to it", path.display()));
    let mut options = File::options();
    // A lock on Windows would shut readers out too, so there the file is shared for reading only.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 1);
    let file = options.read(true).write(true).open(path).map_err(|error| {
        if cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION) { in_use() } else { Error::at(path)(error) }
    })?;
    match if cfg!(windows) { Ok(()) } else { file.try_lock() } {
        Ok(()) => Ok((file, None)),
        Err(TryLockError::WouldBlock) => Err(in_use()),
        Err(TryLockError::Error(cause)) => Ok((file, Some(cause))),
    }
}
