//! One machine of a cluster. It computes the lists that it is sent, and checks its devices by probes.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use flume::{Receiver, Sender};
use web_time::Instant;

use super::messages::{Assignment, Introduction, News, Order, Report, decode, encode, version};
use super::worklist::Worklist;
use crate::error::{Breakdown, Error, Mismatch, Obstacle, Result};
use crate::plan::{Plan, Units};
use crate::seam::Settings;
use crate::seam::workers::no_thread;
use crate::tasks::count::Counter;
use crate::tasks::probes::Supplier;
use crate::tasks::progress::{Cancel, TICK};
use crate::tasks::run::Machine;
use crate::tasks::scheduler::{Scheduler, Staffing};
use crate::tasks::target::{Device, Target};
use crate::tasks::unit_feed::{Outcome, Shared, UnitFeed};

/// One machine's part in a count on a [`Cluster`](crate::Cluster). Its devices stay open, and work on between orders,
/// until it is dropped.
#[derive(Debug)]
pub struct Node {
    settings: Settings,
    devices: Vec<Device>,
    /// To and from its thread, which the first order starts.
    line: Option<(Sender<Order>, Receiver<Result<Report>>)>,
}

impl Node {
    /// A node that works with these settings, as far as the driver leaves them to it.
    pub fn new(settings: Settings) -> Self {
        Self { settings, devices: Vec::new(), line: None }
    }

    /// Chooses its devices, whatever the driver says.
    #[must_use]
    pub fn devices(self, devices: impl IntoIterator<Item = Device>) -> Self {
        Self { devices: devices.into_iter().collect(), ..self }
    }

    /// Takes an order of the driver, and returns the report once that is due. After an error it is of no more use.
    pub fn answer(&mut self, order: &str) -> Result<String> {
        let Some((orders, reports)) = &self.line else { return self.begin(order).map(|ready| encode(&ready)) };
        // If the thread has ended, its last report says why.
        let _ = orders.send(decode(order)?);
        reports.recv().unwrap_or_else(|_| Err(Error::device("its work has stopped"))).map(|report| encode(&report))
    }

    fn begin(&mut self, order: &str) -> Result<Introduction> {
        let (theirs, ours) = (&decode::<serde_json::Value>(order)?["version"], version());
        if *theirs != ours {
            let theirs = theirs.as_str().unwrap_or("another");
            return Err(Error::input(format!("it has version {ours}, and the driver has {theirs}")));
        }
        let Assignment { n, method, puzzle, devices, threads, memory, .. } = decode(order)?;
        let puzzle = puzzle.map(|text| text.parse()).transpose()?;
        let plan = puzzle.into_iter().fold(Counter::new(n).method(method), Counter::puzzle).plan()?;
        let asked: Vec<Device> = devices.iter().map(|name| name.parse()).collect::<Result<_>>()?;
        let (targets, obstacles) = find(if self.devices.is_empty() { &asked } else { &self.devices })?;
        let mut settings = self.settings.clone();
        (settings.threads, settings.memory) = (threads.unwrap_or(settings.threads), memory.unwrap_or(settings.memory));
        let (settings, machine) = (settings.fitted(plan.size, targets.len())?, Machine::with(&targets));

        let ((order_sender, orders), (reports, report_receiver)) = (flume::unbounded(), flume::unbounded());
        let work = move || serve(&plan, &targets, &settings, orders, &reports);
        thread::Builder::new().spawn(work).map_err(no_thread)?;
        self.line = Some((order_sender, report_receiver));
        let obstacles = obstacles.iter().filter(|&obstacle| *obstacle != Obstacle::NoCard);
        Ok(Introduction { machine, obstacles: obstacles.map(Obstacle::to_string).collect() })
    }
}

/// With the reasons, if it had to settle for the CPU.
fn find(devices: &[Device]) -> Result<(Vec<Target>, Vec<Obstacle>)> {
    if !matches!(devices, [] | [Device::Auto]) {
        return Target::find_with_obstacles(devices, None);
    }
    match Target::find(&[Device::Gpus], None) {
        Err(Error::Device(Breakdown::NoAdapter { obstacles, .. })) => Ok((vec![Target::Cpu], obstacles)),
        found => Ok((found?, Vec::new())),
    }
}

/// Until the node is dropped.
fn serve(
    plan: &Plan,
    targets: &[Target],
    settings: &Settings,
    orders: Receiver<Order>,
    reports: &Sender<Result<Report>>,
) {
    let (units, cancel, worklist) = (&*Units::of_board(plan), &Cancel::new(), &Worklist::default());
    let scheduler = Scheduler { plan, units, targets, settings, cancel, staffing: Staffing::ThreadForEachDevice };
    let (shared, working) = (&Shared::new(scheduler, worklist), &AtomicUsize::new(targets.len()));
    let mut supplier = Supplier::new(&units.method, (0..units.method.unit_count()).collect(), targets);
    let (sender, outcomes) = flume::unbounded();
    thread::scope(|scope| {
        let _stopping = scopeguard::guard((), |()| {
            cancel.cancel();
            worklist.close();
        });
        for device in 0..targets.len() {
            let feed = UnitFeed::new(shared, device, sender.clone());
            scope.spawn(move || {
                let _leaving = scopeguard::guard((), |()| {
                    worklist.release(device);
                    working.fetch_sub(1, Ordering::Release);
                });
                pollster::block_on(feed.work());
            });
        }
        for Order { list, patience } in orders {
            list.into_iter().for_each(|list| worklist.add(list));
            let due = Instant::now() + patience;
            loop {
                shared.supply_probe(&mut supplier);
                if worklist.is_report_urgent(TICK.min(patience)) || Instant::now() >= due {
                    break;
                }
            }
            // Read first, so that the news hold the last words of any device that it does not count.
            let has_devices = working.load(Ordering::Acquire) > 0;
            let mut report = worklist.report();
            report.news = outcomes.try_iter().map(|(device, outcome)| (device, news_of(outcome))).collect();
            let is_over = !has_devices && report.news.is_empty();
            let _ = reports.send(if is_over { Err(Error::device("it has no device left")) } else { Ok(report) });
        }
    });
}

fn news_of(outcome: Outcome) -> News {
    match outcome {
        Outcome::Finished { unit, subtotal } => News::Finished { unit, subtotal },
        Outcome::ProbePassed => News::ProbePassed,
        Outcome::ProbeFailed(mismatch) => {
            let Mismatch { probe, counted, expected, .. } = *mismatch;
            News::ProbeFailed { probe, counted, expected }
        }
        Outcome::Failed(cause) => News::DeviceFailed(cause.to_string()),
    }
}
