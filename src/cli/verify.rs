//! `nqueens verify`

use std::time::Instant;

use nqueens::{Device, Error, Method, Mismatch, NumberList, Result, Target, Verdict, Verifier};
use serde_json::{Value, json};

use super::advice::reproduction;
use super::options::{DeviceOptions, MethodOption, TableOrJson, only, parse_sizes, up_to};
use super::{Exit, output};

#[derive(clap::Args)]
#[command(mut_arg("method", |method| method.default_value(Method::default().name())))]
#[command(after_help = "\
Small boards are checked whole, larger ones by a seeded sample. Here `auto` means `gpu`.

Examples:
  nqueens verify 1..32
  nqueens verify 28 --method color-split --device cpu --sample 500 --seed 7")]
pub struct Args {
    /// A size from 1 to 32, an inclusive range such as 5..17, or a list such as 8,10,12
    #[arg(value_parser = parse_sizes, allow_negative_numbers = true)]
    sizes: NumberList,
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
    args.sizes.iter().try_for_each(|n| args.how.for_size(n).require(n, &[]))?;
    let or_gpu = |device: &Device| if *device == Device::Auto { Device::Gpu } else { device.clone() };
    let devices: Vec<_> = args.device.devices.iter().map(or_gpu).collect();
    let (target, settings) = (only(args.device.find(&devices)?, "verify")?, args.device.settings());
    let (name, mut last_method) = (output::target(&target), None);
    for n in args.sizes.iter() {
        let (method, started) = (args.how.for_size(n), Instant::now());
        let verifier = Verifier::new(n, method).sample(args.sample as usize, args.seed);
        let verdict = args.probe.iter().fold(verifier, Verifier::probe).run(&target, &settings)?;
        let seconds = started.elapsed().as_secs_f64();
        let printed = match args.format {
            TableOrJson::Json => output::print_line(args.object(n, method, &target, &verdict, seconds)),
            TableOrJson::Table if last_method.replace(method) == Some(method) => {
                output::print(args.row(n, &verdict, seconds))
            }
            TableOrJson::Table => {
                output::print(format_args!("{name} by {method}\n{TITLES}\n{}", args.row(n, &verdict, seconds)))
            }
        };
        if let Some(mismatch @ Mismatch { probe, counted, expected, .. }) = &verdict.mismatch {
            let command = reproduction(mismatch);
            return Err(Error::Miscount(format!(
                "N = {n}: {name} counted {counted} in {probe}, where the reference counts {expected}. To reproduce it:\n  {command}"
            )));
        }
        printed?;
    }
    Ok(Exit::Done)
}

const TITLES: &str = " N  Scope     Probes  Non-zero     Solutions         Time  Result";

impl Args {
    fn row(&self, n: u32, verdict: &Verdict, seconds: f64) -> String {
        let Verdict { probes, nonzero, solutions, variants, variants_missed, .. } = verdict;
        let scope = if verdict.is_whole_board { "whole" } else { "sample" };
        let (time, result) = (output::duration(seconds), if verdict.mismatch.is_some() { "MISMATCH" } else { "ok" });
        let mut row = format!("{n:>2}  {scope:<6}  {probes:>8}  {nonzero:>8}  {solutions:>12}  {time:>11}  {result}\n");
        if !variants.is_empty() {
            row += &format!("    shaders reached: {}\n", Vec::from_iter(variants.clone()).join(", "));
        }
        if !variants_missed.is_empty() && self.probe.is_none() {
            row += &format!(
                "    NOT reached, so raise --sample: {}\n",
                Vec::from_iter(variants_missed.clone()).join(", ")
            );
        }
        row
    }

    fn object(&self, n: u32, method: Method, target: &Target, verdict: &Verdict, seconds: f64) -> Value {
        let Verdict { is_whole_board, probes, nonzero, solutions, mismatch, .. } = verdict;
        let describe = |mismatch @ Mismatch { probe, counted, expected, .. }: &Mismatch| json!({ "probe": probe, "counted": counted.to_string(), "expected": expected.to_string(), "command": reproduction(mismatch) });
        let worker = target.worker();
        json!({
            "n": n,
            "method": method,
            "device": worker.device,
            "backend": worker.backend,
            "ok": mismatch.is_none(),
            "whole": is_whole_board,
            "seed": self.seed.to_string(),
            "probes": probes,
            "nonzero": nonzero,
            "solutions": solutions.to_string(),
            "seconds": seconds,
            "mismatch": mismatch.as_ref().map(describe),
            "variants": verdict.variants,
            "variants_missed": verdict.variants_missed,
        })
    }
}
