//! What runs on devices. Each result has the fields of its class in Python, as a dictionary or as the command's JSON.

use std::path::PathBuf;

use nqueens::{
    BenchEvent, BenchSuite, Cancel, Counter, Device, Estimator, Event, Method, Summary, Target, Verifier, cli,
    cpu_first,
};
use pyo3::prelude::*;

use crate::arguments::{self, Seed, Size, Start, Threads, Whole, one_target, settings, targets};
use crate::background;
use crate::errors::exception;

#[derive(IntoPyObject)]
pub struct Count {
    n: u32,
    total: Option<u128>,
    unique: Option<u128>,
    half_turn: Option<u128>,
    quarter_turn: Option<u128>,
    method: &'static str,
    published: String,
    seconds: f64,
}

fn counter(start: &Start, method: Option<&str>, threads: Option<Threads>) -> PyResult<Counter> {
    /// With no more rows to fill, starting threads takes longer than the search.
    const ROWS_FOR_ONE_THREAD: u32 = 11;
    let puzzle = start.puzzle()?;
    let is_small = puzzle.n() - puzzle.placed().len() as u32 <= ROWS_FOR_ONE_THREAD;
    let threads = threads.or(is_small.then_some(Whole(1)));
    let counter = Counter::new(puzzle.n()).puzzle(puzzle).settings(settings(threads));
    Ok(arguments::method(method)?.into_iter().fold(counter, Counter::method))
}

/// Runs `task` on the devices. With `auto`, the CPU goes first if the task `may_start_over`.
fn on_devices<T: Send + 'static>(
    view: &Bound<'_, PyAny>,
    (counter, device, may_start_over): (Counter, &str, bool),
    task: fn(&Counter, &mut dyn FnMut(Event)) -> nqueens::Result<T>,
) -> PyResult<T> {
    let devices = arguments::devices(device)?;
    background::run(view, move |cancel, observe| {
        let run = |targets: Vec<Target>, cancel: &Cancel, observe: &mut dyn FnMut(Event)| {
            task(&counter.clone().targets(targets).cancel_with(cancel), observe)
        };
        if may_start_over && devices == [Device::Auto] {
            cpu_first(
                cancel,
                || one_target(&devices),
                observe,
                |target, cancel, observe| run(vec![target], cancel, observe),
            )
        } else {
            run(targets(&devices)?, cancel, observe)
        }
    })
}

#[pyfunction]
pub fn count(
    start: Start,
    method: Option<&str>,
    device: &str,
    threads: Option<Threads>,
    checkpoint: Option<PathBuf>,
    view: &Bound<'_, PyAny>,
) -> PyResult<Count> {
    let counter = checkpoint.iter().fold(counter(&start, method, threads)?, Counter::checkpoint);
    // A checkpoint would keep the CPU's false start, and count it as a run.
    let Summary { plan, total, unique, half_turn, quarter_turn, published, elapsed, .. } =
        on_devices(view, (counter, device, checkpoint.is_none()), |counter, observe| counter.run(observe))?;
    let (n, method, published, seconds) =
        (plan.n(), plan.method().name(), published.to_string(), elapsed.as_secs_f64());
    Ok(Count { n, total, unique, half_turn, quarter_turn, method, published, seconds })
}

/// The rows, and their picture.
#[pyfunction]
pub fn by_square(
    start: Start,
    device: &str,
    threads: Option<Threads>,
    view: &Bound<'_, PyAny>,
) -> PyResult<(Vec<Vec<u128>>, String)> {
    let counts = on_devices(view, (counter(&start, None, threads)?, device, true), |counter, observe| {
        counter.by_square(observe)
    })?;
    let picture = cli::draw_heat_map(&counts);
    Ok((counts.rows, picture))
}

#[pyfunction]
pub fn estimate(
    start: Start,
    method: Option<&str>,
    device: &str,
    threads: Option<Threads>,
    seconds: f64,
    seed: Option<Seed>,
    view: &Bound<'_, PyAny>,
) -> PyResult<String> {
    let plan = counter(&start, method, threads)?.plan().map_err(exception)?;
    let (n, method, seed) = (plan.n(), plan.method(), seed.map_or_else(|| fastrand::u32(..).into(), |seed| seed.0));
    let estimator =
        Estimator::new(n, method).puzzle(start.puzzle()?).duration(arguments::duration(seconds)?).seed(seed);
    let devices = arguments::devices(device)?;
    background::run(view, move |_, _| {
        let target = one_target(&devices)?;
        let found = estimator.run(&target, &settings(threads))?;
        Ok(cli::estimate_object(n, method, &target, seed, &found).to_string())
    })
}

#[derive(IntoPyObject)]
pub struct Verification {
    n: u32,
    method: &'static str,
    device: String,
    whole: bool,
    probes: usize,
    solutions: u128,
}

#[pyfunction]
pub fn verify(
    n: Size,
    method: Option<&str>,
    device: &str,
    sample: Whole<1, 1_000_000_000>,
    seed: Seed,
    view: &Bound<'_, PyAny>,
) -> PyResult<Vec<Verification>> {
    let (n, devices) = (n.0 as u32, arguments::devices(device)?);
    let methods = match method {
        None | Some("all") => {
            Vec::from_iter(Method::ALL.iter().copied().filter(|method| method.require(n, &[]).is_ok()))
        }
        named => vec![arguments::method(named)?.unwrap_or_else(|| Method::fastest(n))],
    };
    background::run(view, move |cancel, _| {
        let target = one_target(&devices)?;
        let check = |method: Method| {
            let verdict = Verifier::new(n, method).sample(sample.0 as usize, seed.0).run(&target, &settings(None))?;
            cli::judge(n, method, &target, &verdict)?;
            let nqueens::Verdict { is_whole_board: whole, probes, solutions, .. } = verdict;
            Ok(Verification { n, method: method.name(), device: target.worker().device, whole, probes, solutions })
        };
        methods.into_iter().take_while(|_| !cancel.is_cancelled()).map(check).collect()
    })
}

#[pyfunction]
pub fn bench(
    method: Option<&str>,
    device: &str,
    threads: Option<Threads>,
    seconds: Option<f64>,
    view: &Bound<'_, PyAny>,
) -> PyResult<String> {
    let suite = match method {
        None | Some("all") => BenchSuite::new(),
        named => {
            let method = arguments::method(named)?.unwrap_or_else(|| Method::fastest(nqueens::MAX_N));
            BenchSuite::new().workloads([method.into()])
        }
    };
    let suite = seconds.map(arguments::duration).transpose()?.into_iter().fold(suite, BenchSuite::duration);
    let devices = arguments::devices(device)?;
    background::run(view, move |cancel, observe| {
        let outcome = suite.cancel_with(cancel).run(&targets(&devices)?, &settings(threads), |event| {
            if let BenchEvent::Progress(progress) = event {
                observe(Event::Progress(progress));
            }
        })?;
        let report = serde_json::to_string(&outcome.results).expect("plain data");
        outcome.errors.into_iter().next().map_or(Ok(report), Err)
    })
}

#[pyfunction]
pub fn devices(py: Python<'_>) -> PyResult<Vec<String>> {
    let adapters = py.detach(|| nqueens::adapters(None)).map_err(exception)?;
    Ok(adapters.iter().map(|adapter| cli::adapter_object(adapter).to_string()).collect())
}
