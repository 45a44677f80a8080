//! The rule for which results count.

use super::*;

fn add(journal: &mut Journal, doubt: impl FnOnce(Date) -> Doubt) {
    journal.extend([Fact::Doubt(doubt(journal.facts().next_date()))]);
}

#[test]
fn each_cause_withdraws_all_runs_of_a_worker_until_then_and_only_a_distrust_can_be_undone() {
    type Making = fn(Id, Date) -> Doubt;
    let causes: [(Making, &[u32]); 3] = [
        (|author, date| Doubt::FailedProbe { author, probe: "p".into(), counted: 1, expected: 0, date }, &[3, 4]),
        (|author, date| Doubt::Ruling { author, unit: 2, subtotal: 0, losers: [author].into(), date }, &[3, 4]),
        (|_, date| Doubt::Distrust { worker: Some(worker("a")), date }, &[1, 2, 3, 4]),
    ];
    for (cause, after_undoing) in causes {
        let journal = &mut Journal::default();
        add_run(journal, "a", &[(1, 8)]);
        let second = add_run(journal, "a", &[(2, 8)]);
        add_run(journal, "b", &[(3, 8)]);
        add(journal, |date| cause(second, date));
        add_run(journal, "a", &[(4, 8)]);
        assert_eq!((finished(journal.facts()), journal.standing().suspects), (Some(vec![3, 4]), [1, 2].into()));
        add(journal, |date| Doubt::Undo { worker: worker("a"), date });
        assert_eq!(finished(journal.facts()).unwrap(), after_undoing);
        distrust(journal, "a");
        assert_eq!(finished(journal.facts()).unwrap(), [3]);
    }
}

#[test]
fn a_doubt_covers_a_run_whose_machine_has_a_fast_clock() {
    let journal = &mut Journal::default();
    let next_year = Date::after_1970(Date::now().since_1970() + Duration::from_secs(365 * 86_400));
    let author = Author::of_a_run([worker("a")], next_year).remove(0);
    journal.extend([Fact::Result(result(1, 8, author.id)), Fact::Author(author)]);
    distrust(journal, "a");
    add_run(journal, "a", &[(2, 8)]);
    assert_eq!(finished(journal.facts()).unwrap(), [2]);
}

#[test]
fn results_that_differ_leave_no_ledger_until_one_worker_is_wrong() {
    let journal = &mut Journal::default();
    add_run(journal, "a", &[(1, 8), (2, 8)]);
    add_run(journal, "b", &[(1, 16), (3, 8)]);
    assert_eq!((finished(journal.facts()), journal.standing().disputes), (None, vec![1]));
    distrust(journal, "c");
    assert_eq!(finished(journal.facts()), None);
    distrust(journal, "a");
    assert_eq!(journal.standing().ledger().unwrap().get(1).unwrap().subtotal, 16);
    add(journal, |date| Doubt::Undo { worker: worker("a"), date });
    assert_eq!(finished(journal.facts()), None);
}

#[test]
fn an_author_that_is_not_described_confirms_nothing_and_falls_with_any_worker() {
    let journal = &mut Journal::default();
    let unknown = Id::fresh();
    journal.extend([1, 2].map(|unit| Fact::Result(result(unit, 8, unknown))));
    journal.extend([Fact::Probes { author: unknown, passed: 9 }]);
    add_run(journal, "a", &[(1, 8)]);
    let file = parse(&encode(&whole(9), journal.facts())).unwrap();
    let (summary, credits) = (file.summary().unwrap(), file.credits().contributions);
    assert_eq!((summary.units_done, summary.units_confirmed, summary.units_repeated, summary.probes), (2, 0, 0, 0));
    let shares = credits.iter().map(|credit| (credit.worker.is_some(), credit.units, credit.repeats));
    assert_eq!(Vec::from_iter(shares), [(true, 1, 0), (false, 1, 0)]);
    distrust(journal, "b");
    assert_eq!(finished(journal.facts()).unwrap(), [1]);
}

#[test]
fn another_run_confirms_a_unit_and_its_own_run_repeats_it() {
    let file = checkpoint(&whole(9), |journal| {
        let first = add_run(journal, "a", &[(1, 8), (2, 8), (3, 8)]);
        journal.add_result(UnitResult { is_repeat: true, ..result(1, 8, first) });
        add_run(journal, "a", &[(2, 8), (3, 8), (4, 8)]);
    });
    let summary = file.summary().unwrap();
    assert_eq!((summary.units_repeated, summary.units_confirmed), (1, 2));
    let [Contribution { worker: Some(_), units: 4, repeats: 3, .. }] = file.credits().contributions[..] else {
        panic!("{:?}", file.credits())
    };
}

#[test]
fn a_wrong_auditors_pass_is_no_evidence() {
    let journal = &mut Journal::default();
    for disputed in [vec![], vec![1]] {
        let id = add_run(journal, "a", &[(1, 8)]);
        let (auditors, units, disputed) = ([id].into(), [1].into(), disputed.into_iter().collect());
        journal.extend([Fact::Audit(fact::Draw { id, seed: None, sample: 1, auditors, units, disputed })]);
    }
    let listed = |journal: &Journal| {
        let audits = parse(&encode(&whole(9), journal.facts())).unwrap().credits().audits;
        Vec::from_iter(audits.iter().map(|(_, score)| score.disputed))
    };
    assert_eq!(listed(journal), [0, 1]);
    distrust(journal, "a");
    assert_eq!(listed(journal), [1]);
}
