//! The library's one error type.

use std::io;
use std::path::{Path, PathBuf};

/// Why a request could not be answered.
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
}

impl Error {
    /// For `map_err`: attaches the path to an I/O error.
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self + '_ {
        |source| Self::File { path: path.to_owned(), source }
    }
}

/// A result with this library's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;
