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
        let status = scratch.json("status run", 0);
        // Of the total's units, only the result that won is left.
        assert!(status["workers"][1].is_null() && status["subtotal"] == dispute["found"], "{status}");
        assert!(status["audits"][0]["disputed"] == 1 && status["distrusted"][0]["device"] == "reference", "{status}");
        assert_eq!(status["units_suspect"].as_u64().unwrap() + 1, audit["withdrawn"]);
        assert_eq!(scratch.json("merge copy run", 4)["subtotal"], dispute["found"]);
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

    assert!(scratch.run("distrust 1 2 3 --worker REFERENCE", 0).out.starts_with("Distrusted: reference on "));
    let status = scratch.run("status 1 2 3 --format json", 0).objects();
    assert_eq!(
        status.iter().map(|file| &file["subtotal"]).collect::<Vec<_>>(),
        [&"0".into(), &subtotals[1], &"0".into()]
    );
    assert_eq!(status[2]["campaign"]["shards_suspect"], serde_json::json!(["1/3", "3/3"]));
    [1, 3].into_iter().for_each(|index| _ = scratch.run(&count(index, "cpu"), 0));
    assert_published(&scratch.json("merge 1 2 3", 0));
}

#[test]
fn an_audit_of_many_files_can_keep_to_one_worker() {
    let scratch = Scratch::new();
    for (index, device) in [(1, "reference"), (2, "cpu"), (3, "reference")] {
        scratch.run(&format!("count 11 --place 0:3 --shard {index}/3 --checkpoint {index} --device {device}"), 0);
    }
    let untouched = scratch.read("2");
    scratch.run("audit 1 2 3 --worker refer --device cpu", 2).complains("'reference'");
    let audit = scratch.json("audit 1 2 3 --worker reference --sample 99 --seed 9f86d0 --device cpu", 0);
    assert!(audit["checked"] == 30 && audit["seed"] == "9f86d0" && scratch.read("2") == untouched, "{audit}");
    assert_eq!(scratch.json("status 3", 0)["units_confirmed"], 15);
    let merged = scratch.json("merge 1 2 3", 0);
    assert!(merged["audits"][0]["checked"] == 30 && merged["audits"][1].is_null(), "{merged}");
}

#[test]
#[cfg(feature = "faults")]
fn an_auditor_that_is_wrong_costs_the_file_nothing() {
    needs_gpu!();
    let scratch = Scratch::new();
    scratch.run("count 12 --device cpu --checkpoint run", 0);
    scratch.with_fault("miscount", "audit run --device gpu --sample 200", 1);
    let status = scratch.json("status run", 0);
    assert_published(&status);
    // Only the rulings against it confirm anything.
    let workers = status["workers"].as_array().unwrap();
    assert!(workers.iter().all(|worker| worker["backend"] == "cpu") && workers[0]["repeats"] == 0, "{status}");
    assert!(status["distrusted"][0]["index"].is_u64() && status["units_suspect"] == 0, "{status}");
}
