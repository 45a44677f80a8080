//! Reads boards as people and their programs write them. `docs/boards.md` lists the notations.
//!
//! Text goes through four steps. `statement` joins the lines that brackets hold together, and drops
//! comments and labels. `brackets` finds the nesting, and `row` reads what is innermost. `block` then decides
//! what neighboring rows are together: a grid, the pairs of one board, or a board each.

mod block;
mod brackets;
mod census;
mod marks;
mod prose;
mod puzzle_text;
mod reader;
mod row;
mod statement;
#[cfg(test)]
mod tests;
mod written;

pub use census::Census;
pub use reader::{BoardReader, Reading};
pub(crate) use statement::is_broken_cell;
pub use written::WrittenBoard;

/// The most queens on a board that is checked or solved.
pub const MOST_QUEENS: u32 = 10_000_000;

/// Reads UTF-8 without its byte-order mark, or whichever Unicode encoding that mark names.
pub fn decoded<R: std::io::Read>(source: R) -> encoding_rs_io::DecodeReaderBytes<R, Vec<u8>> {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}
