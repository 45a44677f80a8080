//! Ways in which a wrong total could get out, or a file be lost.

use serde_json::Value;

use crate::support::*;

/// A finished count of 45 units, by the hosts `node1`, `node10`, `node2` and one with an escape character in its name.
const WORKERS: &[u8] = include_bytes!("../samples/workers-v1.ckpt");

#[test]
#[cfg(unix)]
fn an_audit_that_is_stopped_once_it_disagrees_leaves_no_wrong_total() {
    use std::io::{BufRead, BufReader};
    let scratch = Scratch::new();
    let count = "count 17 --place 0:3 --device cpu --checkpoint run --format json";
    scratch.run(count, 0);
    scratch.write("run", falsified(scratch.read("run"), |_, _| true));
    let mut audit = scratch.command("audit run --device cpu --sample 8000");
    let mut child = audit.stdout(std::process::Stdio::null()).stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("disagrees")));
    signal(&child, "INT");
    child.wait().unwrap();
    // The signal may come before the first ruling or after it.
    for command in ["merge run --format json", "status run --format json"] {
        let printed = String::from_utf8(scratch.command(command).output().unwrap().stdout).unwrap();
        assert!(printed.is_empty() || printed.contains(r#""total":null"#), "{printed}");
    }
    assert_eq!(scratch.run(count, 0).object()["total"], "5172708");
}

/// Counts with a GPU that spoils 3% of its units, until that is seen. Chance decides, so it may take a second run.
#[cfg(feature = "faults")]
fn count_until_caught(scratch: &Scratch, devices: &str, tries: u32) {
    let is_caught = |seed| {
        let _ = std::fs::remove_file(scratch.path("run"));
        let mut count =
            scratch.command(&format!("count 16 --place 0:3 --threads 1 --checkpoint run --device {devices}"));
        let output = count.env("NQUEENS_FAULT", format!("rare@{seed}")).output().unwrap();
        output.status.code() == Some(1) && output.stdout.is_empty()
    };
    assert!((0..tries).any(is_caught));
}

#[test]
#[cfg(feature = "faults")]
fn the_loser_of_a_dispute_between_two_devices_loses_all_its_results() {
    needs_gpu!();
    let scratch = &Scratch::new();
    count_until_caught(scratch, "gpu,reference", 8);
    let resumed = scratch.run("count 16 --place 0:3 --checkpoint run --device cpu --format json", 0);
    assert_eq!(resumed.object()["total"], "892999");
    resumed.complains("lost the dispute");
    let distrusted = &scratch.json("status run", 0)["distrusted"];
    assert!(distrusted[0]["backend"] != "cpu" && distrusted[0]["cause"] == "dispute" && distrusted[1].is_null());
}

#[test]
#[cfg(feature = "faults")]
fn a_rare_fault_on_the_only_device_is_seen() {
    needs_gpu!();
    let scratch = &Scratch::new();
    count_until_caught(scratch, "gpu", 2);
    scratch.run("status run", 1).complains("has different subtotals").complains("nqueens audit run");
}

#[test]
fn no_output_replaces_a_file_of_another_kind() {
    let scratch = Scratch::new();
    scratch.write("run", WORKERS);
    scratch.write("report", include_bytes!("../samples/bench-v1.json"));
    scratch.run("bench --device cpu --seconds 0.1 --output run", 2).complains("run: it is not a benchmark's report");
    scratch.run("compare report --svg run", 2).complains("run: it is not an SVG picture");
    assert_eq!(scratch.read("run"), WORKERS);
    (0..2).for_each(|_| _ = scratch.run("compare report --svg chart", 0));
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_leaves_the_earlier_report() {
    let (scratch, report) = (&Scratch::new(), include_bytes!("../samples/bench-v1.json"));
    scratch.write("report", report);
    expect(
        after(scratch, "ulimit -f 0", "bench --method carry-chain --device cpu --seconds 0.1 --output report"),
        "",
        3,
    );
    assert!(scratch.read("report") == report && scratch.path("").read_dir().unwrap().count() == 1);
}

#[test]
fn distrust_takes_a_whole_name_and_can_be_undone() {
    let scratch = Scratch::new();
    scratch.write("run", WORKERS);
    let status = || scratch.json("status run", 0);
    scratch.run("distrust run --worker NODE1", 0);
    assert_eq!((&status()["units_suspect"], &status()["subtotal"]), (&12.into(), &"212".into()));
    assert_eq!(status()["distrusted"][0]["host"], "node1");
    scratch.run("distrust run --worker node", 2).complains("'node1', 'node10', 'node2'");
    scratch.run("distrust run --worker node10 --undo", 2).complains("no distrust of 'node10'");
    assert!(scratch.run("distrust run --worker node1 --undo", 0).out.ends_with("results that count again: 12\n"));
    assert_eq!((&status()["total"], &status()["distrusted"]), (&"295".into(), &Value::Array(Vec::new())));
}

#[test]
fn each_audit_learns_something_new() {
    let scratch = Scratch::new();
    scratch.write("run", WORKERS);
    let seeds = [(); 3].map(|()| scratch.json("audit run --device cpu --sample 15", 0)["seed"].clone());
    let status = scratch.json("status run", 0);
    assert_eq!(status["units_confirmed"], 45);
    assert!(seeds[0] != seeds[1] && (0..3).all(|audit| status["audits"][audit]["seed"] == seeds[audit]), "{status}");
}

#[test]
#[cfg(unix)]
fn an_audit_that_is_killed_keeps_its_work() {
    let scratch = Scratch::new();
    scratch.run("count 17 --place 0:3 --device cpu --checkpoint run", 0);
    let confirmed = || scratch.json("status run", 0)["units_confirmed"].as_u64().unwrap();
    let mut audit = scratch.command("audit run --device reference --threads 1 --sample 11102");
    let mut child = audit.stdout(std::process::Stdio::null()).stderr(std::process::Stdio::null()).spawn().unwrap();
    while confirmed() == 0 && child.try_wait().unwrap().is_none() {}
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!((1..11_102).contains(&confirmed()) && scratch.run("status run", 0).out.contains("audit unfinished"));
    assert!(
        scratch.run("audit run --device cpu --sample 11102", 0).complains("resuming").out.starts_with("11102 of 11102")
    );
}

#[test]
fn verify_checks_every_method_that_can_count_the_board() {
    let objects = run("verify 7..8 --device cpu --format json", 0).objects();
    let checks = objects.iter().map(|object| format!("{} {}", object["n"], object["method"].as_str().unwrap()));
    assert_eq!(
        Vec::from_iter(checks),
        ["7 carry-chain", "8 carry-chain", "7 color-split", "8 color-split", "8 necklace"]
    );
}

#[test]
fn verify_draws_probes_until_it_has_reached_every_variant() {
    for method in ["color-split", "necklace"].into_iter().filter(|_| !skips_gpu()) {
        let object = run(&format!("verify 20 --method {method} --device gpu --sample 1 --format json"), 0).object();
        assert!(object["variants_missed"] == Value::Array(Vec::new()) && object["probes"] != 1, "{object}");
    }
}

#[test]
fn an_inserted_byte_costs_at_most_two_units() {
    let scratch = Scratch::new();
    scratch.run("count 12 --device cpu --checkpoint run", 0);
    let mut bytes = scratch.read("run");
    bytes.insert(bytes.len() / 2, b'7');
    scratch.write("run", bytes);
    let status = scratch.run("status run --format json", 0).complains("damaged").object();
    assert!(status["units"].as_u64().unwrap() - status["units_done"].as_u64().unwrap() <= 2, "{status}");
}

#[test]
#[cfg(unix)]
fn a_copy_of_a_dead_shard_is_not_running() {
    let scratch = &Scratch::new();
    let count = scratch.command("count 21 --method carry-chain --device cpu --threads 1 --shard 1/2 --checkpoint run");
    let mut child = start(scratch, count, "run");
    let states = || {
        scratch.write("copy", scratch.read("run"));
        let campaign = &scratch.run("status copy copy --format json", 0).objects()[1]["campaign"];
        ["shards_running", "shards_stalled"].map(|state| campaign[state].as_array().unwrap().len())
    };
    let while_it_runs = states();
    signal(&child, "TERM");
    child.wait().unwrap();
    assert_eq!([while_it_runs, states()], [[1, 0], [0, 1]]);
}

#[test]
fn the_library_returns_no_total_that_it_knows_to_be_wrong() {
    use nqueens::{Campaign, Checkpoint, Counter, Device, Discrepancy, Error, Merged, Target};
    let scratch = Scratch::new();
    let counter = Counter::new(12).devices([Device::Cpu]).checkpoint(scratch.path("run"));
    counter.run(drop).unwrap();
    scratch.write("run", falsified(scratch.read("run"), |_, unit| unit == 5));
    let files = &[Checkpoint::read(scratch.path("run")).unwrap()];
    for outcome in [
        counter.run(drop).map(drop),
        pollster::block_on(counter.run_async(&Target::Cpu, drop)).map(drop),
        Merged::new(files).map(drop),
        Campaign::new(files).map(drop),
        files[0].summary().map(drop),
    ] {
        assert!(matches!(outcome, Err(Error::Miscount(Discrepancy::Published { .. }))), "{outcome:?}");
    }
}

#[test]
fn a_host_name_stays_text_in_every_message() {
    let scratch = Scratch::new();
    scratch.write("good", WORKERS);
    scratch.write("bad", falsified(WORKERS.to_vec(), |place, _| place == 30));
    scratch.run("count 11 --place 0:3 --device cpu --checkpoint new", 0);
    for (command, code) in [
        ("merge bad new", 1),
        ("status good", 0),
        ("merge good --by-unit", 0),
        ("distrust good --worker nobody", 2),
        ("audit bad new --device cpu", 1),
    ] {
        let Printed { out, err } = scratch.run(command, code);
        let text = out + &err;
        assert!(text.contains("[31mhost") && !text.contains('\u{1b}'), "{command}: {text}");
    }
}

#[test]
fn a_label_with_a_semicolon_is_quoted_in_csv() {
    assert!(
        run("bench --method carry-chain --device cpu --seconds 0.1 --label a;=1+1 --format csv", 0)
            .out
            .contains(",\"a;=1+1\",")
    );
}
