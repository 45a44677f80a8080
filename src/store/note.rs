//! Things that a user should know, and that do not stop the work.

use std::fmt;
use std::path::PathBuf;

use super::Worker;
use crate::error::Error;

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
    /// A device failed, and the others take over its units.
    DeviceLeft(Error),
    /// An auditor computed this many of the sampled units itself, which proves less.
    SelfAudit(Box<Worker>, usize),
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
            Self::DeviceLeft(cause) => write!(f, "{cause}; the other devices take over its units"),
            Self::SelfAudit(auditor, count) => write!(f, "{auditor} computed {count} of these units itself"),
        }
    }
}
