//! Many shards at a glance, and the time left.

use serde_json::json;

use crate::support::*;

#[test]
fn status_of_many_shards_ends_with_one_summary() {
    let scratch = Scratch::new();
    for index in 1..=4 {
        scratch.run(&format!("count 14 --method carry-chain --device cpu --shard {index}/6 --checkpoint {index}"), 0);
    }
    // Both lose their later units, and one the clock that said that its run had ended, as if it were still going.
    for (file, has_ended) in [("2", false), ("3", true)] {
        let text = String::from_utf8(scratch.read(file)).unwrap();
        let (half, last_clock) = (text.lines().count() / 2, text.lines().rfind(|line| line.contains("clock")).unwrap());
        let lines = text.lines().take(half).chain(has_ended.then_some(last_clock));
        scratch.write(file, lines.map(|line| format!("{line}\n")).collect::<String>());
    }

    let files = scratch.run("status 1 2 3 4 1 --format json", 0).objects();
    assert!(files.len() == 5 && files[0]["campaign"].is_null());
    let all = &files[4]["campaign"];
    let states = ["running", "stalled", "missing", "suspect"].map(|state| all[format!("shards_{state}")].clone());
    assert_eq!(states, [json!(["2/6"]), json!(["3/6"]), json!(["5/6", "6/6"]), json!([])]);
    assert!(
        (0.45..0.55).contains(&all["progress"].as_f64().unwrap()) && all["seconds_left"].as_f64().unwrap() > 0.0,
        "{all}"
    );
    let text = scratch.run("status 1 2 3 4", 0).out;
    assert!(
        text.ends_with("  missing: 5/6, 6/6\n  stalled: 3/6\n  suspect: none\n")
            && text.contains("left with 1 running"),
        "{text}"
    );

    for index in [1, 2] {
        scratch.run(&format!("count 10 --device cpu --shard {index}/2 --checkpoint half-{index}"), 0);
    }
    assert_published(&scratch.run("status half-1 half-2 --format json", 0).objects()[1]["campaign"]);

    scratch.run("merge 1 4 --output merged", 4);
    scratch.run("distrust merged --worker native", 0);
    let files = scratch.run("status 1 4 merged --format json", 0).objects();
    assert_eq!(files.last().unwrap()["campaign"]["shards_suspect"], json!(["1/6", "4/6"]));
}

#[test]
#[cfg(unix)]
fn the_time_left_is_unknown_while_only_the_cheapest_units_are_done() {
    let scratch = &Scratch::new();
    let mut child = start(
        scratch,
        scratch.command("count 25 --method color-split --device cpu --threads 1 --checkpoint run"),
        "run",
    );
    signal(&child, "TERM");
    child.wait().unwrap();
    let status = scratch.json("status run", 0);
    assert!(status["progress"].as_f64().unwrap() > 0.0 && status["seconds_left"].is_null(), "{status}");
    assert!(scratch.run("status run", 0).out.contains("time left unknown"));
}

/// The script as Slurm would start it, with a stand-in for `scontrol` that notes its arguments.
#[cfg(unix)]
fn slurm_task(scratch: &Scratch, n: u32, task: u32) -> std::process::Command {
    let mut command = std::process::Command::new("bash");
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/slurm/shard.sbatch")).current_dir(scratch.path(""));
    command
        .env("NQUEENS", env!("CARGO_BIN_EXE_nqueens"))
        .env("N", n.to_string())
        .env("SHARDS", "2")
        .env("DEVICE", "cpu");
    command.env("SLURM_JOB_ID", "70").env("SLURM_ARRAY_JOB_ID", "70").env("SLURM_ARRAY_TASK_ID", task.to_string());
    command.env("BASH_FUNC_scontrol%%", "() { echo \"$@\" >asked; kill -s TERM $$; }").env_remove("METHOD");
    command
}

#[test]
#[cfg(unix)]
fn a_slurm_task_keeps_to_its_campaigns_method_and_requeues_only_itself() {
    let (fresh, begun) = (&Scratch::new(), &Scratch::new());
    expect(slurm_task(fresh, 18, 2), "", 0);
    assert_eq!(fresh.json("status shard-2-of-2.ckpt", 0)["method"], "necklace");
    begun.run("count 18 --method color-split --device cpu --shard 1/2 --checkpoint shard-1-of-2.ckpt", 0);
    expect(slurm_task(begun, 18, 2), "", 0);
    assert_published(&begun.json("merge shard-1-of-2.ckpt shard-2-of-2.ckpt", 0));

    let long = &Scratch::new();
    let mut task = start(long, slurm_task(long, 23, 2), "shard-2-of-2.ckpt");
    signal(&task, "USR1");
    assert_eq!((task.wait().unwrap().code(), long.read("asked")), (Some(143), b"requeue 70_2\n".to_vec()));
}
