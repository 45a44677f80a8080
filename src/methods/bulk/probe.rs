//! What a probe is built around, which queens it pins, and how large it may grow.

use std::cell::Cell;

use fastrand::Rng;

use super::gpu::{Tallied, class_variant_names, variant_names};
use super::lines::complement;
use super::reference::STEPS_PER_POLL;
use super::restriction::Pins;
use super::solution::random_solution;
use crate::board::{Size, members};

/// What the reference may spend on a probe: tens of milliseconds.
const MOST_STEPS: u64 = 4_000_000;
/// A probe this large is not grown further, since the next would likely be too large.
const ENOUGH_STEPS: u64 = 600_000;
/// The reference solves a row set with this many unpinned rows at once.
const FEWEST_FREE_ROWS: usize = 14;
/// About one solution in two lets a pinned probe run all the shaders of its class.
const TRIES_FOR_ALL_SHADERS: usize = 24;

/// A solution, as (row, column), in random order.
pub type Queens = Vec<(u32, u32)>;

/// A solution in a random one of some row sets, whose white columns are `wanted` there.
///
/// With most queens on one color, a solution is hard to find unless the few others are in the middle rows. So if the
/// first search fails, it tries the row set that comes closest to that.
pub fn solution_among<R: Copy>(
    size: Size,
    row_sets: &[R],
    white_rows: impl Fn(R) -> u32,
    wanted: impl Fn(R, u32) -> bool,
    rng: &mut Rng,
) -> Option<(R, Queens)> {
    let scatter = |&&row_set: &&R| -> u32 {
        let rows = [white_rows(row_set), complement(size, white_rows(row_set))];
        let fewer = rows[usize::from(rows[1].count_ones() < rows[0].count_ones())];
        members(fewer).map(|row| (2 * row + 1).abs_diff(size.get()).pow(2)).sum()
    };
    [*rng.choice(row_sets)?, *row_sets.iter().min_by_key(scatter)?].into_iter().find_map(|row_set| {
        let mut queens = random_solution(size, white_rows(row_set), &|columns| wanted(row_set, columns), rng)?;
        rng.shuffle(&mut queens);
        Some((row_set, queens))
    })
}

/// Which of a GPU's shaders a probe should run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Those of its class. The GPU places the queens on the even columns, so none of those is pinned.
    OwnShaders,
    /// The one for any depth, which one pin on an even column brings about. The classes that run it may have no
    /// solution, but it has the same code for all, so a solution of another class checks it as well.
    AnyDepth,
}

/// A turn or a row set with some of a solution's queens pinned: as few as the reference can afford.
///
/// `solved` draws such a piece with a solution that counts in it, and `pin` puts pins on it.
pub fn pinned_probe<P: Tallied>(
    mut solved: impl FnMut() -> Option<(P, Queens)>,
    pin: impl Fn(&P, Pins) -> P,
    aim: Aim,
    reference: impl Fn(&P, &dyn Fn() -> bool) -> Option<u128>,
) -> Option<P> {
    let runs_all = |piece: &P| variant_names(piece) == class_variant_names(piece);
    let mut growing: Vec<P> = Vec::new();
    for _ in 0..TRIES_FOR_ALL_SHADERS {
        let Some((piece, queens)) = solved() else { break };
        growing = loosening(&queens, aim).map(|pins| pin(&piece, pins)).collect();
        if runs_all(&growing[0]) {
            growing.retain(runs_all);
            break;
        }
    }
    largest_affordable(growing.into_iter(), reference)
}

/// Pins on ever fewer of a solution's queens, down to as few as the aim allows.
fn loosening(queens: &[(u32, u32)], aim: Aim) -> impl Iterator<Item = Pins> + use<> {
    let (even, odd): (Queens, Queens) = queens.iter().partition(|(_, column)| column.is_multiple_of(2));
    let always = even.first().filter(|_| aim == Aim::AnyDepth).copied();
    let pins = move |odd: &[(u32, u32)]| {
        odd.iter().chain(&always).fold(Pins::default(), |pins, &(row, column)| pins.with(row, column))
    };
    let fewest_free = FEWEST_FREE_ROWS.saturating_sub(even.len()).min(odd.len());
    (fewest_free..=odd.len()).map(move |free| pins(&odd[free..]))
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
