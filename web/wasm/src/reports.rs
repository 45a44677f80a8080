//! Benchmark reports, in the format that `nqueens compare` reads.

use nqueens::BenchResult;
use wasm_bindgen::prelude::*;

use crate::failure::Answer;
use crate::{from_json, to_json};

#[wasm_bindgen(js_name = readReport)]
pub fn read_report(name: &str, content: &[u8]) -> Answer {
    Ok(to_json(BenchResult::read_report_from(name, content)?))
}

#[wasm_bindgen(js_name = writeReport)]
pub fn write_report(result: &str) -> String {
    BenchResult::report(&[from_json(result)])
}
