//! `nqueens audit`

use std::path::PathBuf;

use nqueens::{Arbiter, Audit, Auditor, Checkpoint, Device, Dispute, Result, Target};
use serde_json::{Value, json};

use super::options::{DeviceOptions, TableOrJson, only, up_to};
use super::progress::ProgressView;
use super::{Exit, output};

#[derive(clap::Args)]
#[command(after_help = "\
Here `auto` means the device that computed the least of the file.

Example:
  nqueens audit q22.ckpt --sample 100 --seed 7 --device cpu")]
pub struct Args {
    /// A checkpoint file; the audit is recorded in it, and a wrong worker's results are withdrawn
    file: PathBuf,
    /// Units to compute again
    #[arg(long, value_name = "COUNT", default_value = "16", value_parser = up_to::<1_000_000_000>)]
    sample: u32,
    /// Picks the sample
    #[arg(long, value_name = "S", default_value = "0")]
    seed: u64,
    /// Compute exactly these units again
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',', conflicts_with_all = ["sample", "seed"])]
    unit: Vec<u32>,
    /// How to print the result
    #[arg(long, value_enum, default_value = "table")]
    format: TableOrJson,
    #[command(flatten)]
    device: DeviceOptions,
}

pub fn run(args: &Args) -> Result<Exit> {
    let checkpoint = Checkpoint::read(&args.file)?;
    checkpoint.notes().for_each(output::note);
    let auditor = Auditor::new(&checkpoint).sample(args.sample as usize, args.seed).units(args.unit.clone());
    let (target, settings) = (&args.target(&auditor)?, &args.device.settings());
    let mut view = ProgressView::new("Audit".into(), false);
    let audit = auditor.run(target, settings, |event| view.show(event))?;
    drop(view);

    let printed = match args.format {
        TableOrJson::Table => output::print(describe(&audit, target)),
        TableOrJson::Json => output::print_line(object(&audit, &checkpoint, target)),
    };
    Ok(super::conclude(if audit.disputes.is_empty() { Exit::Done } else { Exit::Wrong }, printed))
}

fn arbiter_name(arbiter: Arbiter) -> &'static str {
    if arbiter == Arbiter::Reference { "reference" } else { "cpu" }
}

fn describe(audit: &Audit, target: &Target) -> String {
    let mut lines = String::new();
    for Dispute { unit, stored, worker, found, settled, arbiter, .. } in &audit.disputes {
        let (worker, arbiter) = (output::worker(worker.as_ref()), arbiter_name(*arbiter));
        lines += &format!("unit {unit}: the file has {stored} by {worker}, and the audit found {found}; ");
        lines += &format!("a third computation ({arbiter}) gives {settled}\n");
    }
    lines.extend(audit.distrusted.iter().map(|worker| format!("wrong: {}\n", output::worker(Some(worker)))));
    if !audit.distrusted.is_empty() {
        output::note("other files may hold results of the same device: `nqueens distrust` withdraws them");
    }
    let (agreed, checked) = (audit.checked - audit.disputes.len(), audit.checked);
    format!("{lines}{agreed} of {checked} units agree on {}\n", output::target(target))
}

fn object(audit: &Audit, checkpoint: &Checkpoint, target: &Target) -> Value {
    let dispute = |dispute: &Dispute| {
        json!({
            "unit": dispute.unit,
            "worker": dispute.worker,
            "stored": dispute.stored.to_string(),
            "found": dispute.found.to_string(),
            "settled": dispute.settled.to_string(),
            "settled_by": arbiter_name(dispute.arbiter),
        })
    };
    json!({
        "file": checkpoint.path().to_string_lossy(),
        "n": checkpoint.plan().n(),
        "method": checkpoint.plan().method(),
        "auditor": target.worker(),
        "ok": audit.disputes.is_empty(),
        "checked": audit.checked,
        "disputes": audit.disputes.iter().map(dispute).collect::<Value>(),
        "distrusted": audit.distrusted,
        "withdrawn": audit.withdrawn,
        "recorded": audit.is_recorded,
    })
}

impl Args {
    fn target(&self, auditor: &Auditor) -> Result<Target> {
        if self.device.devices != [Device::Auto] {
            return only(self.device.targets(false)?, "audit");
        }
        let mut candidates = self.device.find(&[Device::All])?;
        // A software adapter is slow, but it is other code than the CPU's. There may be none.
        candidates.extend(self.device.find(&[Device::Gpu]).into_iter().flatten());
        Ok(auditor.most_independent(&candidates).cloned().unwrap_or(Target::Cpu))
    }
}
