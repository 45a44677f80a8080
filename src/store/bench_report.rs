//! Benchmark results, and the versioned JSON file in which they are saved and shared.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::seam::Tuning;
use crate::tasks::MethodKind;

const FORMAT: &str = "nqueens-bench";
const FORMAT_VERSION: u64 = 1;
/// A report of a thousand devices is smaller.
const MAX_BYTES: u64 = 1 << 20;

/// One device's result. `docs/benchmark.md` explains each field.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BenchResult {
    pub device: String,
    pub backend: String,
    pub driver: String,
    pub os: String,
    pub version: String,
    pub method: MethodKind,
    pub workload: String,
    pub signature: String,
    /// Millions of solutions a second.
    pub score: f64,
    pub seconds_per_pass: f64,
    pub spread: f64,
    pub noisy: bool,
    pub samples: usize,
    pub passes: u64,
    pub compile_seconds: f64,
    pub tuning: Tuning,
    pub overrides: Vec<String>,
}

pub fn encode_report(results: &[BenchResult]) -> String {
    format!("{:#}\n", json!({ "format": FORMAT, "format_version": FORMAT_VERSION, "results": results }))
}

pub fn read_report(path: &Path) -> Result<Vec<BenchResult>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| crate::store::text::decoded(file).take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())
        .and_then(|_| decode(&bytes))
        .map_err(|cause| Error::Input(format!("{}: {cause}", path.display())))
}

fn decode(bytes: &[u8]) -> Result<Vec<BenchResult>, String> {
    const FOREIGN: &str = "it is not a report saved by `nqueens bench --output`";
    if bytes.len() as u64 > MAX_BYTES {
        return Err(format!("{FOREIGN}: it is larger than 1 MiB"));
    }
    if bytes.trim_ascii().is_empty() {
        return Err("it is empty".into());
    }
    let report: Value = serde_json::from_slice(bytes).map_err(|error| {
        if error.is_eof() { format!("it is cut off ({error})") } else { format!("{FOREIGN} ({error})") }
    })?;
    match report["format_version"].as_u64().filter(|_| report["format"] == FORMAT) {
        Some(FORMAT_VERSION) => {}
        Some(version) if version > FORMAT_VERSION => {
            return Err(format!(
                "it has format {version}, and this version reads up to {FORMAT_VERSION}: use a newer nqueens"
            ));
        }
        _ => return Err(FOREIGN.into()),
    }
    let results =
        Vec::<BenchResult>::deserialize(&report["results"]).map_err(|error| format!("it is damaged ({error})"))?;
    if results.is_empty() || results.iter().any(|result| result.score <= 0.0) {
        return Err("it holds no valid score".into());
    }
    Ok(results)
}
