//! Things that a user should know, and that do not stop the work.

use std::fmt;
use std::path::PathBuf;

use super::Worker;
use crate::error::Error;
use crate::plan::NumberList;

/// Something that a user should know, and that does not stop the work. Its text is a sentence for them.
#[derive(Debug)]
#[non_exhaustive]
pub enum Note {
    /// This many records of a checkpoint are damaged, and are ignored.
    Damaged(PathBuf, usize),
    /// This many units of a checkpoint are suspect, and count as missing.
    Suspect(PathBuf, usize),
    /// The checkpoint's file system has no locks, so nothing keeps a second writer out.
    Unlocked(PathBuf, std::io::Error),
    /// This many results of a checkpoint were marked as suspect.
    Withdrawn(PathBuf, usize),
    /// Results that are known to be bad could not be marked, so the checkpoint must not be used.
    NotWithdrawn(Error),
    /// An audit passed, but could not be recorded in its checkpoint.
    NotRecorded(Error),
    /// The checkpoint was deleted or replaced during the run, and all that is known was written to it again.
    Rewritten(PathBuf),
    /// Something else has taken the checkpoint's place and is left alone. The run now saves to the second path.
    Moved(PathBuf, PathBuf),
    /// A device failed, and the others take over its units.
    DeviceLeft(Error),
    /// An auditor computed this many of the sampled units itself, which proves less.
    SelfAudit(Box<Worker>, usize),
    /// An audit disagrees with its checkpoint on these units, and a third computation of them begins.
    Disputed(Vec<u32>),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Damaged(path, count) => write!(f, "{}: damaged records, which are ignored: {count}", path.display()),
            Self::Suspect(path, count) => {
                write!(f, "{}: suspect units, which count as missing: {count}", path.display())
            }
            Self::Unlocked(path, cause) => {
                write!(f, "{}: cannot lock it ({cause}); make sure that no other run writes to it", path.display())
            }
            Self::Withdrawn(path, count) => {
                write!(f, "{}: results marked as suspect, to be computed again: {count}", path.display())
            }
            Self::NotWithdrawn(cause) => {
                write!(f, "the bad results could not be marked, so do not use this file: {cause}")
            }
            Self::NotRecorded(cause) => write!(f, "the audit could not be recorded: {cause}"),
            Self::Rewritten(path) => {
                write!(f, "{} was deleted or replaced, so all results were written to it again", path.display())
            }
            Self::Moved(old, new) => {
                write!(f, "{} is no longer this run's file, so all results now go to {}", old.display(), new.display())
            }
            Self::DeviceLeft(cause) => write!(f, "{cause}; the other devices take over its units"),
            Self::SelfAudit(auditor, count) => write!(f, "{auditor} computed {count} of these units itself"),
            Self::Disputed(units) => {
                let units: NumberList = units.iter().copied().collect();
                write!(f, "the audit disagrees on units {units}; a third computation settles who is wrong")
            }
        }
    }
}
