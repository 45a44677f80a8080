//! Draws a sample in which every solution, and every search step, has the same chance to be.

use fastrand::Rng;

use super::item::{Item, MAX_KERNEL_ROWS};
use super::{CarryChain, Piece, Triples, UnitSource};
use crate::seam::Stratum;

/// Sampled items keep this many open rows: a few milliseconds of a CPU thread.
const SAMPLED_ROWS: u32 = MAX_KERNEL_ROWS + 1;
/// About how many free squares the tightest row has. It only shapes the variance.
const BRANCHING: f64 = 8.0;
const PIECES: u64 = 256;

pub fn sample(method: &CarryChain, fraction: f64, rng: &mut Rng) -> Stratum<Piece> {
    let splitter = match &method.units {
        UnitSource::Rings { splitter, .. } => splitter,
        UnitSource::Items(items) => {
            let thin = |&item| {
                let mut kept = Vec::new();
                thin_out(method, item, fraction, rng, &mut kept);
                (!kept.is_empty()).then_some(Piece::Items(kept))
            };
            return Stratum { pieces: items.iter().filter_map(thin).collect(), scale: 1.0 / fraction };
        }
    };
    let levels = method.size.get().saturating_sub(8 + SAMPLED_ROWS);
    let is_thinned = method.size.get() > 20;
    // A triple has dozens of items. Where items are thinned out, take more triples and fewer of each.
    let thinning = if is_thinned { 16.0 * BRANCHING.powi(levels as i32) } else { 1.0 };
    let triple_chance = (fraction * thinning).min(1.0);
    let wanted_triples = triple_chance * splitter.triple_count() as f64;

    // Each piece starts at random, so every triple is expected in it 1 / stride times.
    let count = (wanted_triples as u64).clamp(1, PIECES);
    let stride = (count as f64 / triple_chance).clamp(1.0, 1e18) as u64 | 1;
    let triple_chance = count as f64 / stride as f64;
    let rings: Vec<_> = (0..count).map(|_| Triples { first: rng.u64(..stride), stride }).collect();
    if !is_thinned || triple_chance <= fraction {
        return Stratum { pieces: rings.into_iter().map(Piece::Rings).collect(), scale: 1.0 / triple_chance };
    }
    let thin = |triples| {
        let mut kept = Vec::new();
        splitter.split(triples, |item| thin_out(method, item, fraction / triple_chance, rng, &mut kept));
        Piece::Items(kept)
    };
    Stratum { pieces: rings.into_iter().map(thin).collect(), scale: 1.0 / fraction }
}

/// Keeps each small part of `item` with probability `chance`, spreading the odds over the levels.
fn thin_out(method: &CarryChain, item: Item, chance: f64, rng: &mut Rng, kept: &mut Vec<Item>) {
    let levels = item.position.rows_left().saturating_sub(SAMPLED_ROWS);
    let here = chance.powf(1.0 / f64::from(levels + 1));
    if rng.f64() >= here {
        return;
    }
    if levels == 0 {
        kept.push(item);
    } else {
        item.children(method.size, &method.blocked).for_each(|child| thin_out(method, child, chance / here, rng, kept));
    }
}
