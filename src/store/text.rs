//! Text as people save it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Result};

/// A file as UTF-8, whichever Unicode encoding its byte-order mark names. `None` if it is longer than `most` bytes.
pub fn read(path: &Path, most: u64) -> Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    let decode = |file| DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    let length = File::open(path).and_then(|file| decode(file).take(most + 1).read_to_end(&mut bytes));
    let length = length.map_err(|error| Error::Input(format!("{}: {error}", path.display())))?;
    Ok((length as u64 <= most).then_some(bytes))
}
