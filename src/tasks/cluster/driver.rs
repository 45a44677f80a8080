//! The one process of a cluster that keeps the books. It hands out lists, and enters what comes back.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::time::Duration;

use web_time::Instant;

use super::list_size::ListSize;
use super::messages::{Arrival, Cluster, Introduction, News, Order, Report, decode, encode};
use super::rulings::{Arbiters, is_disputed, results_for};
use crate::error::{Error, Result};
use crate::plan::{Plan, Units};
use crate::store::{Finding, Note};
use crate::tasks::books::Books;
use crate::tasks::progress::{Cancel, Event, Meter, TICK};
use crate::tasks::queue::{Queue, Source};
use crate::tasks::run::{Machine, Run};
use crate::tasks::settle::add_ruling;

/// The time between two reports of a node, which is what the node's death or the driver's loses besides open units.
const LEAST_PATIENCE: Duration = Duration::from_millis(500);
/// That time grows with the cluster, so that the driver hears about a hundred reports a second at the most.
const PATIENCE_FOR_EACH_NODE: Duration = Duration::from_millis(10);
/// How many reports a list is to last for. Neighboring units share work, so lists should not be short.
const REPORTS_IN_A_LIST: u32 = 10;
const SHARES_INTERVAL: Duration = Duration::from_secs(1);

/// A node at work.
struct Seat {
    /// What the queue knows it by.
    number: usize,
    machine: Machine,
    /// What the run knows its workers by.
    devices: Range<usize>,
    list_size: ListSize,
    /// Whether its last list was empty.
    is_dry: bool,
    cost_done: f64,
}

#[derive(Default)]
struct OpenDispute {
    arbiters: Arbiters,
    /// The nodes that were sent the unit.
    asked: BTreeSet<usize>,
}

pub struct Driver<'a, 'b> {
    cluster: &'a mut dyn Cluster,
    plan: &'a Plan,
    units: &'a Units,
    assignment: String,
    run: Run<'a, 'b>,
    queue: Queue<'a>,
    meter: Meter<'a>,
    seats: BTreeMap<String, Seat>,
    seats_given: usize,
    /// The nodes that have yet to answer their assignment.
    joining: BTreeSet<String>,
    disputes: BTreeMap<u32, OpenDispute>,
    /// How many doubts the books had at the last review. `None` calls for the next one.
    doubts_seen: Option<usize>,
}

impl<'a, 'b> Driver<'a, 'b> {
    pub fn new(
        cluster: &'a mut dyn Cluster,
        assignment: String,
        (plan, units): (&'a Plan, &'a Units),
        run: Run<'a, 'b>,
        queue: Queue<'a>,
        meter: Meter<'a>,
    ) -> Self {
        let (seats, seats_given, joining, disputes, doubts_seen) = Default::default();
        Self { cluster, plan, units, assignment, run, queue, meter, seats, seats_given, joining, disputes, doubts_seen }
    }

    /// Ends once every unit has a result that counts, and no dispute is open. Its caller then saves the books.
    pub fn drive(mut self, cancel: &Cancel, settle_here: &dyn Fn(&mut Books) -> Result<()>) -> Result<()> {
        let worked = self.work(cancel, settle_here);
        self.run.end();
        worked
    }

    fn work(&mut self, cancel: &Cancel, settle_here: &dyn Fn(&mut Books) -> Result<()>) -> Result<()> {
        let (mut tick_due, mut shares_due, mut was_deserted) = (Instant::now(), Instant::now(), false);
        while !cancel.is_cancelled() {
            let arrivals = self.cluster.receive(TICK)?;
            let reporters = self.hear(arrivals)?;
            self.review()?;
            if self.queue.is_finished() && self.disputes.is_empty() {
                return Ok(());
            }
            reporters.into_iter().try_for_each(|(node, lasted)| self.send_order(&node, lasted))?;

            let is_complete = self.joining.is_empty() && !self.seats.is_empty();
            let no_node_can_rule = self.disputes.values().all(|dispute| dispute.arbiters.nodes.is_empty());
            if self.queue.is_finished() && is_complete && no_node_can_rule {
                settle_here(self.run.books)?;
            }
            let is_deserted = self.joining.is_empty() && self.seats.is_empty();
            if !std::mem::replace(&mut was_deserted, is_deserted) && is_deserted {
                self.run.books.note(Note::NoNode);
            }
            if Instant::now() >= tick_due {
                tick_due = Instant::now() + TICK;
                self.run.save()?;
                (self.run.books.observe)(Event::Progress(self.meter.read(self.queue.cost_done())));
            }
            if Instant::now() >= shares_due {
                shares_due = Instant::now() + SHARES_INTERVAL;
                self.show_shares();
            }
        }
        Err(Error::Cancelled)
    }

    /// Returns the nodes that wait for an order, each with how long its list lasted if it asks for the next.
    fn hear(&mut self, arrivals: Vec<(String, Arrival)>) -> Result<Vec<(String, Option<Duration>)>> {
        let (mut reporters, mut newcomers) = (Vec::new(), Vec::new());
        for (node, arrival) in arrivals {
            let heard = match arrival {
                Arrival::Joined => {
                    self.cluster.send(&node, &self.assignment)?;
                    self.joining.insert(node);
                    continue;
                }
                Arrival::Report(text) if self.joining.remove(&node) => {
                    self.admit(&node, &text).map(|machine| newcomers.push((node.clone(), machine)))
                }
                Arrival::Report(text) => self.enter(&node, &text).map(|lasted| reporters.push((node.clone(), lasted))),
                Arrival::Left(cause) => {
                    self.leave_out(&node, cause);
                    continue;
                }
            };
            heard.or_else(|cause| self.dismiss(&node, cause.to_string()))?;
        }
        if !newcomers.is_empty() {
            // All at once, since the checkpoint is written anew for a new author.
            let devices = self.run.enlist(newcomers.iter().map(|(_, machine)| machine));
            for ((node, machine), devices) in newcomers.into_iter().zip(devices) {
                let (number, list_size) = (self.seats_given, ListSize::default());
                self.seats_given += 1;
                self.seats
                    .insert(node.clone(), Seat { number, machine, devices, list_size, is_dry: false, cost_done: 0.0 });
                reporters.push((node, Some(Duration::ZERO)));
            }
            self.doubts_seen.take_if(|_| !self.disputes.is_empty());
        }
        Ok(reporters)
    }

    fn admit(&mut self, node: &str, text: &str) -> Result<Machine> {
        let Introduction { mut machine, obstacles } = decode(text)?;
        machine.workers.iter_mut().for_each(|worker| worker.host = node.into());
        for Finding { worker, cause, .. } in &self.run.books.journal.trust().findings {
            if let Some(wrong) =
                worker.as_ref().filter(|wrong| machine.workers.iter().any(|own| own.is_same_device(wrong)))
            {
                return Err(Error::miscount(format!("{wrong} {cause}")));
            }
        }
        let devices = machine.workers.iter().take(machine.devices).map(|worker| worker.device.clone());
        let description = std::iter::once(Vec::from_iter(devices).join(", ")).chain(obstacles);
        self.run.books.note(Note::NodeJoined(node.into(), Vec::from_iter(description).join("; ")));
        Ok(machine)
    }

    fn enter(&mut self, node: &str, text: &str) -> Result<Option<Duration>> {
        let Report { news, advances, lasted } = decode(text)?;
        let seat = self.seats.get_mut(node).ok_or_else(|| Error::input("it reported with no order"))?;
        advances.into_iter().for_each(|(unit, done)| self.queue.advance(unit, done));
        for (own_number, news) in news {
            let device = seat.devices.clone().nth(own_number).ok_or_else(|| Error::input("it named no device"))?;
            match news {
                News::Finished { unit, subtotal } => {
                    self.run.record(unit, subtotal, device)?;
                    self.queue.finish(unit, seat.number);
                    seat.cost_done += self.units.cost(unit);
                    self.doubts_seen.take_if(|_| is_disputed(&results_for(&self.run.books.journal, unit)));
                }
                News::ProbePassed => self.run.pass_probe(device),
                News::ProbeFailed { probe, counted, expected } => self.run.fail_probe(device, probe, counted, expected),
                News::DeviceFailed(cause) => {
                    self.run.books.note(Note::DeviceLeft(Error::device(format!("node {node}: {cause}"))));
                }
            }
        }
        Ok(lasted)
    }

    /// Makes the rulings that are due, and brings the seats, the queue and the disputes in line with what stands.
    fn review(&mut self) -> Result<()> {
        while self.doubts_seen != Some(self.run.books.journal.facts().doubts.len()) {
            self.doubts_seen = Some(self.run.books.journal.facts().doubts.len());
            let standing = self.run.books.journal.standing();
            let is_wrong = |seat: &Seat| seat.devices.clone().any(|own| !standing.trust.trusts(self.run.author(own)));
            let wrong =
                Vec::from_iter(self.seats.iter().filter(|(_, seat)| is_wrong(seat)).map(|(node, _)| node.clone()));
            wrong.iter().try_for_each(|node| self.dismiss(node, "it was found wrong".into()))?;
            self.queue.reopen(&standing.missing(self.units.wanted(self.plan)));

            self.disputes.retain(|unit, _| standing.disputes.contains(unit));
            let new =
                Vec::from_iter(standing.disputes.iter().copied().filter(|unit| !self.disputes.contains_key(unit)));
            if !new.is_empty() {
                self.run.books.save_doubts();
                self.run.books.note(Note::Disputed(new));
            }
            for &unit in &standing.disputes {
                let (journal, results) = (&self.run.books.journal, standing.results_for(unit));
                let machines = self.seats.values().map(|seat| (seat.number, &seat.machine));
                let OpenDispute { arbiters, asked } = self.disputes.entry(unit).or_default();
                *arbiters = Arbiters::among(machines, results, journal);
                asked.retain(|node| arbiters.nodes.contains(node));
                let at_work = || self.seats.values().flat_map(|seat| seat.devices.clone());
                let is_at_work = |author| at_work().any(|device| self.run.author(device) == author);
                if let Some(ruling) = arbiters.ruling_among(results, journal, is_at_work) {
                    // It may end the other disputes too.
                    add_ruling(self.run.books, ruling, results);
                    break;
                }
            }
        }
        Ok(())
    }

    fn send_order(&mut self, node: &str, lasted: Option<Duration>) -> Result<()> {
        let patience = (PATIENCE_FOR_EACH_NODE * self.seats.len() as u32).max(LEAST_PATIENCE);
        let Some(seat) = self.seats.get_mut(node) else { return Ok(()) };
        let Some(lasted) = lasted else { return self.cluster.send(node, &encode(&Order { list: None, patience })) };
        let (number, pace) = (seat.number, (lasted, REPORTS_IN_A_LIST * patience));
        let drawn = seat.list_size.draw(self.units, pace, || self.queue.take_leaving_own_repeats(number));
        // A node with nothing else to do also takes what a slow one could hold up.
        let mut list = Vec::new();
        for (&unit, OpenDispute { arbiters, asked }) in &mut self.disputes {
            if arbiters.nodes.contains(&number) && (asked.is_empty() || drawn.is_empty()) && asked.insert(number) {
                list.push(unit);
            }
        }
        list.extend(drawn);
        let is_alone_dry = || self.seats.values().all(|other| other.number == number || !other.is_dry);
        if list.is_empty() && is_alone_dry() && !self.queue.waits_for(number) {
            list.extend(std::iter::from_fn(|| self.queue.take_own_repeat(number)));
        }
        self.seats.entry(node.into()).and_modify(|seat| seat.is_dry = list.is_empty());
        self.cluster.send(node, &encode(&Order { list: Some(list), patience }))
    }

    fn dismiss(&mut self, node: &str, cause: String) -> Result<()> {
        self.leave_out(node, cause);
        self.cluster.dismiss(node)
    }

    fn leave_out(&mut self, node: &str, cause: String) {
        self.joining.remove(node);
        self.seats.remove(node).into_iter().for_each(|seat| self.queue.release(seat.number));
        self.doubts_seen.take_if(|_| !self.disputes.is_empty());
        self.run.books.note(Note::NodeLeft(node.into(), cause));
    }

    fn show_shares(&mut self) {
        let mut shares =
            Vec::from_iter(self.seats.iter().map(|(node, seat)| (node.clone(), self.meter.share(seat.cost_done))));
        shares.sort_by(|one, other| other.1.total_cmp(&one.1));
        (self.run.books.observe)(Event::Shares(shares));
    }
}
