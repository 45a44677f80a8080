//! Benchmarks in which a device fails, or which do not reach their end.

use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::support::*;

fn saved(scratch: &Scratch) -> Vec<Value> {
    let Ok(text) = std::fs::read(scratch.path("saved")) else { return Vec::new() };
    serde_json::from_slice::<Value>(&text).unwrap()["results"].as_array().unwrap().clone()
}

/// Starts a long benchmark, and returns once it has saved a score.
fn start_until_scored(scratch: &Scratch, arguments: &str) -> Child {
    let mut command = scratch.command(&format!("bench --seconds 1000 --output saved {arguments}"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while saved(scratch).first().is_none_or(|result| result["score"] == 0.0) {
        assert!(child.try_wait().unwrap().is_none(), "it ended without saving on the way");
        std::thread::sleep(Duration::from_millis(50));
    }
    child
}

#[test]
fn an_interrupted_benchmark_saves_what_it_has_measured() {
    let scratch = Scratch::new();
    let mut child = start_until_scored(&scratch, "--device cpu,reference --threads 1");
    signal(&child, "INT");
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let saved = scratch.json("compare saved", 0);
    assert!(saved["interrupted"] == true && saved["score"].as_f64().unwrap() > 0.0, "{saved}");
}

#[test]
fn a_killed_burn_in_leaves_a_report_that_shows_it_and_fails_the_gate() {
    let scratch = Scratch::new();
    let mut child = start_until_scored(&scratch, "--device cpu,reference --threads 1 --together");
    child.kill().unwrap();
    child.wait().unwrap();
    // The second device is at work though the first has hardly begun.
    let results = saved(&scratch);
    assert!(results.len() == 2 && results.iter().all(|result| result["unfinished"] == true), "{results:?}");
    assert_eq!(scratch.run("compare saved", 0).out.matches("the run DID NOT END").count(), 2);
    scratch.run("compare saved saved --fail-below 0.5", 1).complains("DID NOT END");
}

/// Two manifests of one driver make twin adapters.
#[test]
#[cfg(target_os = "linux")]
fn one_cards_failure_is_timed_and_does_not_stop_the_others() {
    needs_gpu!();
    let scratch = Scratch::new();
    let manifests = std::fs::read_dir("/usr/share/vulkan/icd.d").unwrap().map(|entry| entry.unwrap().path());
    let is_lavapipes = |path: &std::path::PathBuf| {
        ["json".to_owned(), format!("{}.json", std::env::consts::ARCH)]
            .iter()
            .any(|end| path.ends_with(format!("lvp_icd.{end}")))
    };
    let manifest = std::fs::read(manifests.into_iter().find(is_lavapipes).expect("lavapipe is installed")).unwrap();
    let twins = std::env::join_paths(["a.json", "b.json"].map(|name| scratch.path(name))).unwrap();
    ["a.json", "b.json"].iter().for_each(|name| scratch.write(name, &manifest));
    let burn_in = |fault: &str, devices: &str, code: i32| {
        let bench = format!("bench --method carry-chain --together --seconds 0.1 --device {devices} --output saved");
        let mut command = scratch.command(&bench);
        command.envs([("VK_DRIVER_FILES", &twins), ("VK_ICD_FILENAMES", &twins)]);
        command.envs([("NQUEENS_FAULT", fault), ("NQUEENS_FAULTY_ADAPTER", "1")]);
        (expect(command, "", code), saved(&scratch))
    };

    let (printed, results) = burn_in("miscount", "0,1,cpu", 1);
    let verdicts: Vec<_> = printed.out.lines().filter_map(|line| line.strip_prefix("Result   ")).collect();
    assert!(verdicts[0].starts_with("passed") && verdicts[2].starts_with("passed"), "{verdicts:?}");
    assert!(verdicts[1].starts_with("FAILED: miscounted after "), "{verdicts:?}");
    printed.complains("(--device 1) has stopped");
    assert!(results[1]["index"] == 1 && results[1]["score"] == 0.0 && results[1]["failure"]["kind"] == "miscounted");
    assert!(results[1]["failure"]["seconds"].as_f64().unwrap() > 0.0 && results[0]["failure"].is_null());
    scratch.run("compare saved saved --fail-below 0.5", 1).complains("#1 on carry-chain-21-v1 is void (FAILED");

    assert_eq!(burn_in("lost@2", "1,cpu", 3).1[0]["failure"]["kind"], "lost");
    assert!(burn_in("stale@2", "1", 0).0.out.contains("unfinished dispatches: 1"));
}
