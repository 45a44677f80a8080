//! The way out for a cell that its 16 bits could not hold.

use std::ops::ControlFlow;

use super::Stopped;
use crate::methods::bulk::{Pins, Quarter};

/// Counts one cell pair by pair, given its color's two quarters and white's columns in each.
#[cold]
pub fn count_pairs(
    quarters: [Quarter; 2],
    sets: [u32; 2],
    pins: &Pins,
    stopped: &dyn Fn() -> bool,
) -> Result<u128, Stopped> {
    let [evens, odds] = [0, 1].map(|side| {
        let mut list = Vec::new();
        let _never_stopped = quarters[side].for_each_placement(
            &[sets[side]],
            pins,
            || ControlFlow::<()>::Continue(()),
            |placement| list.push(placement.diagonals),
        );
        list
    });
    let partners = |even: &u64| odds.iter().filter(|&odd| even & odd == 0).count() as u128;
    evens.iter().map(|even| if stopped() { Err(Stopped) } else { Ok(partners(even)) }).sum()
}
