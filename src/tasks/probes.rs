//! Checks the devices while they count: small pieces of the run's own work, solved by the reference
//! on the host, are slipped in among their units.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Instant;

use fastrand::Rng;

use crate::seam::Method;

/// The host rests this many times as long as a probe took, so checking costs about 1% of one thread.
const REST: u32 = 99;

enum Slot<P> {
    Empty,
    Waiting(P, u128),
    Taken(P, u128),
}

/// Each device has at most one probe at a time.
pub struct Probes<P>(Vec<Mutex<Slot<P>>>);

impl<P: Clone> Probes<P> {
    pub fn new(devices: usize) -> Self {
        Self((0..devices).map(|_| Mutex::new(Slot::Empty)).collect())
    }

    /// Makes probes until the sender of `ended` is dropped: of the run's own `units` and, in turn with
    /// those, of each shader variant, since a few units may take most of the time.
    pub fn supply<M: Method<Piece = P>>(
        &self,
        method: &M,
        units: &[u32],
        ended: &Receiver<()>,
        stopped: &dyn Fn() -> bool,
    ) {
        let mut rng = Rng::new();
        let mut variant_units = method.variant_units().into_iter().cycle();
        for turn in 0u64.. {
            let Some(&own) = rng.choice(units) else { return };
            let unit = if turn % 2 == 0 { variant_units.next().unwrap_or(own) } else { own };
            let started = Instant::now();
            if let Some(probe) = method.probe(unit, &mut rng) {
                let Some(expected) = method.reference(&probe, stopped) else { return };
                for mut slot in self.0.iter().map(|slot| slot.lock().unwrap()) {
                    if matches!(*slot, Slot::Empty) {
                        *slot = Slot::Waiting(probe.clone(), expected);
                    }
                }
            }
            if ended.recv_timeout(REST * started.elapsed()) != Err(RecvTimeoutError::Timeout) {
                return;
            }
        }
    }

    pub fn take(&self, device: usize) -> Option<P> {
        let mut slot = self.0[device].lock().unwrap();
        let Slot::Waiting(probe, expected) = &*slot else { return None };
        let probe = probe.clone();
        *slot = Slot::Taken(probe.clone(), *expected);
        Some(probe)
    }

    /// Returns the probe and the reference's count if the device's differs.
    pub fn judge(&self, device: usize, subtotal: u128) -> Option<(P, u128)> {
        match std::mem::replace(&mut *self.0[device].lock().unwrap(), Slot::Empty) {
            Slot::Taken(probe, expected) => (subtotal != expected).then_some((probe, expected)),
            _ => unreachable!("a device finished a probe that it never took"),
        }
    }
}
