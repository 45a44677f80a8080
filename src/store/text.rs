//! Text as people save it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};
use crate::notation::decoded;

/// A file as UTF-8, whichever Unicode encoding its byte-order mark names. `None` if it is longer than `most` bytes.
pub fn read(path: &Path, most: u64) -> Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    let length = File::open(path).and_then(|file| decoded(file).take(most + 1).read_to_end(&mut bytes));
    let length = length.map_err(|error| Error::Input(format!("{}: {error}", path.display())))?;
    Ok((length as u64 <= most).then_some(bytes))
}
