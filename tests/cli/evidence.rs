//! What a total carries with it, and what must not count as more.

use serde_json::Value;

use crate::support::*;

#[test]
fn evidence_survives_restarts_and_merges() {
    for (method, n) in [("carry-chain", 16), ("color-split", 18), ("necklace", 18)] {
        let count = format!("count {n} --method {method} --device cpu --threads 1 --format json --checkpoint");
        // A run can end before its first probe is ready.
        let (scratch, shard, whole) = eventually(|| {
            let scratch = Scratch::new();
            let shard = scratch.run(&format!("{count} half --shard 1/2"), 0).object();
            scratch.run("merge half half --output whole", 4);
            let whole = scratch.run(&format!("{count} whole"), 0).object();
            let [before, after] = [&shard, &whole].map(|object| object["probes"].as_u64().unwrap());
            assert!(before <= after, "{method}: {before} probes became {after}");
            (0 < before && before < after).then_some((scratch, shard, whole))
        });
        assert!(shard["half_turn"].is_null() && shard["quarter_turn"].is_null(), "{shard}");
        let turns = if n == 16 { ["3000", "64"] } else { ["18104", "0"] };
        assert_eq!([&whole["half_turn"], &whole["quarter_turn"]], turns);
        for command in [&format!("{count} whole"), "status whole --format json", "merge half whole whole --format json"]
        {
            let again = scratch.run(command, 0).object();
            assert!(["half_turn", "quarter_turn", "probes"].iter().all(|key| again[key] == whole[key]), "{again}");
        }
    }
}

#[test]
fn only_a_separate_run_confirms_a_unit() {
    for method in ALL_METHODS {
        let scratch = Scratch::new();
        let confirmed = |arguments: &str| scratch.json(arguments, 0)["units_confirmed"].clone();
        for file in ["first", "second"] {
            scratch.run(&format!("count 12 --method {method} --device cpu --checkpoint {file}"), 0);
        }
        scratch.write("copy", scratch.read("first"));
        assert_eq!(confirmed("merge first copy first --output merged"), 0);
        assert_eq!(confirmed("merge merged first"), 0);

        let units = scratch.json("status first", 0)["units"].clone();
        assert_eq!(confirmed("merge first second --output both"), units);
        assert_eq!([confirmed("status both"), confirmed("merge both second first")], [units.clone(), units.clone()]);
        let worker = &scratch.json("merge both", 0)["workers"][0];
        assert_eq!([&worker["units"], &worker["repeats"]], [&units, &units]);

        for _ in 0..2 {
            scratch.run("audit first --sample 3 --seed 0 --device reference", 0);
        }
        assert_eq!([confirmed("status first"), confirmed("merge copy first")], [3, 3]);
        let shown = scratch.run("merge first", 0).out;
        assert!(shown.contains("3 units computed twice") && shown.contains(", native, nqueens "), "{shown}");
        assert_eq!(shown.matches("audit passed: 3 units by reference").count(), 2, "{shown}");
    }
}

#[test]
fn a_file_of_the_first_release_is_confirmed_by_a_new_run_and_not_by_its_copy() {
    let scratch = Scratch::new();
    scratch.write("old", include_bytes!("../samples/carry-chain-v1-shard.ckpt"));
    assert_eq!(scratch.json("merge old old", 4)["units_confirmed"], 0);
    scratch.run("count 13 --device reference --checkpoint new", 0);
    let old = scratch.json("status old", 0);
    assert!(old["probes"] == 0 && old["audits"] == Value::Array(Vec::new()));
    assert_eq!(scratch.json("merge old new", 0)["units_confirmed"], old["units"]);
}
