//! Nodes that count, each on a thread.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use super::run;
use crate::error::{Error, Result};
use crate::plan::Summary;
use crate::seam::Settings;
use crate::store::Checkpoint;
use crate::tasks::cluster::{Arrival, Cluster, Node};
use crate::tasks::{Counter, Device};

struct OnThreads {
    orders: BTreeMap<String, Sender<String>>,
    arrivals: Receiver<(String, Arrival)>,
}

impl OnThreads {
    fn new(nodes: impl IntoIterator<Item = (&'static str, Node)>) -> Self {
        let (sender, arrivals) = mpsc::channel();
        let start = |(name, mut node): (&'static str, Node)| {
            let (sender, (orders, inbox)) = (sender.clone(), mpsc::channel::<String>());
            sender.send((name.into(), Arrival::Joined)).unwrap();
            thread::spawn(move || {
                for order in inbox {
                    let order = if name == "old" { order.replace("(source ", "(source 0") } else { order };
                    let arrival =
                        node.answer(&order).map_or_else(|error| Arrival::Left(error.to_string()), Arrival::Report);
                    let _ = sender.send((name.into(), arrival));
                }
            });
            (name.to_owned(), orders)
        };
        Self { orders: nodes.into_iter().map(start).collect(), arrivals }
    }
}

impl Cluster for OnThreads {
    fn receive(&mut self, patience: Duration) -> Result<Vec<(String, Arrival)>> {
        if self.orders.is_empty() {
            return Err(Error::device("no node is left"));
        }
        let arrival = self.arrivals.recv_timeout(patience).ok();
        if let Some((node, Arrival::Left(_))) = &arrival {
            self.orders.remove(node);
        }
        Ok(Vec::from_iter(arrival))
    }

    fn send(&mut self, node: &str, order: &str) -> Result<()> {
        self.orders[node].send(order.into()).map_err(|_| Error::device("its thread has ended"))
    }

    fn dismiss(&mut self, node: &str) -> Result<()> {
        self.orders.remove(node);
        Ok(())
    }
}

fn node(devices: &str) -> Node {
    node_with(devices, Settings::default())
}

fn node_with(devices: &str, settings: Settings) -> Node {
    let devices = devices.split(',').map(|name| name.parse::<Device>().unwrap());
    Node::new(Settings { threads: NonZeroUsize::MIN, ..settings }).devices(devices)
}

fn count(n: u32, nodes: impl IntoIterator<Item = (&'static str, Node)>) -> (Result<Summary>, String, Checkpoint) {
    let folder = tempfile::tempdir().unwrap();
    let (outcome, notes) = run(&Counter::new(n), &folder.path().join("run"), &mut OnThreads::new(nodes));
    (outcome, notes, Checkpoint::read(folder.path().join("run")).unwrap())
}

#[test]
fn nodes_count_and_probe_and_those_that_cannot_are_named() {
    let nodes = [("a", node("cpu")), ("b", node("cpu")), ("old", node("cpu")), ("bare", node("no such card"))];
    let (outcome, notes, file) = count(18, nodes);
    let summary = outcome.unwrap();
    assert_eq!((summary.total, summary.unique), (Some(666_090_624), Some(83_263_591)));
    assert!(
        notes.contains("node old is left out: it has version") && notes.contains("node bare is left out"),
        "{notes}"
    );
    assert!(file.summary().unwrap().probes > 0 && file.credits().contributions.len() == 2);
}

#[cfg(feature = "faults")]
#[test]
fn a_lost_card_leaves_its_units_to_its_node_and_a_wrong_one_is_caught() {
    if crate::gpu::testing::adapter().is_none() {
        return;
    }
    let faulty = |devices, fault: &str| {
        let mut settings = Settings::default();
        settings.gpu.fault = Some(fault.into());
        node_with(devices, settings)
    };
    let (outcome, notes, _) = count(17, [("a", faulty("gpu,cpu", "lost@0"))]);
    assert_eq!(outcome.unwrap().total, Some(95_815_104), "{notes}");

    let (outcome, notes, _) = count(17, [("a", faulty("gpu", "lost@0"))]);
    assert!(outcome.is_err() && notes.contains("node a is left out: it has no device left"), "{notes}");

    let (outcome, notes, file) = count(17, [("a", faulty("gpu", "miscount"))]);
    assert!(outcome.is_err() && notes.contains("on a failed a probe"), "{notes}");
    assert_eq!(file.summary().unwrap().units_done, 0);
}
