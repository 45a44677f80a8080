//! Counts whose files are damaged, or replaced under them.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;
use crate::methods::MethodKind;
use crate::store::Merged;
use crate::store::tests::header_bytes;

fn count(path: &Path, method: MethodKind) -> Result<Summary> {
    Counter::new(8).method(method).devices([Device::Cpu]).checkpoint(path).run(drop)
}

/// A finished file of each method.
static FINISHED: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let finished = |&method| {
        let (_folder, [path]) = scratch();
        count(&path, method).map(|_| std::fs::read(path).unwrap()).unwrap()
    };
    MethodKind::ALL.iter().map(finished).collect()
});

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_cut_and_damaged_file_resumes_to_the_right_total(
        which in 0..MethodKind::ALL.len(),
        cut: Index,
        flips in prop::collection::vec((any::<Index>(), 1..=255u8), 0..4),
    ) {
        let (mut bytes, method, (_folder, [path])) = (FINISHED[which].clone(), MethodKind::ALL[which], scratch());
        let header = header_bytes(&bytes);
        bytes.truncate(header + cut.index(bytes.len() - header + 1));
        flips.into_iter().for_each(|(place, mask)| *place.get_mut(&mut bytes) ^= mask);
        std::fs::write(&path, &bytes).unwrap();
        if parse(&bytes).is_err() {
            prop_assert!(bytes[..header] != FINISHED[which][..header] && matches!(count(&path, method), Err(Error::Input(_))));
            prop_assert_eq!(std::fs::read(path).unwrap(), bytes);
        } else {
            let resumed = count(&path, method).unwrap();
            let merged = Merged::new(&[read(&path)]).unwrap().summary;
            prop_assert_eq!([resumed.total, resumed.unique, merged.total], [92, 12, 92].map(Some));
        }
    }
}

/// Counts a board that would take hours, and at its first progress replaces its file by a copy that `change` has had.
#[cfg(unix)]
fn count_while_replaced(mut change: impl FnMut(&Path)) -> (Result<Summary>, Checkpoint) {
    let (_folder, [path, copy]) = scratch();
    let mut is_replaced = false;
    let long = Counter::new(22).method(MethodKind::CarryChain).devices([Device::Cpu]).settings(settings());
    let outcome = long.checkpoint(&path).run(|event| {
        if matches!(event, Event::Progress(_)) && !is_replaced && !read(&path).facts.results.is_empty() {
            std::fs::copy(&path, &copy).unwrap();
            change(&copy);
            is_replaced = std::fs::rename(&copy, &path).is_ok();
        }
    });
    (outcome, read(&path))
}

#[test]
#[cfg(unix)]
fn a_run_stops_once_a_copy_in_which_it_is_distrusted_has_replaced_its_checkpoint() {
    let (outcome, file) = count_while_replaced(|copy| _ = read(copy).distrust(|_| true, drop).unwrap());
    assert!(outcome.unwrap_err().is_miscount() && file.suspect_units() > 0 && file.summary().unwrap().units_done == 0);
}

#[test]
#[cfg(unix)]
fn a_count_gives_no_total_once_a_copy_with_withdrawals_has_replaced_its_checkpoint() {
    let (_folder, [path, copy]) = scratch();
    edit(&path, |journal| add_run(journal, "a", &[(0, 999)]));
    edit(&path, |journal| add_run(journal, "b", &[(1, 999)]));
    read(&path).distrust(|worker| worker.host == "b", drop).unwrap();
    std::fs::copy(&path, &copy).unwrap();
    read(&copy).distrust(|worker| worker.host == "a", drop).unwrap();
    // The note comes once the count has decided what to compute.
    let outcome = puzzle().checkpoint(&path).run(|event| {
        if matches!(event, Event::Note(Note::Suspect(..))) {
            std::fs::rename(&copy, &path).unwrap();
        }
    });
    assert!(outcome.unwrap_err().is_miscount());
    assert_eq!(puzzle().checkpoint(&path).run(drop).unwrap().total, TRUTH.total);
}
