//! `nqueens verify`

use std::time::Instant;

use nqueens::internal::{Scope, Size, Target, Verdict, verify};
use nqueens::{Device, Error, Mismatch, Result};
use serde_json::json;

use super::advice::reproduction;
use super::options::{DeviceOptions, MethodOption, Sizes, TableOrJson, only, up_to};
use super::{Exit, output};

#[derive(clap::Args)]
#[command(after_help = "\
Small boards are checked whole, larger ones by a seeded sample. Here `auto` means `gpu`.

Examples:
  nqueens verify 1..32
  nqueens verify 28 --method color-split --device cpu --sample 500 --seed 7")]
pub struct Args {
    /// A size from 1 to 32, or an inclusive range such as 5..17
    #[arg(value_parser = Sizes::parse, allow_negative_numbers = true)]
    sizes: Sizes,
    #[command(flatten)]
    how: MethodOption,
    /// Probes to compare on each board that is too large to check whole
    #[arg(long, value_name = "COUNT", default_value = "64", value_parser = up_to::<1_000_000_000>)]
    sample: u32,
    /// Picks the sample
    #[arg(long, value_name = "S", default_value = "0")]
    seed: u64,
    /// Compare only this probe, as a mismatch report gives it
    #[arg(long, conflicts_with_all = ["sample", "seed"])]
    probe: Option<String>,
    /// How to print the results; JSON is one object a line
    #[arg(long, value_enum, default_value = "table")]
    format: TableOrJson,
    #[command(flatten)]
    device: DeviceOptions,
}

pub fn run(args: &Args) -> Result<Exit> {
    let or_gpu = |device: &Device| if *device == Device::Auto { Device::Gpu } else { device.clone() };
    let devices: Vec<_> = args.device.devices.iter().map(or_gpu).collect();
    let (target, settings) = (only(args.device.select(&devices)?.targets, "verify")?, args.device.settings()?);
    let scope =
        args.probe.as_deref().map_or(Scope::Sample { count: args.sample as usize, seed: args.seed }, Scope::Probe);
    let mut header = format!(
        "{} by {}\n N  Scope     Probes  Non-zero     Solutions         Time  Result\n",
        output::printable(&target.label()),
        args.how.method
    );
    for size in args.sizes.iter() {
        let started = Instant::now();
        let verdict = verify(size, args.how.method, &target, &settings, &scope)?;
        let line = args.line(size, &target, &verdict, started.elapsed().as_secs_f64());
        let above = if args.format == TableOrJson::Table { std::mem::take(&mut header) } else { String::new() };
        let printed = output::print_line(above + &line);
        if let Some(mismatch @ Mismatch { probe, counted, expected, .. }) = &verdict.mismatch {
            let command = reproduction(mismatch);
            return Err(Error::Miscount(format!(
                "N = {size}: {} counted {counted} in {probe}, where the reference counts {expected}. To reproduce it:\n  {command}",
                target.label()
            )));
        }
        printed?;
    }
    Ok(Exit::Done)
}

impl Args {
    fn line(&self, size: Size, target: &Target, verdict: &Verdict, seconds: f64) -> String {
        let &Verdict { is_whole_board, probes, nonzero, solutions, ref mismatch } = verdict;
        if self.format == TableOrJson::Table {
            let scope = if is_whole_board { "whole" } else { "sample" };
            let (n, time, result) =
                (size.get(), output::duration(seconds), if mismatch.is_some() { "MISMATCH" } else { "ok" });
            return format!("{n:>2}  {scope:<6}  {probes:>8}  {nonzero:>8}  {solutions:>12}  {time:>11}  {result}");
        }
        let describe = |mismatch @ Mismatch { probe, counted, expected, .. }: &Mismatch| json!({ "probe": probe, "counted": counted.to_string(), "expected": expected.to_string(), "command": reproduction(mismatch) });
        let info = target.info();
        let object = json!({
            "n": size.get(),
            "method": self.how.method,
            "device": info.name,
            "backend": info.backend,
            "ok": mismatch.is_none(),
            "whole": is_whole_board,
            "seed": self.seed.to_string(),
            "probes": probes,
            "nonzero": nonzero,
            "solutions": solutions.to_string(),
            "seconds": seconds,
            "mismatch": mismatch.as_ref().map(describe),
        });
        object.to_string()
    }
}
