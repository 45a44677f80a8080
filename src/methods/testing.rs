//! What the tests of all methods share.

use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;

use super::Engines;
use crate::board::{Size, published};
use crate::error::{Error, Refusal};
use crate::seam::list_feed::solve_all;
use crate::seam::{Method, Settings};
use crate::simd::InstructionSet;

pub fn size(n: u32) -> Size {
    Size::new(n).unwrap()
}

pub fn published_total(n: u32) -> u128 {
    published::counts(size(n)).total.unwrap()
}

pub fn units<M: Method>(method: &M) -> Vec<M::Piece> {
    (0..method.unit_count()).map(|unit| method.unit(unit)).collect()
}

pub fn by_reference<M: Method>(method: &M, pieces: &[M::Piece]) -> Vec<u128> {
    pieces.iter().map(|piece| method.reference(piece, &|| false).unwrap()).collect()
}

pub fn settings(threads: usize) -> Settings {
    Settings { threads: threads.try_into().unwrap(), ..Settings::default() }
}

pub fn each_instruction_set() -> impl Iterator<Item = Settings> {
    InstructionSet::available().map(|instruction_set| Settings { instruction_set, ..settings(2) })
}

pub(super) fn on_cpu<M: Engines>(method: &M, settings: &Settings, pieces: &[M::Piece]) -> Vec<u128> {
    solve_all(&mut *method.cpu_engine(settings).unwrap(), pieces, &|| false).unwrap()
}

/// The amount that the refusal of a budget of 0 names.
fn least_memory(method: &impl Engines) -> u64 {
    match method.cpu_engine(&Settings { memory: 0, ..settings(1) }) {
        Err(Error::Input(Refusal::Memory { needed, .. })) => needed,
        _ => panic!("no memory at all was accepted"),
    }
}

/// With each instruction set, and with `tight_too` also in the least memory. Each piece must hold a solution.
pub(super) fn assert_cpu_matches<M: Engines>(method: &M, pieces: &[M::Piece], tight_too: bool) {
    let expected = by_reference(method, pieces);
    assert!(!expected.contains(&0), "{}", pieces[0]);
    for ample in each_instruction_set() {
        let tight = tight_too.then(|| Settings { memory: least_memory(method), ..ample.clone() });
        for settings in tight.iter().chain([&ample]) {
            assert_eq!(on_cpu(method, settings, pieces), expected, "{}, {settings:?}", pieces[0]);
        }
    }
}

pub(super) fn assert_probes_match_on_cpu<M: Engines>(sizes: impl IntoIterator<Item = u32>) {
    let mut rng = Rng::with_seed(7);
    for method in sizes.into_iter().map(|n| M::new(size(n))) {
        let probes =
            Vec::from_iter((0..100).filter_map(|_| method.probe(rng.u32(..method.unit_count()), &mut rng)).take(3));
        assert_eq!(probes.len(), 3, "N = {}", method.size());
        assert_cpu_matches(&method, &probes, false);
    }
}

pub(super) fn assert_names_its_least_memory(method: &impl Engines) {
    let least = least_memory(method);
    assert!(least < 1_000_000_000 && method.cpu_engine(&Settings { memory: least - 1, ..settings(1) }).is_err());
    assert_eq!(method.cpu_engine(&Settings { memory: least, ..settings(64) }).unwrap().tuning()["threads"], "1");
}

pub(super) fn assert_counts_right_after_any_stop<M: Engines>(method: &M, pieces: &[M::Piece], threads: usize) {
    let expected = on_cpu(method, &settings(1), pieces);
    for stops in 0.. {
        let (mut engine, polls) = (method.cpu_engine(&settings(threads)).unwrap(), AtomicUsize::new(0));
        match solve_all(&mut *engine, pieces, &|| polls.fetch_add(1, Ordering::Relaxed) >= stops * stops) {
            Ok(subtotals) => return assert_eq!((subtotals, stops > 3), (expected, true)),
            Err(error) => assert!(matches!(error, Error::Cancelled), "{error}"),
        }
        assert_eq!(solve_all(&mut *engine, pieces, &|| false).unwrap(), expected);
    }
}

/// Follows the largest part down to one solution, which it returns. Parts must add up, and read back from their text.
pub fn narrow_down<M: Method<Piece: PartialEq>>(method: &M, mut piece: M::Piece) -> M::Piece {
    let subtotal = |piece: &M::Piece| method.reference(piece, &|| false).unwrap();
    loop {
        assert!(method.parse_piece(&piece.to_string()).unwrap() == piece, "{piece}");
        let parts = method.narrow(&piece);
        let Some(largest) = parts.iter().max_by_key(|part| subtotal(part)) else { break };
        assert_eq!(parts.iter().map(subtotal).sum::<u128>(), subtotal(&piece), "{piece}");
        piece = largest.clone();
    }
    assert!((1..=8).contains(&subtotal(&piece)));
    piece
}

/// On average, samples must come to the subtotal of the board's richest unit. Each trial is its cuts and its rounds.
pub fn assert_samples_are_unbiased(method: &impl Method, trials: &[(u32, u32)]) {
    let subtotal = |piece: &_| method.reference(piece, &|| false).unwrap();
    let (truth, unit) = by_reference(method, &units(method)).into_iter().zip(0..).max().unwrap();
    for &(cuts, rounds) in trials {
        let rng = &mut Rng::with_seed(3);
        let samples = (0..rounds).map(|_| method.sample(unit, cuts, rng));
        let mean = samples.map(|sample| subtotal(&sample.piece) as f64 / sample.share).sum::<f64>() / f64::from(rounds);
        assert!((mean / truth as f64 - 1.0).abs() < 0.08, "N = {}, {cuts} cuts: {mean} for {truth}", method.size());
    }
}
