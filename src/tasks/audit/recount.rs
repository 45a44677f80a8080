//! Computes given units again, and settles who is right where the results differ.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::methods::Engines;
use crate::seam::settings::Settings;
use crate::simd::InstructionSet;
use crate::tasks::progress::Meter;
use crate::tasks::scheduler::{Bookkeeper, Scheduler, Staffing};
use crate::tasks::{Event, Target};

/// The third computation that settles a dispute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arbiter {
    /// The plain reference solver, wherever it is done within seconds.
    Reference,
    /// For larger units, this machine's processor with portable code, which no count chooses by itself
    /// where there are vector instructions.
    PortableCpu,
}

/// The subtotals of one device, by unit.
pub struct Recount<'a> {
    pub subtotals: BTreeMap<u32, u128>,
    pub failed_a_probe: bool,
    patience: Duration,
    observe: &'a mut dyn FnMut(Event),
}

impl<'a> Recount<'a> {
    pub fn new(observe: &'a mut dyn FnMut(Event)) -> Self {
        Self { subtotals: BTreeMap::new(), failed_a_probe: false, patience: Duration::MAX, observe }
    }

    pub fn run<M: Engines>(&mut self, scheduler: &Scheduler<M>, todo: &[u32]) -> Result<()> {
        let meter = &mut Meter::new(scheduler.units, todo.iter().copied(), todo, Duration::ZERO);
        pollster::block_on(scheduler.run(Staffing::ThreadForEachDevice, todo, meter, self)).map(drop)
    }
}

/// Computes the `disputed` units a third time. The reference gets `patience` for all of them together.
pub fn settle<M: Engines>(
    auditor: &Scheduler<M>,
    disputed: &[u32],
    patience: Duration,
    observe: &mut dyn FnMut(Event),
) -> Result<BTreeMap<u32, (u128, Arbiter)>> {
    let mut by_reference = Recount { patience, ..Recount::new(observe) };
    match by_reference.run(&Scheduler { targets: &[Target::Reference], ..*auditor }, disputed) {
        Err(Error::Cancelled) if !auditor.cancel.is_cancelled() => {}
        outcome => outcome?,
    }
    let by_reference = by_reference.subtotals;
    let rest: Vec<u32> = disputed.iter().copied().filter(|unit| !by_reference.contains_key(unit)).collect();
    let settings = &Settings { instruction_set: InstructionSet::Portable, ..auditor.settings.clone() };
    let mut by_cpu = Recount::new(observe);
    by_cpu.run(&Scheduler { targets: &[Target::Cpu], settings, ..*auditor }, &rest)?;
    let by = |arbiter| move |(unit, subtotal)| (unit, (subtotal, arbiter));
    Ok(by_reference
        .into_iter()
        .map(by(Arbiter::Reference))
        .chain(by_cpu.subtotals.into_iter().map(by(Arbiter::PortableCpu)))
        .collect())
}

impl Bookkeeper for Recount<'_> {
    fn record(&mut self, unit: u32, subtotal: u128, _device: usize) -> Result<()> {
        self.subtotals.insert(unit, subtotal);
        Ok(())
    }

    fn distrust(&mut self, _device: usize) {
        self.failed_a_probe = true;
    }

    fn save(&mut self, elapsed: Duration) -> Result<()> {
        if elapsed > self.patience { Err(Error::Cancelled) } else { Ok(()) }
    }

    fn tell(&mut self, event: Event) {
        (self.observe)(event);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::methods::MethodKind;
    use crate::methods::color_split::ColorSplit;
    use crate::plan::Units;
    use crate::seam::Method;
    use crate::seam::list_feed::solve_all;
    use crate::tasks::{Cancel, Counter};

    #[test]
    fn a_unit_too_large_for_the_reference_is_settled_on_the_cpu() {
        let (method, settings) = (&ColorSplit::new(Size::new(23).unwrap()), &Settings::default());
        let plan = &Counter::new(23).method(MethodKind::ColorSplit).plan().unwrap();
        let (units, cancel) = (&Units::of(method, plan), &Cancel::new());
        // The reference needs many seconds for it.
        let unit =
            (0..method.unit_count()).max_by(|&one, &other| units.cost(one).total_cmp(&units.cost(other))).unwrap();
        let expected =
            solve_all(&mut *method.cpu_engine(settings).unwrap(), &[method.unit(unit)], &|| false).unwrap()[0];
        let auditor = Scheduler { method, plan, units, targets: &[Target::Cpu], settings, cancel };
        let settled = settle(&auditor, &[unit], Duration::ZERO, &mut |_| {}).unwrap();
        assert_eq!(settled[&unit], (expected, Arbiter::PortableCpu));
    }
}
