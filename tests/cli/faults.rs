//! Dispatches that go wrong must end in the right count or in a failure, never in another count.

use serde_json::Value;

use crate::support::*;

#[test]
fn lost_work_is_done_again_or_the_run_fails() {
    needs_gpu!();
    let scratch = &Scratch::new();
    for method in ALL_METHODS {
        // The small budget makes sure that there are enough dispatches to strike.
        let count = &format!("count 12 --method {method} --device gpu --step-budget 16 --lanes 256 --format json");
        for kind in ["nothing", "short", "stale", "partial"] {
            assert_published(&scratch.with_fault(&format!("{kind}@3"), count, 0).object());
            assert_eq!(scratch.with_fault(kind, count, 3).complains("unfinished").out, "");
        }
        assert_eq!(scratch.with_fault("lost@3", count, 3).complains("failed").out, "");
    }
    // Every token is right here, so only the lack of progress shows it.
    scratch.with_fault("forgetful", "count 10 --device gpu --step-budget 4", 3).complains("unfinished");
}

#[test]
fn a_lost_devices_units_go_to_the_others() {
    needs_gpu!();
    // The reference may finish before the GPU is lost.
    let count = "count 16 --method carry-chain --device gpu,reference --format json";
    eventually(|| {
        let printed = Scratch::new().with_fault("lost@2", count, 0);
        assert_published(&printed.object());
        printed.err.contains("take over").then_some(())
    });
}

#[test]
fn a_budget_past_a_drivers_loop_cap_never_miscounts() {
    needs_gpu!();
    let count =
        "count 14 --method carry-chain --device gpu --step-budget 200000 --lanes 1 --workgroup-size 1 --format json";
    let gpu = run("count 1 --device gpu --format json", 0).object();
    let name = &gpu["devices"][0]["name"];
    assert!(name.is_string(), "{gpu}");
    let is_capped = |adapter: &Value| {
        let driver = adapter["driver"].as_str().unwrap();
        adapter["name"] == *name && driver.contains("llvmpipe") && driver.contains("Mesa 22.")
    };
    let output = Scratch::new().command(count).output().unwrap();
    if output.status.success() && !run("devices --format json", 0).objects().iter().any(is_capped) {
        assert_published(&serde_json::from_slice(&output.stdout).unwrap());
    } else {
        assert_eq!((output.status.code(), output.stdout.len()), (Some(3), 0));
        assert!(String::from_utf8_lossy(&output.stderr).contains("lower --step-budget"));
    }
    // Exit 1 would mean that a cut loop's count was accepted, and differed from the reference.
    let verify =
        "verify 16 --method carry-chain --device gpu --step-budget 200000 --lanes 1 --workgroup-size 1 --sample 4000";
    assert!(matches!(Scratch::new().command(verify).output().unwrap().status.code(), Some(0 | 3)));
}

#[test]
fn a_miscounting_kernel_is_caught_and_can_be_reproduced() {
    needs_gpu!();
    let scratch = &Scratch::new();
    for method in ALL_METHODS {
        for n in [10, 24] {
            let printed =
                scratch.with_fault("miscount", &format!("verify {n} --method {method} --sample 8 --format json"), 1);
            let object = printed.complains("To reproduce it").object();
            let command = object["mismatch"]["command"].as_str().unwrap().strip_prefix("nqueens ").unwrap();
            scratch.with_fault("miscount", command, 1);
            scratch.run(command, 0);
        }
        scratch.with_fault("miscount", &format!("count 8 --method {method} --device gpu"), 1);
        let benched = scratch.with_fault("miscount", &format!("bench --method {method} --device gpu"), 1);
        assert!(benched.complains("no score").out.contains("FAILED: miscounted") && !benched.out.contains("Q("));
    }
}

#[test]
fn a_fault_in_only_the_deepest_variant_is_caught_by_verify_and_by_a_runs_probes() {
    needs_gpu!();
    let scratch = &Scratch::new();
    for method in ["color-split", "necklace"] {
        // One probe for each set of variants.
        let verify = &format!("verify 28 --method {method} --device gpu --sample 5 --format json");
        // No variant is eleven rows deep, so this fault strikes nothing.
        let sound = scratch.with_fault("deep@11", verify, 0).object();
        assert!(sound["variants"].as_array().unwrap().contains(&"full-10".into()), "{sound}");
        assert!(sound["variants_missed"] == Value::Array(Vec::new()) && sound["nonzero"] == 5, "{sound}");
        scratch.with_fault("deep@10", verify, 1).complains("To reproduce it");
        scratch.with_fault("deep@7", &format!("count 22 --method {method} --device gpu"), 1).complains("in a probe");
    }
}

#[test]
fn a_failed_probe_stops_the_run_and_marks_the_devices_results() {
    needs_gpu!();
    let scratch = &Scratch::new();
    // Sound results of both devices are in the file before the GPU goes wrong.
    let shard = |index, device| {
        scratch.run(
            &format!("count 17 --method carry-chain --shard {index}/600 --checkpoint {device} --device {device}"),
            0,
        );
    };
    shard(1, "gpu");
    shard(2, "cpu");
    scratch.run("merge gpu cpu --output run", 4);
    let status = || scratch.json("status run", 0);
    let units_by = |status: &Value, is_cpu: bool| -> u64 {
        let workers = status["workers"].as_array().unwrap().iter();
        workers.filter(|worker| (worker["backend"] == "cpu") == is_cpu).map(|w| w["units"].as_u64().unwrap()).sum()
    };
    let (before, sound) = (status(), scratch.read("run"));
    assert!(units_by(&before, false) > 0 && units_by(&before, true) > 0, "{before}");

    let count = "count 17 --method carry-chain --checkpoint run --format json --device";
    // A fast card can finish before the first probe is ready. The published total then stops it.
    eventually(|| {
        scratch.write("run", &sound);
        Some(scratch.with_fault("miscount", &format!("{count} gpu"), 1)).filter(|run| run.err.contains("in a probe"))
    })
    .complains("marked as suspect");
    let after = status();
    assert_eq!((units_by(&after, false), units_by(&after, true)), (0, units_by(&before, true)));
    assert!(after["units_suspect"].as_u64().unwrap() >= units_by(&before, false), "{after}");
    assert_published(&scratch.run(&format!("{count} cpu"), 0).object());
}
