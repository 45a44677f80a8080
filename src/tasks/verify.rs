//! Runs probes through a production engine and through the reference, and compares them one by one.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{Counter, Target};
use crate::error::{Mismatch, Refusal, Result};
use crate::methods::{AnyMethod, MethodKind, Work};
use crate::seam::Settings;
use crate::seam::list_feed::solve_awaiting;

/// Probes compared at a time, which bounds the memory of a large sample.
const BATCH: usize = 1 << 14;
/// Empty draws in a row after which the board is taken to have no probes.
const PATIENCE: usize = 10_000;
/// The same for one unit.
const PATIENCE_WITH_A_UNIT: usize = 64;
/// Draws from a unit after which one of its variants is taken to be out of reach.
const PATIENCE_WITH_A_VARIANT: usize = 1000;

/// Describes a check of a device against the reference solver, and runs it.
///
/// ```
/// use nqueens::{Method, Settings, Target, Verifier};
///
/// let verdict = Verifier::new(24, Method::CarryChain).sample(4, 7).run(&Target::Cpu, &Settings::default())?;
/// assert!(verdict.probes == 4 && verdict.is_ok());
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Verifier {
    n: u32,
    method: MethodKind,
    sample: usize,
    seed: u64,
    probe: Option<String>,
}

/// What verifying found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether the probes cover the board, so that `solutions` is its total.
    pub is_whole_board: bool,
    /// How many probes were compared.
    pub probes: usize,
    /// Those that hold solutions: a kernel that always answered 0 would pass all the others.
    pub nonzero: usize,
    /// The solutions in them.
    pub solutions: u128,
    /// The shader variants that the probes ran. Empty on the CPU.
    pub variants: BTreeSet<String>,
    /// The variants that a count of the board would run, and that no probe could be found for.
    pub variants_missed: BTreeSet<String>,
    /// The first wrong probe, cut as small as it stays wrong.
    pub mismatch: Option<Mismatch>,
}

impl Verdict {
    /// Whether the device passed: no probe was wrong, and no variant was missed.
    pub fn is_ok(&self) -> bool {
        self.mismatch.is_none() && self.variants_missed.is_empty()
    }
}

impl Verifier {
    /// A check of the N x N board: whole if it is small, and else by 64 random probes.
    pub fn new(n: u32, method: MethodKind) -> Self {
        Self { n, method, sample: 64, seed: 0, probe: None }
    }

    /// Checks a large board by this many probes, which `seed` picks. A GPU gets more if it takes more to reach every
    /// shader variant.
    pub fn sample(self, sample: usize, seed: u64) -> Self {
        Self { sample, seed, ..self }
    }

    /// Checks only one probe, given as [`Mismatch::probe`] writes it.
    pub fn probe(self, text: impl Into<String>) -> Self {
        Self { probe: Some(text.into()), ..self }
    }

    /// A wrong device is no error: see [`Verdict::is_ok`].
    pub fn run(&self, target: &Target, settings: &Settings) -> Result<Verdict> {
        pollster::block_on(self.run_async(target, settings))
    }

    /// The same for a caller that must not block on a GPU.
    pub async fn run_async(&self, target: &Target, settings: &Settings) -> Result<Verdict> {
        if matches!(target, Target::Reference) {
            return Err(Refusal::VerifyingReference.into());
        }
        let mut counter = Counter::new(self.n).method(self.method);
        if let Some((puzzle, _)) = self.probe.as_ref().and_then(|text| text.split_once('=')) {
            counter = counter.puzzle(puzzle.parse()?);
        }
        let plan = &counter.plan()?;
        let settings = &settings.fitted(plan.size, 1)?;
        let method = &self.method.on(plan.size, plan.puzzle());
        let mut verdict = Verdict::default();
        let variant_units = method.variant_units();
        let variants = |piece: &Work| if target.adapter().is_some() { method.variants(piece) } else { Vec::new() };
        // A single probe is not meant to reach them all.
        let has_variants = target.adapter().is_some() && self.probe.is_none();
        let wanted = Vec::from_iter(
            variant_units.iter().filter(|_| has_variants).map(|&unit| (unit, method.variants_like(unit))),
        );
        let rng = &mut Rng::with_seed(!self.seed);
        let mut probes: Box<dyn Iterator<Item = Work>> = if let Some(text) = &self.probe {
            Box::new([method.parse_piece(text.split_once('=').map_or(text, |(_, piece)| piece))?].into_iter())
        } else if let Some(all) = method.all_probes() {
            verdict.is_whole_board = true;
            Box::new(all.into_iter())
        } else {
            Box::new(random_probes(method, &variant_units, self.seed).take(self.sample))
        };
        let (mut engine, mut reference) =
            (target.engine(method, settings).await?, Target::Reference.engine(method, settings).await?);
        let mut compare = async |probes: &[Work]| -> Result<_> {
            let counted = solve_awaiting(engine.as_mut(), probes, &|| false).await?;
            let expected = solve_awaiting(reference.as_mut(), probes, &|| false).await?;
            let wrong = (0..probes.len()).find(|&index| counted[index] != expected[index]);
            Ok((wrong.map(|index| (probes[index].clone(), counted[index], expected[index])), expected))
        };

        while verdict.mismatch.is_none() {
            let mut batch: Vec<_> = probes.by_ref().take(BATCH).collect();
            if batch.is_empty() {
                batch = reaching_more(&wanted, verdict.variants.clone(), |unit| method.probe(unit, rng), variants);
            }
            if batch.is_empty() {
                break;
            }
            let (wrong, expected) = compare(&batch).await?;
            verdict.probes += batch.len();
            verdict.nonzero += expected.iter().filter(|&&count| count > 0).count();
            verdict.solutions += expected.iter().sum::<u128>();
            verdict.variants.extend(batch.iter().flat_map(variants));
            if let Some(mut smallest) = wrong {
                while let (Some(smaller), _) = compare(&method.narrow(&smallest.0)).await? {
                    smallest = smaller;
                }
                verdict.mismatch = Some(target.mismatch(plan, settings, smallest));
            }
        }
        let used = wanted.into_iter().flat_map(|(_, variants)| variants);
        verdict.variants_missed = used.filter(|variant| !verdict.variants.contains(variant)).collect();
        Ok(verdict)
    }
}

/// Probes that each run a variant beyond those `reached`. `wanted` has units, each with the variants that it runs.
fn reaching_more<P>(
    wanted: &[(u32, Vec<String>)],
    mut reached: BTreeSet<String>,
    mut draw: impl FnMut(u32) -> Option<P>,
    variants: impl Fn(&P) -> Vec<String>,
) -> Vec<P> {
    let mut probes = Vec::new();
    for (unit, of_unit) in wanted.iter().cycle().take(PATIENCE_WITH_A_VARIANT * wanted.len()) {
        if of_unit.iter().any(|variant| !reached.contains(variant)) {
            let before = reached.len();
            let probe = draw(*unit).inspect(|probe| reached.extend(variants(probe)));
            probes.extend(probe.filter(|_| reached.len() > before));
        }
    }
    probes
}

/// One probe for each shader variant, and then probes of random units.
fn random_probes(method: &AnyMethod, variant_units: &[u32], seed: u64) -> impl Iterator<Item = Work> {
    let (mut rng, mut variant_units) = (Rng::with_seed(seed), variant_units.iter());
    std::iter::from_fn(move || {
        let of_variant =
            variant_units.find_map(|&unit| (0..PATIENCE_WITH_A_UNIT).find_map(|_| method.probe(unit, &mut rng)));
        of_variant.or_else(|| (0..PATIENCE).find_map(|_| method.probe(rng.u32(..method.unit_count()), &mut rng)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_probes_that_reach_something_new_are_added_and_a_missed_variant_fails() {
        let wanted =
            [(0, ["a", "b"]), (1, ["c", "never"])].map(|(unit, names)| (unit, names.map(String::from).to_vec()));
        let mut draws = [None, Some("a"), Some("b"), Some("c"), Some("c")].into_iter();
        let probes = reaching_more(&wanted, ["a".into()].into(), |_| draws.next()?, |probe| vec![probe.to_string()]);
        assert_eq!(probes, ["b", "c"]);
        assert!(!Verdict { variants_missed: ["never".into()].into(), ..Verdict::default() }.is_ok());
    }
}
