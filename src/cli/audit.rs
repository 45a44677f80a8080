//! `nqueens audit`

use std::path::PathBuf;

use nqueens::{Auditor, Checkpoint, Device, Dispute, Result, Target};

use super::options::{DeviceOptions, only, up_to};
use super::progress::ProgressView;
use super::{Exit, output};

#[derive(clap::Args)]
#[command(after_help = "\
Here `auto` means the device that computed the least of the file.

Example:
  nqueens audit q22.ckpt --sample 100 --seed 7 --device cpu")]
pub struct Args {
    /// A checkpoint file; units that disagree are marked in it as suspect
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

    let mut lines = String::new();
    for Dispute { unit, stored, worker, found, .. } in &audit.disputes {
        let worker = output::worker(worker.as_ref());
        lines += &format!("unit {unit}: the file has {stored} by {worker}, and the audit found {found}\n");
    }
    let (wrong, checked, name) = (audit.disputes.len(), audit.checked, output::target(target));
    let printed = output::print_line(format_args!("{lines}{} of {checked} units agree on {name}", checked - wrong));
    Ok(super::conclude(if wrong == 0 { Exit::Done } else { Exit::Wrong }, printed))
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
