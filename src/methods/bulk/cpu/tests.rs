//! The parts of the engine that real boards of a testable size never strain.

use std::sync::Arc;

use fastrand::Rng;

use super::cache::Cache;
use super::family::Family;
use super::join::Joiner;
use super::key::{Coded, MAX_ROWS};
use super::sliced::Sliced;
use super::slicer::{ClusterBounds, Slicer};
use super::streamed::Streamed;
use super::tree::{Packing, Planes};
use super::*;
use crate::board::Size;
use crate::methods::bulk::{Color, Parity, Pins, Placement, Quarter, pack, spread, unpack};
use crate::seam::Settings;
use crate::simd::{InstructionSet, with_simd};

fn sizes() -> impl Iterator<Item = Size> {
    (1..=Size::MAX).map(|n| Size::new(n).unwrap())
}

/// Joins copies of one queen with copies of another that it does not attack. Lists 0 and 1 of the sliced side have
/// `sliced` copies and one. The streamed side has `streamed` and one, in lists of different batches.
fn join_copies(set: InstructionSet, packing: Packing, sliced: usize, streamed: usize) -> [u16; 4] {
    let quarter = |rows, columns| Quarter { size: Size::new(8).unwrap(), color: Color::White, rows, columns };
    let (even, odd) = (quarter(0b01, Parity::Even), quarter(0b10, Parity::Odd));
    let copies = |diagonals, files, count, lists: [u16; 2]| -> Vec<Coded> {
        (0..=count)
            .map(|index| Coded::new(Placement { diagonals, files, list: lists[usize::from(index == count)] }))
            .collect()
    };
    let planes = Planes { side: 8 };
    let (bounds, placements) = (ClusterBounds::new(packing, 2), copies(even.diagonals(0, 0), 0, sliced, [0, 1]));
    let tree = with_simd!(set, |simd| Slicer::new(simd, planes, packing, bounds, 2).tree(&placements));
    let sliced = Sliced { trees: vec![tree], planes, packing };
    let streamed = Streamed::new(odd, &copies(odd.diagonals(1, 2), 2, streamed, [257, 1]), 258);
    let (mut table, steps) = (Table::default(), [Extent { height: 2, width: 258 }]);
    Joiner::new(set).fill(&mut table, (&sliced, &streamed), [0; 2], &steps, &|| false).unwrap();
    [(0, 257), (0, 1), (1, 257), (1, 1)].map(|(c, d)| table.cell(c, d))
}

#[test]
fn counters_never_wrap() {
    for set in InstructionSet::available() {
        for packing in [Packing::Dense, Packing::Sparse] {
            assert_eq!(join_copies(set, packing, 8, 31), [248, 8, 31, 1]);
            assert_eq!(join_copies(set, packing, 8, 32), [256, 8, 32, 1]);
            assert_eq!(join_copies(set, packing, 500, 131), [65_500, 500, 131, 1]);
            assert_eq!(join_copies(set, packing, 500, 132), [FULL, 500, 132, 1]);
        }
    }
}

#[test]
fn a_code_has_room_for_every_quarter_that_the_spread_bound_leaves() {
    assert_eq!(sizes().map(spread::most_quarter_rows).max(), Some(MAX_ROWS as u32));
}

fn random_key(size: Size, rows: usize, form: Form, lists: usize, rng: &mut Rng) -> FamilyKey {
    let mut strand = || rng.choose_multiple(0..size.get() / 2, rows).iter().map(|file| 1 << file).sum::<u32>();
    let rows = unpack(strand() as u16, Parity::Even);
    let lists: std::collections::BTreeSet<u32> = (0..lists).map(|_| strand()).collect();
    FamilyKey { size, rows, form, lists: lists.into_iter().collect(), pins: Pins::default() }
}

/// The budget holds only as far as these estimates do.
#[test]
fn families_are_no_larger_than_expected_and_no_less_than_a_tenth() {
    let mut rng = Rng::with_seed(1);
    for (n, rows, lists) in [(22, 5, 400), (24, 7, 300), (28, 7, 300), (28, 9, 30), (32, 8, 60), (32, 10, 8)] {
        for form in [Form::Streamed, Form::Sliced { partner_rows: rows as u32, partner_lists: 256 }].repeat(3) {
            let key = random_key(Size::new(n).unwrap(), rows, form, lists, &mut rng);
            let share =
                Family::build(InstructionSet::Portable, &key, &|| false).unwrap().bytes() as f64 / key.bytes() as f64;
            assert!((0.1..1.1).contains(&share), "N = {n}, rows {:b}, {form:?}: {share}", pack(key.rows, Parity::Even));
        }
    }
}

#[test]
fn the_cache_evicts_only_idle_families_and_refuses_what_does_not_fit() {
    let mut rng = Rng::with_seed(1);
    let key = random_key(Size::new(24).unwrap(), 6, Form::Streamed, 100, &mut rng);
    let [a, b, c] = [0, 1, 2].map(|shift| [FamilyKey { rows: 0x555 << shift, ..key.clone() }]);
    let mut cache = Cache::new(5 * key.bytes() / 2);
    let mut admit = |keys: &[FamilyKey], insist| cache.admit(keys, usize::MAX, insist);
    let [first, second] = [&a, &b].map(|keys| admit(keys, false).unwrap());
    assert!(admit(&c, false).is_none());
    let again = admit(&a, false).unwrap();
    assert!(again.to_build.is_empty() && Arc::ptr_eq(&again.slots[0], &first.slots[0]));
    drop((first, second, again));
    // The family that was used longest ago goes.
    assert_eq!([&c, &a, &b].map(|keys| admit(keys, false).unwrap().to_build.len()), [1, 0, 1]);
    assert_eq!(admit(&[a, b, c].concat(), true).unwrap().to_build.len(), 1);
}

#[test]
fn a_budget_adds_up_to_no_more_than_it_was_given() {
    for (size, threads) in sizes().flat_map(|size| [1, 2, 192].map(|threads| (size, threads))) {
        for memory in (20..38).map(|bits| 1u64 << bits) {
            let settings = Settings { memory, threads: threads.try_into().unwrap(), ..Settings::default() };
            let Ok(budget) = Budget::new(size, &settings, 1, 1 << 20..=1 << 24) else {
                assert!(memory < 100 << 20, "N = {size} is refused in {memory} bytes");
                continue;
            };
            let buffers = budget.threads * (budget.stream_bytes + budget.table_bytes);
            assert!(
                ((budget.family_bytes + buffers) as u64) < memory && budget.family_bytes >= buffers / 2,
                "{budget:?}"
            );
        }
    }
}
