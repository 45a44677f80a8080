//! `nqueens devices`

use nqueens::{Adapter, Obstacle, Result, adapters, obstacles};
use serde_json::{Value, json};

use super::gpu_advice::{WgpuLog, with_cures};
use super::options::{BackendOption, TableOrJson};
use super::table::Align::{Left, Right};
use super::table::Table;
use super::{Exit, output};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  nqueens devices --format json\n  nqueens devices --verbose")]
pub struct Args {
    #[command(flatten)]
    api: BackendOption,
    /// How to print the list; JSON is one object a line
    #[arg(long, value_enum, default_value = "table")]
    format: TableOrJson,
    /// Also say why there is no hardware GPU, and what wgpu skipped
    #[arg(long)]
    verbose: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    if args.verbose {
        WgpuLog::show();
    }
    let adapters = adapters(args.api.backend)?;
    let obstacles = obstacles(args.api.backend, &adapters);
    let headline = match adapters.first() {
        None => "no GPU adapter was found; --device cpu works without one",
        Some(best) if best.is_hardware() => "a graphics card is missing from the list",
        Some(_) => "no hardware GPU was found",
    };
    if obstacles.iter().any(|obstacle| args.verbose || *obstacle != Obstacle::NoCard) {
        output::note(with_cures(headline, &obstacles));
    }
    if args.format == TableOrJson::Json {
        adapters.iter().map(adapter_object).try_for_each(output::print_line)?;
    } else if !adapters.is_empty() {
        // The driver gets a line of its own, to fit 80 columns.
        let rows = adapters.into_iter().flat_map(|adapter| {
            let (index, backend, kind) =
                (adapter.index.to_string(), adapter.backend.to_string(), adapter.kind.to_string());
            let address = adapter.pci_address.map(|address| format!(", at {address}")).unwrap_or_default();
            let driver = format!("driver {}{address}", adapter.driver);
            [vec![index, backend, kind, adapter.name], vec![String::new(), String::new(), String::new(), driver]]
        });
        output::print(Table::new(&[("Index", Right), ("Backend", Left), ("Kind", Left), ("Name", Left)], rows).text())?;
    }
    Ok(Exit::Done)
}

/// What `--format json` prints, and Python returns.
pub fn adapter_object(adapter: &Adapter) -> Value {
    json!({
        "index": adapter.index,
        "name": adapter.name,
        "backend": adapter.backend.to_string(),
        "driver": adapter.driver,
        "kind": adapter.kind.to_string(),
        "pci_address": adapter.pci_address,
    })
}
