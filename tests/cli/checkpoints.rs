use serde_json::{Value, json};

use crate::support::*;

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/samples/{name}.ckpt", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The samples are a cut-off run and its shard 2/3, which pin the units and shards. Every later version must open them.
#[test]
fn files_of_format_1_resume_and_merge() {
    for (method, n) in ALL_METHODS.into_iter().zip([13, 13, 14]) {
        let scratch = Scratch::new();
        scratch.write("run", sample(&format!("{method}-v1")));
        scratch.write("2", sample(&format!("{method}-v1-shard")));
        let status = scratch.json("status run", 0);
        assert!(status["complete"] == false && status["subtotal"] != "0" && status["workers"][0]["version"] == "0.1.0");
        assert_eq!(scratch.json("status 2", 0)["progress"], 1.0);

        let count = format!("count {n} --method {method} --device cpu --format json --checkpoint");
        scratch.run(&format!("{count} 1 --shard 1/3"), 0);
        scratch.run(&format!("{count} 3 --shard 3/3"), 0);
        assert_published(&scratch.json("merge 1 2 3", 0));
        assert_published(&scratch.json("merge 1 2 3 run", 0));
        assert_published(&scratch.run(&format!("{count} run"), 0).object());
    }
}

/// The figures are those that the version which wrote the file gave.
#[test]
fn a_file_of_format_1_keeps_its_withdrawals_and_audits_when_it_is_converted() {
    let (scratch, old) = (Scratch::new(), include_bytes!("../samples/withdrawn-v1.ckpt"));
    scratch.write("old", old);
    scratch.run("merge old --output new", 4);
    for file in ["old", "new"] {
        let status = scratch.json(&format!("status {file}"), 0);
        let figures =
            ["subtotal", "seconds", "probes", "units_suspect", "units_confirmed"].map(|key| status[key].clone());
        assert_eq!(Value::from(figures), json!(["218", 0.013, 3, 11, 5]));
        let shares =
            status["workers"].as_array().unwrap().iter().map(|worker| json!([worker["units"], worker["repeats"]]));
        let mut shares: Vec<_> = shares.map(|share| share.to_string()).collect();
        shares.sort();
        assert_eq!(shares, ["[0,5]", "[11,0]", "[11,0]", "[12,0]"]);
        assert!(status["audits"][0]["checked"] == 5 && status["audits"][0]["host"] == "node3", "{status}");
    }
    assert_eq!(scratch.read("old"), old, "reading leaves it as it is");

    let audit = scratch.json("audit old --sample 4 --seed 11 --device cpu", 0);
    assert_eq!(audit["units"], json!([6, 8, 11, 38]));
    assert!(scratch.read("old").starts_with(b"NQUEENS\nformat 2\n"));
    scratch.write("copy", include_bytes!("../samples/workers-v1.ckpt"));
    assert_eq!(scratch.json("merge copy old", 4)["units_missing"], 11);
    assert_eq!(scratch.json("count 11 --place 0:3 --device cpu --checkpoint old", 0)["total"], "295");
}

/// Each is a shard 2/3 of N = 14 that was cut off. Every later version must keep opening them.
#[test]
fn files_of_format_2_resume_and_merge() {
    for method in ALL_METHODS {
        let scratch = Scratch::new();
        scratch.write("2", sample(&format!("{method}-v2-shard")));
        let status = scratch.json("status 2", 0);
        assert!(
            status["units_done"] != status["units"] && status["subtotal"] != "0" && status["records_damaged"] == 0,
            "{status}"
        );
        for shard in 1..=3 {
            scratch.run(&format!("count 14 --method {method} --device cpu --shard {shard}/3 --checkpoint {shard}"), 0);
        }
        assert_published(&scratch.json("merge 1 2 3", 0));
    }
}

/// It has every kind of fact: a failed probe, a lost dispute, a distrust, an undone one, and audits.
#[test]
fn a_file_of_format_2_keeps_its_doubts() {
    let scratch = Scratch::new();
    scratch.write("run", include_bytes!("../samples/doubts-v2.ckpt"));
    let status = scratch.json("status run", 0);
    let causes = status["distrusted"].as_array().unwrap().iter().map(|found| json!([found["host"], found["cause"]]));
    assert_eq!(Value::from_iter(causes), json!([["node4", "probe"], ["node1", "dispute"], ["node10", "distrust"]]));
    assert!(status["records_damaged"] == 0 && status["audits"][1]["seed"] == "a seed", "{status}");
    assert!(
        status["first_date"].as_str() < status["last_date"].as_str() && status["builds"][0].is_string(),
        "{status}"
    );
    assert_eq!(scratch.json("count 11 --place 0:3 --device cpu --checkpoint run", 0)["total"], "295");
}

#[test]
fn a_checkpoint_of_a_slower_method_keeps_it_and_says_what_starting_anew_would_save() {
    let scratch = Scratch::new();
    scratch.run("count 16 --method carry-chain --device cpu --checkpoint run", 0);
    let (whole, resume) = (scratch.read("run"), "count 16 --device cpu --checkpoint run --format json");
    assert!(!scratch.run(resume, 0).err.contains("anew"), "a finished count has nothing to save");
    scratch.write("run", &whole[..whole.len() / 10]);
    let resumed = scratch.run(resume, 0);
    resumed.complains("run holds carry-chain").complains("necklace is faster").complains("would save");
    assert_published(&resumed.object());
    assert_eq!(resumed.object()["method"], "carry-chain");
}

#[test]
fn shards_merge_in_any_order_and_across_shard_counts() {
    for method in ALL_METHODS {
        let scratch = Scratch::new();
        let count = format!("count 14 --method {method} --device cpu --format json --checkpoint");
        for (file, shard) in [("a", "1/3"), ("b", "2/3"), ("c", "3/3"), ("x", "1/2")] {
            let part = scratch.run(&format!("{count} {file} --shard {shard}"), 0).object();
            assert_eq!(
                (&part["complete"], &part["total"], &part["published"]),
                (&false.into(), &Value::Null, &"none".into())
            );
        }
        assert_published(&scratch.json("merge c x a b a", 0));

        let partial = scratch.run("merge a x c --output most --format json", 4);
        assert_eq!(partial.complains("--shard 2/3").object()["total"], Value::Null);
        let before = scratch.read("most");
        scratch.run("merge a b c --output most", 2).complains("never overwrites");
        assert_eq!(scratch.read("most"), before);
        assert_published(&scratch.run(&format!("{count} most"), 0).object());
        assert_published(&scratch.json("status most", 0));
    }
}

#[test]
fn merged_chunk_sums_equal_the_published_ones() {
    let scratch = Scratch::new();
    for shard in 1..=2 {
        scratch.run(
            &format!(
                "count 14 --method color-split --device cpu --chunks 27,31 --shard {shard}/2 --checkpoint {shard}"
            ),
            0,
        );
    }
    let sums = "n,chunk,sum\n14,27,16\n14,31,448\n";
    assert_eq!(scratch.run("merge 1 2 --by-chunk --format csv --output both", 0).out, sums);
    assert_eq!(scratch.run("status both --by-chunk --format csv", 0).out, sums);
}

#[test]
fn the_wrong_file_is_refused_and_left_untouched() {
    let scratch = Scratch::new();
    scratch.run("count 10 --method color-split --device cpu --checkpoint run", 0);
    scratch.write("newer", String::from_utf8(scratch.read("run")).unwrap().replace("format 2", "format 3"));
    scratch.write("notes", "my thesis\n");
    scratch.write("empty", "");
    for (file, options, cause) in [
        ("run", "11 --method color-split", "holds N = 10 by color-split, not N = 11"),
        ("run", "10 --method carry-chain", "not N = 10 by carry-chain"),
        ("run", "10 --method color-split --shard 1/2", "shard 1/2"),
        ("run", "10 --method color-split --chunks 5", "chunks 5"),
        ("newer", "10 --method color-split", "format 3"),
        ("notes", "10", "not a checkpoint"),
        ("empty", "10", "not a checkpoint"),
    ] {
        let before = scratch.read(file);
        scratch.run(&format!("count {options} --device cpu --checkpoint {file}"), 2).complains(cause).complains(file);
        assert_eq!(scratch.read(file), before);
    }
    scratch.run("count 11 --device cpu --checkpoint other", 0);
    scratch.run("merge run other", 2).complains("other holds N = 11");
    scratch.run("merge run absent", 2).complains("absent");
    assert!(scratch.run("status notes run", 2).complains("notes").out.contains("total 724"));
    scratch.run("count 32 --device cpu --checkpoint no/such/folder", 3).complains("folder");
}

#[test]
fn a_false_subtotal_is_exposed_and_then_computed_again() {
    for method in ALL_METHODS {
        let scratch = Scratch::new();
        let count = format!("count 12 --method {method} --device cpu --format json --checkpoint");
        scratch.run(&format!("{count} good"), 0);
        let good = scratch.read("good");
        assert!(scratch.run("audit good --sample 9 --seed 3", 0).out.starts_with("9 of 9 units agree"));
        assert_published(&scratch.json("status good", 0));

        scratch.write("bad", falsified(good, |_, unit| unit == 5));
        scratch.run("merge good bad", 1).complains("unit 5 has different subtotals");
        assert_eq!(scratch.json("merge bad", 1)["published"], "mismatch");
        assert!(scratch.run("audit bad --sample 100000 --device reference", 1).out.starts_with("unit 5:"));
        // The audit's own results stand in for the withdrawn ones, but for the 73 symmetric searches,
        // which ran on the distrusted processor both times.
        assert_eq!(scratch.run("merge bad --format json", 4).complains("suspect").object()["units_missing"], 73);
        assert_published(&scratch.run(&format!("{count} bad"), 0).object());
        scratch.run("audit bad --unit 5 --device reference", 0);
    }
}
