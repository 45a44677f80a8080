//! Reads what a checkpoint holds. It takes no lock, so it also works on a file being written.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::format::{BadHeader, Header, Record};
use super::{Credits, Journal, Note};
use crate::error::{Error, Result};
use crate::plan::{Ledger, Plan, Summary, Units};

/// What a checkpoint file held when it was read. Reading takes no lock, so a run may be writing to it.
#[derive(Debug)]
pub struct Checkpoint {
    path: PathBuf,
    /// When it was last written, where the file system says.
    pub(super) modified: Option<SystemTime>,
    pub(crate) header: Header,
    pub(crate) journal: Journal,
}

fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| Error::Input(format!("{}: {error}", path.display())))
}

fn read_header(file: &mut impl Read, path: &Path) -> Result<Header> {
    Header::read(file).map_err(|cause| match cause {
        BadHeader::Unreadable(error) if !path.is_dir() => Error::at(path)(error),
        cause => Error::Input(format!("{}: {cause}", path.display())),
    })
}

impl Checkpoint {
    /// Reads every whole record, and skips damaged ones.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let mut file = open(path.as_ref())?;
        let modified = file.metadata().and_then(|metadata| metadata.modified()).ok();
        Ok(Self { modified, ..Self::read_from(&mut file, path.as_ref())? })
    }

    pub(crate) fn read_plan(path: &Path) -> Result<Plan> {
        Ok(read_header(&mut open(path)?, path)?.plan)
    }

    pub(crate) fn read_from(file: &mut impl Read, path: &Path) -> Result<Self> {
        let header = read_header(file, path)?;
        let mut body = Vec::new();
        file.read_to_end(&mut body).map_err(Error::at(path))?;
        let journal = Journal::new(body.as_chunks().0.iter().map(|bytes| Record::decode(bytes, &header)).collect());
        Ok(Self { path: path.to_owned(), modified: None, header, journal })
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The work that it is for.
    pub fn plan(&self) -> &Plan {
        &self.header.plan
    }

    /// What its finished units add up to.
    pub fn summary(&self) -> Result<Summary> {
        let summary = Summary::new(self.plan(), &*self.units()?, &self.ledger()?, self.journal.elapsed())?;
        Ok(self.journal.with_evidence(summary))
    }

    /// Who computed and audited its units.
    pub fn credits(&self) -> Credits {
        Credits::of(&self.journal)
    }

    /// Records whose checksum is wrong.
    pub fn damaged_records(&self) -> usize {
        self.journal.records().iter().filter(|record| record.is_none()).count()
    }

    /// Units whose result was withdrawn, and that have not been computed again.
    pub fn suspect_units(&self) -> usize {
        self.journal.suspect_units().len()
    }

    /// What a user should hear about the file's state.
    pub fn notes(&self) -> impl Iterator<Item = Note> + use<> {
        let (damaged, suspect) = (self.damaged_records(), self.suspect_units());
        let damaged = (damaged > 0).then(|| Note::Damaged(self.path.clone(), damaged));
        damaged.into_iter().chain((suspect > 0).then(|| Note::Suspect(self.path.clone(), suspect)))
    }

    /// Refuses a file whose board was cut into other units than ours.
    pub(crate) fn units(&self) -> Result<Arc<Units>> {
        let units = Units::of_board(self.plan());
        self.check_units(units.count).map(|()| units)
    }

    pub(super) fn check_units(&self, ours: u32) -> Result<()> {
        if self.header.unit_count == ours {
            return Ok(());
        }
        let (path, count, plan) = (self.path.display(), self.header.unit_count, self.plan());
        Err(Error::Input(format!("{path}: it has {count} units, where {plan} has {ours}")))
    }

    pub(crate) fn ledger(&self) -> Result<Ledger> {
        self.journal.ledger().map_err(|[first, second]| {
            let (path, unit) = (self.path.display(), first.unit);
            Error::Miscount(format!(
                "{path}: unit {unit} is recorded as both {} and {}",
                first.subtotal, second.subtotal
            ))
        })
    }
}
