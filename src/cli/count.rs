//! `nqueens count`

use std::path::PathBuf;
use std::time::Duration;

use nqueens::internal::{ChunkList, Counted, Event, Plan, Run, Shard, Target, place_all};
use nqueens::{Error, Method, Progress, Result, Square};
use serde_json::{Value, json};

use super::options::{DeviceOptions, MethodOption, Sizes};
use super::progress::ProgressView;
use super::summary::{Printer, SummaryOptions};
use super::{Exit, output, signals};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nqueens count 8..15
  nqueens count 22 --method color-split --device all --checkpoint q22.ckpt
  nqueens count 24 --shard 3/8 --checkpoint part-3.ckpt
  nqueens count 25 --method color-split --chunks 3839,4079..4080 --by-chunk
  nqueens count 8 --place b4,d5")]
pub struct Args {
    /// A size from 1 to 32, or an inclusive range such as 5..17
    #[arg(value_parser = Sizes::parse, allow_negative_numbers = true)]
    sizes: Sizes,
    #[command(flatten)]
    how: MethodOption,
    #[command(flatten)]
    print: SummaryOptions,
    /// Count the completions of queens on these squares: 3:1,4:3 (ROW:COL from 0) or b4,d5
    #[arg(long, value_name = "SQUARES", value_delimiter = ',', conflicts_with_all = ["checkpoint", "shard", "chunks"])]
    place: Vec<Square>,
    /// Compute only these color-split chunks, such as 7,100..120
    #[arg(long, value_name = "LIST")]
    chunks: Option<ChunkList>,
    /// Save progress in this file, and resume from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Compute only part I of K, counted from 1; `merge` combines the parts' checkpoints
    #[arg(long, value_name = "I/K")]
    shard: Option<Shard>,
    /// Print no progress and no advice
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    device: DeviceOptions,
}

pub fn run(args: &Args) -> Result<Exit> {
    let cancel = &signals::cancel_on_signal();
    let plans = args.plans()?;
    let (settings, targets) = (&args.device.settings()?, &args.device.targets(args.quiet)?);
    let mut printer = Printer::new(&args.print, args.sizes.largest());
    let mut advice = Advice::for_run(args);
    for plan in &plans {
        let mut view = ProgressView::new(format!("N = {}", plan.size), args.quiet);
        let run = Run { plan, placed: &args.place, checkpoint: args.checkpoint.as_deref(), targets, settings, cancel };
        let outcome = run.count(&mut |event| {
            if let Event::Progress(progress) = &event {
                advice.due(progress).for_each(|text| view.note(text));
            }
            view.show(event);
        });
        drop(view);
        if let (Err(Error::Cancelled | Error::Device(_) | Error::Breakdown(_)), Some(path)) =
            (&outcome, &args.checkpoint)
        {
            output::note(format_args!("progress is saved in {}; the same command resumes it", path.display()));
        }
        let counted = outcome?;
        let printed = output::print(printer.lines(&counted.summary, own_keys(&counted, targets)));
        counted.summary.check_published()?;
        printed?;
    }
    Ok(Exit::Done)
}

impl Args {
    /// Refuses what makes no sense before any device is opened.
    fn plans(&self) -> Result<Vec<Plan>> {
        let method = self.how.method;
        let plans: Vec<_> = self
            .sizes
            .iter()
            .map(|size| Plan { size, method, shard: self.shard, chunks: self.chunks.clone() })
            .collect();
        let for_one_size = [
            ("--checkpoint", self.checkpoint.is_some()),
            ("--shard", self.shard.is_some()),
            ("--chunks", self.chunks.is_some()),
            ("--place", !self.place.is_empty()),
        ];
        if let Some((flag, _)) = for_one_size.iter().find(|&&(_, is_given)| is_given && plans.len() > 1) {
            return Err(Error::Input(format!("{flag} takes one size, not a range")));
        }
        if !self.place.is_empty() && method != Method::CarryChain {
            return Err(Error::Input("--place works only with --method carry-chain".into()));
        }
        if self.print.by_chunk && self.shard.is_some() {
            return Err(Error::Input("a shard holds no whole chunk: use --by-chunk when you merge the shards".into()));
        }
        self.print.check_method(method)?;
        place_all(plans[0].size, &self.place)?;
        plans[0].validate()?;
        Ok(plans)
    }
}

fn own_keys(counted: &Counted, targets: &[Target]) -> Value {
    let devices = targets.iter().map(Target::info).map(|info| json!({ "name": info.name, "backend": info.backend }));
    let mut keys = json!({ "devices": devices.collect::<Value>() });
    if counted.summary.method == Method::CarryChain {
        keys["items"] = counted.effort.items.to_string().into();
        keys["steps"] = counted.effort.steps.to_string().into();
    }
    keys
}

/// Tips that are each given once, when a count turns out to be longer than the time beside it.
struct Advice(Vec<(Duration, &'static str)>);

impl Advice {
    fn for_run(args: &Args) -> Self {
        let mut tips = Vec::new();
        if !args.quiet && args.place.is_empty() {
            if args.how.method == Method::CarryChain {
                tips.push((Duration::from_secs(30), "--method color-split is much faster on a board this large"));
            }
            if args.checkpoint.is_none() {
                tips.push((Duration::from_secs(600), "this long run saves nothing: --checkpoint FILE lets it resume"));
            }
        }
        Self(tips)
    }

    fn due(&mut self, progress: &Progress) -> impl Iterator<Item = &'static str> {
        // The first estimates are rough, and a tip cannot be taken back.
        let is_settled = progress.elapsed > Duration::from_millis(1500);
        let length = progress.remaining.filter(|_| is_settled).unwrap_or_default().saturating_add(progress.elapsed);
        self.0.extract_if(.., move |(least, _)| length > *least).map(|(_, text)| text)
    }
}
