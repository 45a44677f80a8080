//! `nqueens audit`

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use nqueens::{Arbiter, Audit, Auditor, Checkpoint, Device, Dispute, Error, NumberList, Result, Target};
use serde_json::{Value, json};

use super::options::{DeviceOptions, TableOrJson, only, up_to};
use super::progress::ProgressView;
use super::{Exit, output, signals, workers};

#[derive(clap::Args)]
#[command(after_help = "\
Here `auto` means the device that computed the least of the files. An audit that was stopped goes on when it is run again.

Examples:
  nqueens audit q22.ckpt --sample 100 --device cpu
  nqueens audit part-*.ckpt --worker node17")]
pub struct Args {
    /// Checkpoint files of one board and method; the audit is recorded in them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Units to compute again
    #[arg(long, value_name = "COUNT", default_value = "16", value_parser = up_to::<1_000_000_000>)]
    sample: u32,
    /// Any text, which picks the sample [default: a fresh one]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    seed: Option<String>,
    /// Compute exactly these units again, such as 7,100..120
    #[arg(long, visible_alias = "units", value_name = "LIST", conflicts_with_all = ["sample", "seed"])]
    unit: Vec<NumberList>,
    /// Only units of this worker: a whole host name, device name or driver, or one worker as `status` prints it
    #[arg(long, value_name = "NAME", value_parser = workers::parse_name)]
    worker: Option<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value = "table")]
    format: TableOrJson,
    #[command(flatten)]
    device: DeviceOptions,
}

pub fn run(args: &Args) -> Result<Exit> {
    let cancel = &signals::cancel_on_signal();
    let files: Vec<_> = args.files.iter().map(Checkpoint::read).collect::<Result<_>>()?;
    files.iter().flat_map(Checkpoint::notes).for_each(output::note);
    args.worker.iter().try_for_each(|name| workers::named(name, &files).map(drop))?;
    let auditor = Auditor::of_files(&files).sample_size(args.sample as usize).cancel_with(cancel);
    let auditor = auditor.units(args.unit.iter().flat_map(NumberList::iter));
    let auditor = args.worker.iter().fold(args.seed.iter().fold(auditor, Auditor::seed), Auditor::worker);
    let candidates = args.candidates()?;
    let target = &auditor.most_independent(&candidates).cloned().unwrap_or(Target::Cpu);
    let mut view = ProgressView::new("Audit".into(), false);
    let outcome = auditor.arbiters(candidates).run(target, &args.device.settings(), |event| view.show(event));
    drop(view);
    let audit = outcome.inspect_err(|error| {
        if matches!(error, Error::Cancelled) {
            output::note("the same command resumes the audit");
        }
    })?;

    let printed = match args.format {
        TableOrJson::Table => output::print(describe(&audit, target)),
        TableOrJson::Json => output::print_line(object(&audit, &files, target)),
    };
    Ok(super::conclude(if audit.is_ok() { Exit::Done } else { Exit::Wrong }, printed))
}

fn arbiter_name(arbiter: Arbiter) -> &'static str {
    match arbiter {
        Arbiter::Reference => "reference",
        Arbiter::Gpu => "gpu",
        _ => "cpu",
    }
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
    let (agreed, checked) = (audit.checked - audit.disputed, audit.checked);
    lines.extend((checked > 0).then(|| format!("{agreed} of {checked} units agree on {}\n", output::target(target))));
    lines.extend(audit.seed.iter().map(|seed| format!("seed: {}\n", output::printable(seed))));
    lines
}

fn object(audit: &Audit, files: &[Checkpoint], target: &Target) -> Value {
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
        "file": files[0].path().to_string_lossy(),
        "files": files.iter().map(|file| file.path().to_string_lossy()).collect::<Value>(),
        "n": files[0].plan().n(),
        "method": files[0].plan().method(),
        "auditor": target.worker(),
        "ok": audit.is_ok(),
        "seed": audit.seed,
        "units": audit.units,
        "checked": audit.checked,
        "disputed": audit.disputed,
        "disputes": audit.disputes.iter().map(dispute).collect::<Value>(),
        "distrusted": audit.distrusted,
        "withdrawn": audit.withdrawn,
        "recorded": audit.is_recorded,
    })
}

impl Args {
    /// The device that was named, or else all that there are.
    fn candidates(&self) -> Result<Vec<Target>> {
        if self.device.devices != [Device::Auto] {
            return only(self.device.targets(false)?, "audit").map(|target| vec![target]);
        }
        let mut candidates = self.device.find(&[Device::All])?;
        // A software adapter is slow, but it is other code than the CPU's. There may be none.
        candidates.extend(self.device.find(&[Device::Gpu]).into_iter().flatten());
        Ok(candidates)
    }
}
