//! Audits, and what becomes of a worker that is wrong.

use crate::support::*;

#[test]
fn a_failed_audit_withdraws_all_results_of_the_worker() {
    for method in ALL_METHODS {
        let scratch = Scratch::new();
        let count = format!("count 14 --method {method} --shard 1/2 --checkpoint run --format json --device");
        let honest = scratch.run(&format!("{count} reference"), 0).object()["subtotal"].clone();
        let mut first_wrong = None;
        let bad =
            falsified(scratch.read("run"), |index, unit| index % 10 == 0 && *first_wrong.get_or_insert(unit) <= unit);
        scratch.write("run", &bad);
        scratch.write("copy", &bad);

        let audit =
            scratch.run(&format!("audit run --unit {} --device cpu --format json", first_wrong.unwrap()), 1).object();
        let dispute = &audit["disputes"][0];
        assert!(dispute["settled"] == dispute["found"] && dispute["settled_by"] == "reference", "{audit}");
        assert!(audit["distrusted"][0]["device"] == "reference" && audit["ok"] == false && audit["recorded"] == true);
        let status = scratch.run("status run --format json", 0).object();
        assert!(status["subtotal"] == "0" && status["probes"] == 0 && status["audits"][0]["disputed"] == 1, "{status}");
        assert_eq!(status["units_suspect"], audit["withdrawn"]);
        assert_eq!(scratch.run("merge copy run --format json", 4).object()["subtotal"], "0");
        assert_eq!(scratch.run(&format!("{count} cpu"), 0).object()["subtotal"], honest);
    }
}

#[test]
fn distrust_works_across_files_and_spares_the_others() {
    let scratch = Scratch::new();
    let count =
        |index, device| format!("count 12 --shard {index}/3 --checkpoint {index} --format json --device {device}");
    let subtotals = [(1, "reference"), (2, "cpu"), (3, "reference")]
        .map(|(index, device)| scratch.run(&count(index, device), 0).object()["subtotal"].clone());
    let before = scratch.read("1");
    scratch.run("distrust 1 2 3 --worker abacus", 2).complains("no worker in these files fits 'abacus'");
    scratch.run("distrust 1 absent --worker reference", 2).complains("absent");
    scratch.run("distrust 1 --worker=", 2).complains("empty");
    assert_eq!(scratch.read("1"), before);

    assert!(scratch.run("distrust 1 2 3 --worker REFER", 0).out.starts_with("Distrusted: reference on "));
    let status = scratch.run("status 1 2 3 --format json", 0).objects();
    assert_eq!(
        status.iter().map(|file| &file["subtotal"]).collect::<Vec<_>>(),
        [&"0".into(), &subtotals[1], &"0".into()]
    );
    assert_eq!(status[2]["campaign"]["shards_suspect"], serde_json::json!(["1/3", "3/3"]));
    [1, 3].into_iter().for_each(|index| _ = scratch.run(&count(index, "cpu"), 0));
    assert_published(&scratch.run("merge 1 2 3 --format json", 0).object());
}

#[test]
#[cfg(feature = "faults")]
fn an_auditor_that_is_wrong_costs_the_file_nothing() {
    if skips_gpu() {
        return;
    }
    let scratch = Scratch::new();
    scratch.run("count 12 --device cpu --checkpoint run", 0);
    let mut audit = scratch.command("audit run --device gpu --sample 200");
    audit.env("NQUEENS_FAULT", "miscount");
    expect(audit, "", 1);
    let status = scratch.run("status run --format json", 0).object();
    assert_published(&status);
    assert!(status["units_confirmed"] == 0 && status["workers"].as_array().unwrap().len() == 1, "{status}");
}
