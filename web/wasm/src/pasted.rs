//! Checks pasted text, as `nqueens check` does.

use std::ops::RangeInclusive;

use nqueens::{BoardReader, Error, Puzzle, Reading, WrittenBoard};
use serde::Serialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::board::Board;
use crate::failure::Answer;
use crate::to_json;

/// The rest are only counted.
const MOST_REMARKS: usize = 20;

/// What some lines turned out to be.
#[derive(Serialize)]
struct Remark {
    lines: [u64; 2],
    verdict: Verdict,
    text: String,
    /// If there is one that the page can show.
    board: Option<Board>,
}

/// The most urgent comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Unreadable,
    Wrong,
    Puzzle,
    Valid,
    Skipped,
}

#[wasm_bindgen(js_name = checkText)]
pub fn check_text(text: &str) -> Answer {
    let remarks: Result<Vec<_>, _> = match Puzzle::read(text.as_bytes()) {
        // The reader of solutions would take blocked squares for free ones.
        Ok(puzzle) if is_puzzle(&puzzle) => {
            let board = Board::new(puzzle.n(), puzzle.placed(), puzzle.blocked()).ok();
            let lines = [1, text.trim_end().lines().count() as u64];
            Ok(vec![Remark {
                lines,
                verdict: Verdict::Puzzle,
                text: "a board with blocked squares, to complete".into(),
                board,
            }])
        }
        _ => BoardReader::new(text.as_bytes()).map(|reading| reading.map(remark)).collect(),
    };
    let mut remarks = remarks.map_err(|error| Error::Input(error.to_string()))?;
    let count = |verdict| remarks.iter().filter(|remark| remark.verdict == verdict).count();
    let [valid, wrong, unreadable] = [Verdict::Valid, Verdict::Wrong, Verdict::Unreadable].map(count);
    remarks.sort_by_key(|remark| remark.verdict);
    let unlisted = remarks.drain(MOST_REMARKS.min(remarks.len())..).count();
    Ok(to_json(
        json!({ "valid": valid, "wrong": wrong, "unreadable": unreadable, "remarks": remarks, "unlisted": unlisted }),
    ))
}

/// A grid that only lacks queens may be a solver's mistake, so that is left to the reader, which says so.
fn is_puzzle(grid: &Puzzle) -> bool {
    grid.placed().len() < grid.n() as usize && grid.blocked().next().is_some()
}

fn remark(reading: Reading) -> Remark {
    let plain = |lines: RangeInclusive<u64>, verdict, text| Remark {
        lines: lines.into_inner().into(),
        verdict,
        text,
        board: None,
    };
    match reading {
        Reading::Board(board) => judge(&board),
        Reading::Unreadable(lines, cause) => plain(lines, Verdict::Unreadable, cause),
        Reading::Title(lines) => plain(lines, Verdict::Skipped, "skipped as a title".into()),
        Reading::Summary(lines) => plain(lines, Verdict::Skipped, "skipped as a summary".into()),
        other => unreachable!("the page has no words for {other:?}"),
    }
}

fn judge(board: &WrittenBoard) -> Remark {
    let (verdict, text) = match board.check() {
        Ok(()) => (Verdict::Valid, format!("a solution for N = {}", board.n)),
        Err(flaw) => (Verdict::Wrong, board.explain(flaw)),
    };
    Remark { lines: [board.line; 2], verdict, text, board: Board::new(board.n, &board.queens, []).ok() }
}
