//! `nqueens compare`

use std::path::PathBuf;

use clap::ValueEnum;
use nqueens::internal::{BenchResult, read_report};
use nqueens::{Error, Result};

use super::table::Align::{Left, Right};
use super::table::Table;
use super::{Exit, chart, output};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Table,
    Csv,
    Markdown,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  nqueens compare mine.json yours.json --svg scores.svg")]
pub struct Args {
    /// Reports saved by `bench --output`
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Also draw the scores as a bar chart
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// How to print the ranking
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
}

pub fn run(args: &Args) -> Result<Exit> {
    let results = ranked(&args.files)?;
    let has_mixed_versions = results.iter().any(|result| result.version != results[0].version);
    if has_mixed_versions {
        output::note("the reports come from different program versions, whose kernels may differ in speed");
    }
    let remarks = |result: &BenchResult| {
        let version = has_mixed_versions.then(|| format!("version {}", result.version));
        let overrides = (!result.overrides.is_empty()).then(|| format!("overridden: {}", result.overrides.join(" ")));
        [version, overrides, result.noisy.then(|| "noisy".into())].into_iter().flatten().collect::<Vec<_>>().join("; ")
    };
    if let Some(path) = &args.svg {
        let is_svg = |file: &PathBuf| file.canonicalize().ok() == path.canonicalize().ok();
        if args.files.iter().any(is_svg) {
            return Err(Error::Input(format!("--svg {} would overwrite one of the reports", path.display())));
        }
        output::write_file(path, &chart::draw(&results, remarks))?;
    }

    let row = |(result, rank): (&BenchResult, u32)| {
        let (score, relative) = (format!("{:.2}", result.score), format!("{:.3}", result.score / results[0].score));
        vec![rank.to_string(), result.device.clone(), result.backend.clone(), score, relative, remarks(result)]
    };
    let columns =
        [("Rank", Right), ("Device", Left), ("Backend", Left), ("Score", Right), ("Relative", Right), ("Notes", Left)];
    let table = Table::new(&columns, results.iter().zip(1..).map(row));
    output::print(match args.format {
        Format::Table => {
            format!("Millions of solutions a second on {}\n{}", output::printable(&results[0].workload), table.text())
        }
        Format::Csv => table.csv(),
        Format::Markdown => table.markdown(),
    })?;
    Ok(Exit::Done)
}

/// All results, fastest first. They are of one workload, and there is at least one.
fn ranked(files: &[PathBuf]) -> Result<Vec<BenchResult>> {
    let mut results: Vec<BenchResult> = Vec::new();
    let workload =
        |result: &BenchResult| output::printable(&format!("{} (signature {})", result.workload, result.signature));
    for file in files {
        for result in read_report(file)? {
            if let Some(first) = results.first().filter(|first| workload(first) != workload(&result)) {
                return Err(Error::Input(format!(
                    "scores of different workloads do not compare: {} has {}, but {} has {}",
                    files[0].display(),
                    workload(first),
                    file.display(),
                    workload(&result)
                )));
            }
            results.push(result);
        }
    }
    results.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(results)
}
