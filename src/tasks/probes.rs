//! Checks the devices while they count: small pieces of the run's own work, solved by the reference
//! on the host, are slipped in among their units.

use std::sync::Mutex;

use fastrand::Rng;
use web_time::Instant;

use super::target::Target;
use crate::methods::{AnyMethod, Work};

/// The host rests this many times as long as a probe took, so checking costs about 1% of one thread.
const REST: u32 = 99;
/// Many units yield no probe, and a rest after such a draw can outlast a short run, which would go unchecked.
/// So there is no rest before the first probe, unless it takes more draws than this.
const EAGER_DRAWS: usize = 32;

/// Draws probes from the run's own units and, in turn with those, from each shader variant: the
/// variants that take most of a run's time may have few of its units.
pub struct Supplier<'m> {
    method: &'m AnyMethod,
    own_units: Vec<u32>,
    variant_units: Vec<u32>,
    drawn: usize,
    has_supplied: bool,
    due: Instant,
    rng: Rng,
}

impl<'m> Supplier<'m> {
    pub fn new(method: &'m AnyMethod, own_units: Vec<u32>, targets: &[Target]) -> Self {
        let has_gpu = targets.iter().any(|target| target.adapter().is_some());
        let variant_units = if has_gpu { method.variant_units() } else { Vec::new() };
        Self { method, own_units, variant_units, drawn: 0, has_supplied: false, due: Instant::now(), rng: Rng::new() }
    }

    /// A probe with its right subtotal, if the rest is over and the draw finds one.
    pub fn next(&mut self, stopped: &dyn Fn() -> bool) -> Option<(Work, u128)> {
        let started = Some(Instant::now()).filter(|&now| now >= self.due)?;
        let own = *self.rng.choice(&self.own_units)?;
        let of_variant =
            (self.drawn / 2).checked_rem(self.variant_units.len()).filter(|_| self.drawn.is_multiple_of(2));
        self.drawn += 1;
        let probe = self.method.probe(of_variant.map_or(own, |index| self.variant_units[index]), &mut self.rng);
        let solved = probe.and_then(|probe| self.method.reference(&probe, stopped).map(|expected| (probe, expected)));
        self.has_supplied |= solved.is_some();
        if self.has_supplied || self.drawn > EAGER_DRAWS {
            self.due = Instant::now() + REST * started.elapsed();
        }
        solved
    }
}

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

    /// Whether some device is done with its last probe.
    pub fn has_room(&self) -> bool {
        self.0.iter().any(|slot| matches!(*slot.lock().unwrap(), Slot::Empty))
    }

    /// Gives a probe to each device that has none.
    pub fn offer(&self, probe: &P, expected: u128) {
        for mut slot in self.0.iter().map(|slot| slot.lock().unwrap()) {
            if matches!(*slot, Slot::Empty) {
                *slot = Slot::Waiting(probe.clone(), expected);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::methods::MethodKind;

    #[test]
    fn each_device_is_judged_on_the_probe_that_it_took() {
        let probes = Probes::new(2);
        assert!(probes.has_room() && probes.take(0).is_none());
        probes.offer(&"first", 8);
        assert_eq!((probes.has_room(), probes.take(0), probes.take(0)), (false, Some("first"), None));
        assert_eq!((probes.judge(0, 8), probes.has_room()), (None, true));
        probes.offer(&"second", 16);
        assert_eq!([probes.take(0), probes.take(1)], [Some("second"), Some("first")]);
        assert_eq!([probes.judge(0, 8), probes.judge(1, 8)], [Some(("second", 16)), None]);
    }

    #[test]
    fn draws_alternate_between_the_variants_and_the_own_units_and_rest_in_between() {
        // On this board, a probe is a whole unit.
        let method = MethodKind::ColorSplit.on(Size::new(10).unwrap(), None);
        let has_solutions = |unit: &u32| method.reference(&method.unit(*unit), &|| false) > Some(0);
        let units: Vec<u32> = (0..method.unit_count()).filter(has_solutions).take(3).collect();
        let rows = |piece: &Work| piece.to_string()[..10].to_owned();
        let mut supplier =
            Supplier { variant_units: units[1..].to_vec(), ..Supplier::new(&method, vec![units[0]], &[]) };
        for expected in [1, 0, 2, 0, 1] {
            supplier.due = Instant::now();
            let (probe, _) = supplier.next(&|| false).unwrap();
            assert_eq!(rows(&probe), rows(&method.unit(units[expected])));
        }
        supplier.due = Instant::now() + std::time::Duration::from_secs(3600);
        assert!(supplier.next(&|| false).is_none());
    }

    #[test]
    fn the_rests_begin_with_the_first_probe_or_after_many_draws_without_one() {
        let method = MethodKind::ColorSplit.on(Size::new(18).unwrap(), None);
        let draws_before_a_rest = |unit| {
            let mut supplier = Supplier::new(&method, vec![unit], &[]);
            let start = supplier.due;
            (1..1000)
                .map(|draws| (draws, supplier.next(&|| false).is_some(), supplier.due))
                .find(|draw| draw.2 != start)
        };
        // With all of its queens on one color, the first unit holds no solution to build a probe around.
        assert!(matches!(draws_before_a_rest(0), Some((33, false, _))));
        assert!(matches!(draws_before_a_rest(method.variant_units()[0]), Some((_, true, _))));
    }
}
