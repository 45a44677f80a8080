//! Making, locking and recognizing a checkpoint's file.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::Path;

use crate::error::{Error, Result};

/// Makes a file appear whole or not at all, and never over another.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Opened here to get ordinary permissions: a temporary file's own are for its owner alone.
    let mut draft = tempfile::Builder::new().prefix(".nqueens-").make_in(folder, |draft| File::create_new(draft))?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
}

/// Opens a file for this process alone, with a lock that ends when the process does.
pub fn open_locked(path: &Path) -> Result<(File, Option<io::Error>)> {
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

/// Whether `path` still leads to the open file. Windows lets nobody delete or replace a file that we hold.
pub fn is_at(file: &File, path: &Path) -> bool {
    #[cfg(unix)]
    let identity = |metadata: std::fs::Metadata| {
        (std::os::unix::fs::MetadataExt::dev(&metadata), std::os::unix::fs::MetadataExt::ino(&metadata))
    };
    #[cfg(not(unix))]
    let identity = |_: std::fs::Metadata| ();
    path.metadata().is_ok_and(|there| file.metadata().is_ok_and(|ours| identity(ours) == identity(there)))
}
