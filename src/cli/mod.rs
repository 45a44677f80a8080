//! The command line: one file for each command, and the few pieces that they share.

mod advice;
mod audit;
mod bench;
mod by_square;
mod by_unit;
mod campaign;
mod chart;
mod check;
mod cluster;
mod compare;
mod count;
mod devices;
mod distrust;
mod drawing;
mod estimate;
mod evidence;
mod gate;
mod gpu_advice;
mod input;
mod list;
mod merge;
mod options;
mod output;
mod profile;
mod progress;
mod ranking;
mod scorecard;
mod sheet;
mod signals;
mod slower_method;
mod solve;
mod status;
mod summary;
mod table;
mod verify;
mod workers;

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};
use nqueens::{Error, Result};

// What the Python package shares with the command, so that both say and draw the same.
pub use self::advice::{explain, explain_note};
pub use self::cluster::run_on_cluster;
pub use self::devices::adapter_object;
pub use self::estimate::estimate_object;
pub use self::progress::{ProgressView, describe_progress};
pub use self::sheet::{draw_board, draw_heat_map};
pub use self::verify::judge;

const EXAMPLES: &str = "\
Examples:
  nqueens count 8..15                     Count a range of boards
  nqueens count 22 --checkpoint q22.ckpt  Save progress, and resume from it
  nqueens count 8 --place b4,d5           Complete a partly filled board
  nqueens list 8 --unique --format board  Draw the 12 classes of N = 8
  nqueens verify 1..32                    Check this GPU against the reference
  nqueens bench --output mine.json        Benchmark it, and save the report

Exit codes:
  0 done   1 a wrong count or board   2 bad input   3 a device or file failed
  4 units missing   129, 130, 143 stopped by a signal";

/// An exact N-Queens counter for any GPU or CPU
#[derive(Parser)]
#[command(name = "nqueens", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Count the solutions of one board or a range of them
    Count(count::Args),
    /// Check a device against the reference solver
    Verify(verify::Args),
    /// List the GPU adapters
    Devices(devices::Args),
    /// Score devices on fixed workloads, or burn them in
    Bench(bench::Args),
    /// Rank saved benchmark reports
    Compare(compare::Args),
    /// Predict a count's time and total from a sample of its work
    Estimate(estimate::Args),
    /// Show the progress of checkpoint files
    Status(status::Args),
    /// Combine checkpoint files into a total
    Merge(merge::Args),
    /// Recompute a sample of checkpoints' units, and settle disputes
    Audit(audit::Args),
    /// Withdraw all results of a worker from checkpoint files, or take that back
    Distrust(distrust::Args),
    /// Print or draw the solutions themselves
    List(list::Args),
    /// Print one solution at once, for any size up to ten million
    Solve(solve::Args),
    /// Say whether boards are valid
    Check(check::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(nqueens completions bash)")]
    Completions { shell: clap_complete::Shell },
}

/// The exit codes, but for those of signals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Done = 0,
    Wrong = 1,
    BadInput = 2,
    Failed = 3,
    UnitsMissing = 4,
}

impl Exit {
    /// Of two outcomes, the one to exit with: a wrong result before all else, then the first failure.
    fn or(self, later: Self) -> Self {
        if self == Self::Done || later == Self::Wrong { later } else { self }
    }
}

/// wgpu panics when a device is lost. The library catches that and reports it as an error.
pub fn hush_lost_devices() {
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("wgpu_core.rs")) {
            report_panic(panic);
        }
    }));
}

/// Returns the exit code. The first argument is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let outcome = match Cli::parse_from(arguments).command {
        Command::Count(args) => count::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Devices(args) => devices::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::Estimate(args) => estimate::run(&args),
        Command::Status(args) => status::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Audit(args) => audit::run(&args),
        Command::Distrust(args) => distrust::run(&args),
        Command::List(args) => list::run(&args),
        Command::Solve(args) => solve::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Completions { shell } => completions(shell),
    };
    profile::show_all();
    exit_code(outcome)
}

fn exit_code(outcome: Result<Exit>) -> u8 {
    match outcome {
        Ok(exit) => exit as u8,
        Err(Error::Cancelled) => signals::exit_code(),
        Err(error) => report(&error) as u8,
    }
}

/// Prints an error, and returns the exit code that it calls for.
fn report(error: &Error) -> Exit {
    if output::is_closed_pipe(error) {
        return Exit::Done;
    }
    output::say("error", advice::explain(error));
    match error {
        Error::Miscount(_) => Exit::Wrong,
        Error::Input(_) => Exit::BadInput,
        _ => Exit::Failed,
    }
}

/// The exit code of a command that has its verdict and tried to print it. A reader that left early
/// must not turn a bad verdict into success.
fn conclude(verdict: Exit, printed: Result<()>) -> Exit {
    verdict.or(printed.map_or_else(|error| report(&error), |()| Exit::Done))
}

fn completions(shell: clap_complete::Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "nqueens", &mut script);
    output::print(String::from_utf8_lossy(&script))?;
    Ok(Exit::Done)
}
