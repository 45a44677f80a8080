//! `nqueens devices`

use nqueens::{Result, adapters};
use serde_json::json;

use super::options::{BackendOption, TableOrJson};
use super::table::Align::{Left, Right};
use super::table::Table;
use super::{Exit, output};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  nqueens devices --format json")]
pub struct Args {
    #[command(flatten)]
    api: BackendOption,
    /// How to print the list; JSON is one object a line
    #[arg(long, value_enum, default_value = "table")]
    format: TableOrJson,
}

pub fn run(args: &Args) -> Result<Exit> {
    let adapters = adapters(args.api.backend)?;
    if adapters.is_empty() {
        output::note("no GPU adapter was found; --device cpu works without one");
    } else if args.format == TableOrJson::Json {
        for adapter in adapters {
            output::print_line(json!({
                "index": adapter.index,
                "name": adapter.name,
                "backend": adapter.backend.to_string(),
                "driver": adapter.driver,
                "kind": adapter.kind.to_string(),
                "pci_address": adapter.pci_address,
            }))?;
        }
    } else {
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
