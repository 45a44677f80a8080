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
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument or an input file makes no sense.
    #[error(transparent)]
    Input(#[from] Refusal),
    /// The device does not exist, or it failed.
    #[error(transparent)]
    Device(#[from] Breakdown),
    /// The file system failed.
    #[error("{}: {source}", path.display())]
    File {
        /// The file being read or written.
        path: PathBuf,
        /// What the operating system reported.
        source: io::Error,
    },
    /// Two computations of the same thing disagree, so at least one is wrong.
    #[error(transparent)]
    Miscount(#[from] Discrepancy),
    /// The caller cancelled the work.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// Bad input, whose cause needs no more than words.
    pub fn input(cause: impl Into<String>) -> Self {
        Refusal::Other(cause.into()).into()
    }

    /// The same for a device's failure.
    pub fn device(cause: impl Into<String>) -> Self {
        Breakdown::Other(cause.into()).into()
    }

    /// The same for a wrong count.
    pub fn miscount(cause: impl Into<String>) -> Self {
        Discrepancy::Other(cause.into()).into()
    }

    pub(crate) fn is_miscount(&self) -> bool {
        matches!(self, Self::Miscount(_))
    }

    /// For `map_err`: attaches the path to an I/O error.
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self + '_ {
        |source| Self::File { path: path.to_owned(), source }
    }
}

/// The choice that has this name. `what` says what they are, as in "a method".
pub(crate) fn by_name<T: Copy>(name: &str, what: &str, choices: &[T], name_of: fn(T) -> &'static str) -> Result<T> {
    choices.iter().copied().find(|&choice| name_of(choice) == name).ok_or_else(|| {
        let names: Vec<_> = choices.iter().copied().map(name_of).collect();
        Error::input(format!("'{name}' is not {what}: use one of {}", names.join(", ")))
    })
}

/// A result with this library's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;
