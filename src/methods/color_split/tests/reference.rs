//! The weights, the reference and the families, against published counts and each other.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::*;
use crate::methods::bulk::{Color, Parity};

#[test]
fn reference_gives_the_published_totals() {
    for n in 1..=13 {
        assert_eq!(units(&method(n)).iter().map(reference).sum::<u128>(), published_total(n), "N = {n}");
    }
}

#[test]
fn reference_gives_the_published_chunk_sums() {
    for n in [14, 15] {
        let method = method(n);
        let subtotals: Vec<u128> = units(&method).iter().map(reference).collect();
        assert_eq!(chunk_sums(&method, &subtotals), published_chunks(n), "N = {n}");
    }
}

/// The join with no tricks: every pair of placements, in every cell of the rectangle.
fn join_plainly(piece: &Piece) -> u128 {
    let axes = Parity::BOTH.map(|parity| piece.axis(parity));
    let mut subtotal = 0;
    for row_set in piece.row_sets() {
        let reach = axes.each_ref().map(|axis| axis.reach(row_set));
        let family = |color, parity: Parity| {
            let sets = &axes[parity as usize].sets()[..reach[parity as usize].len];
            let mut lists = vec![Vec::new(); sets.len()];
            let _ = row_set.quarter(color, parity).for_each_placement(
                sets,
                &piece.restriction.pins,
                || ControlFlow::<()>::Continue(()),
                |placement| lists[usize::from(placement.list)].push(placement.diagonals),
            );
            lists
        };
        let families = Color::BOTH.map(|color| Parity::BOTH.map(|parity| family(color, parity)));
        for (c, d) in (0..reach[0].len).flat_map(|c| (0..reach[1].len).map(move |d| (c, d))) {
            let [white, black] = families.each_ref().map(|[even, odd]| {
                even[c].iter().map(|one| odd[d].iter().filter(|&other| one & other == 0).count() as u128).sum::<u128>()
            });
            let columns = axes[0].sets()[c] | axes[1].sets()[d];
            let is_inner = c < reach[0].inner && d < reach[1].inner;
            let weight = if is_inner { row_set.inner_weight(axes[1].sets()[d]) } else { row_set.weight(columns) };
            subtotal += u128::from(weight) * white * black;
        }
    }
    subtotal
}

#[test]
fn families_joined_over_the_rectangle_give_the_published_totals() {
    for n in 1..=13 {
        assert_eq!(units(&method(n)).iter().map(join_plainly).sum::<u128>(), published_total(n), "N = {n}");
    }
}

#[test]
fn families_obey_pins() {
    let mut rng = Rng::with_seed(1);
    for n in [21, 32] {
        let method = method(n);
        let probe = (0..100).find_map(|_| method.probe(rng.u32(..method.unit_count()), &mut rng)).unwrap();
        assert!(reference(&probe) > 0);
        assert_eq!(join_plainly(&probe), reference(&probe), "{probe}");
    }
}
