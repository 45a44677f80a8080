//! Text as people save it.

use std::io::Read;

/// Reads as UTF-8, without its byte-order mark, whichever Unicode encoding that mark names.
pub fn decoded(source: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}
