//! The library's one error type.

mod breakdown;
mod discrepancy;
mod obstacle;
mod refusal;

use std::io;
use std::path::{Path, PathBuf};

pub use breakdown::Breakdown;
pub use discrepancy::{Discrepancy, Mismatch, first_few};
pub use obstacle::{CardMaker, Obstacle};
pub use refusal::{Ability, Refusal};

/// Why a request could not be answered.
///
/// Bad input, a failed device and a wrong count each have a variant that is plain text, and one that is typed
/// for the cases that a caller can do something about.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument or an input file makes no sense. The text names the cause.
    #[error("{0}")]
    Input(String),
    /// The device does not exist, or it failed.
    #[error("{0}")]
    Device(String),
    /// The file system failed.
    #[error("{}: {source}", path.display())]
    File {
        /// The file being read or written.
        path: PathBuf,
        /// What the operating system reported.
        source: io::Error,
    },
    /// Two computations of the same thing disagree, so at least one is wrong.
    #[error("{0}")]
    Miscount(String),
    /// The caller cancelled the work.
    #[error("cancelled")]
    Cancelled,
    /// A typed [`Error::Input`].
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// A typed [`Error::Device`].
    #[error(transparent)]
    Breakdown(#[from] Breakdown),
    /// A typed [`Error::Miscount`].
    #[error(transparent)]
    Discrepancy(#[from] Discrepancy),
}

impl Error {
    /// Turns a typed variant into the plain one of its kind, and leaves the others as they are.
    #[must_use]
    pub fn into_plain(self) -> Self {
        match self {
            Self::Refused(refusal) => Self::Input(refusal.to_string()),
            Self::Breakdown(breakdown) => Self::Device(breakdown.to_string()),
            Self::Discrepancy(discrepancy) => Self::Miscount(discrepancy.to_string()),
            plain => plain,
        }
    }

    /// Whether a device is at fault, so that another could take over.
    pub(crate) fn is_of_a_device(&self) -> bool {
        matches!(self, Self::Device(_) | Self::Breakdown(_))
    }

    pub(crate) fn is_miscount(&self) -> bool {
        matches!(self, Self::Miscount(_) | Self::Discrepancy(_))
    }

    /// For `map_err`: attaches the path to an I/O error.
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self + '_ {
        |source| Self::File { path: path.to_owned(), source }
    }
}

/// A result with this library's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;
