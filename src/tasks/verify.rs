//! Runs probes through a production engine and through the reference, and compares them one by one.

use std::fmt::Display;

use fastrand::Rng;

use crate::board::Size;
use crate::error::{Mismatch, Refusal, Result};
use crate::methods::Engines;
use crate::seam::Method;
use crate::seam::list_feed::solve_all;
use crate::seam::settings::Settings;
use crate::tasks::{MethodKind, Target, with_method};

/// Probes compared at a time, which bounds the memory of a large sample.
const BATCH: usize = 1 << 14;
/// Empty draws in a row after which the board is taken to have no probes.
const PATIENCE: usize = 10_000;

pub enum Scope<'a> {
    /// The whole board if it is small, else this many random probes.
    Sample { count: usize, seed: u64 },
    /// One probe, as a mismatch report wrote it.
    Probe(&'a str),
}

#[derive(Default)]
pub struct Verdict {
    pub is_whole_board: bool,
    pub probes: usize,
    /// Probes that hold solutions: a kernel that always answered 0 would pass all the others.
    pub nonzero: usize,
    pub solutions: u128,
    pub mismatch: Option<Mismatch>,
}

pub fn verify(size: Size, kind: MethodKind, target: &Target, settings: &Settings, scope: &Scope) -> Result<Verdict> {
    if matches!(target, Target::Reference) {
        return Err(Refusal::VerifyingReference.into());
    }
    kind.require(size.get(), &[])?;
    with_method!(kind, M => verify_with(&M::new(size), kind, target, settings, scope))
}

fn verify_with<M: Engines>(
    method: &M,
    kind: MethodKind,
    target: &Target,
    settings: &Settings,
    scope: &Scope,
) -> Result<Verdict> {
    let mut verdict = Verdict::default();
    let mut probes: Box<dyn Iterator<Item = M::Piece>> = match *scope {
        Scope::Probe(text) => Box::new([method.parse_piece(text)?].into_iter()),
        Scope::Sample { count, seed } => match method.all_probes() {
            Some(all) => {
                verdict.is_whole_board = true;
                Box::new(all.into_iter())
            }
            None => {
                let mut rng = Rng::with_seed(seed);
                let draw = move || (0..PATIENCE).find_map(|_| method.probe(rng.u32(..method.unit_count()), &mut rng));
                Box::new(std::iter::from_fn(draw).take(count))
            }
        },
    };
    let (mut engine, mut reference) = (target.engine(method, settings)?, Target::Reference.engine(method, settings)?);
    let mut compare = |probes: &[M::Piece]| -> Result<_> {
        let counted = solve_all(engine.as_mut(), probes, &|| false)?;
        let expected = solve_all(reference.as_mut(), probes, &|| false)?;
        let wrong = (0..probes.len()).find(|&index| counted[index] != expected[index]);
        Ok((wrong.map(|index| (probes[index].clone(), counted[index], expected[index])), expected))
    };

    while verdict.mismatch.is_none() {
        let batch: Vec<_> = probes.by_ref().take(BATCH).collect();
        if batch.is_empty() {
            break;
        }
        let (wrong, expected) = compare(&batch)?;
        verdict.probes += batch.len();
        verdict.nonzero += expected.iter().filter(|&&count| count > 0).count();
        verdict.solutions += expected.iter().sum::<u128>();
        if let Some(mut smallest) = wrong {
            while let (Some(smaller), _) = compare(&method.narrow(&smallest.0))? {
                smallest = smaller;
            }
            verdict.mismatch = Some(mismatch(method.size(), kind, target, settings, smallest));
        }
    }
    Ok(verdict)
}

/// Describes a probe, what the device counted in it, and what the reference did.
pub fn mismatch(
    size: Size,
    kind: MethodKind,
    target: &Target,
    settings: &Settings,
    (probe, counted, expected): (impl Display, u128, u128),
) -> Mismatch {
    let mut setup = vec![("device", target.flag())];
    if let Target::Gpu(adapter) = target {
        setup.push(("backend", adapter.backend.to_string()));
    }
    setup.extend(settings.overrides(matches!(target, Target::Gpu(_))));
    let (device_name, probe) = (target.info().name, probe.to_string());
    Mismatch { n: size.get(), method: kind.name(), device_name, setup, probe, counted, expected }
}
