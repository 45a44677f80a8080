//! How large a probe may grow.

use std::cell::Cell;

use super::reference::STEPS_PER_POLL;
use super::restriction::Pins;

/// What the reference may spend on a probe: tens of milliseconds.
const MOST_STEPS: u64 = 4_000_000;
/// A probe this large is not grown further, since the next would likely be too large.
const ENOUGH_STEPS: u64 = 600_000;
/// The reference solves a row set with this many unpinned rows at once.
const FEWEST_FREE_ROWS: usize = 14;

/// Pins on ever fewer of a solution's queens, down to none.
pub fn loosening(queens: &[(u32, u32)]) -> impl Iterator<Item = Pins> {
    let pins = |free: usize| queens[free..].iter().fold(Pins::default(), |pins, &(row, column)| pins.with(row, column));
    (FEWEST_FREE_ROWS.min(queens.len())..=queens.len()).map(pins)
}

/// The last of some growing pieces that the reference can afford, or else the first.
pub fn largest_affordable<P>(
    mut growing: impl Iterator<Item = P>,
    reference: impl Fn(&P, &dyn Fn() -> bool) -> Option<u128>,
) -> Option<P> {
    let mut probe = growing.next()?;
    for larger in growing {
        let steps = Cell::new(0);
        if reference(&larger, &|| steps.replace(steps.get() + STEPS_PER_POLL) > MOST_STEPS).is_none() {
            break;
        }
        probe = larger;
        if steps.get() >= ENOUGH_STEPS {
            break;
        }
    }
    Some(probe)
}
