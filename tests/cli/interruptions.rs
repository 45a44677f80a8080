//! Signals, kills, second writers, full disks and closed pipes.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::*;

#[test]
fn a_run_that_is_killed_again_and_again_ends_right() {
    for (method, n) in [("carry-chain", 16), ("color-split", 18), ("necklace", 18)] {
        let count = |device| {
            format!("count {n} --method {method} --checkpoint run --format json --threads 1 --device {device}")
        };
        eventually(|| {
            let scratch = &Scratch::new();
            let leaves_work = |device: &&&'static str| {
                let mut child = start(scratch, scratch.command(&count(**device)), "run");
                child.kill().unwrap();
                child.wait().unwrap();
                scratch.json("status run", 0)["complete"] == false
            };
            let early_kills = devices().iter().rev().cycle().take(4).filter(leaves_work).count();
            assert_published(&scratch.run(&count("cpu"), 0).object());
            (early_kills >= 2).then_some(())
        });
    }
}

#[test]
fn signals_save_and_exit_with_their_codes() {
    let scratch = &Scratch::new();
    let count = "count 20 --method carry-chain --device cpu --threads 1 --checkpoint run";
    for (name, code) in [("INT", 130), ("TERM", 143)] {
        let mut child = start(scratch, scratch.command(count), "run");
        scratch.run(count, 2).complains("another run is writing");
        signal(&child, name);
        assert_eq!(child.wait().unwrap().code(), Some(code));
    }

    let mut child = start(scratch, after(scratch, "trap '' HUP", count), "run");
    signal(&child, "HUP");
    // Had it stopped, it could have saved once more, but not twice.
    for _ in 0..2 {
        wait_for_news(scratch, &mut child, "run");
    }
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().code(), Some(143), "an ignored SIGHUP stays ignored");

    let mut command = scratch.command(count);
    // SAFETY: `signal` is async-signal-safe. The tests themselves may be running under nohup.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(&mut command, || {
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            Ok(())
        })
    };
    let mut child = start(scratch, command, "run");
    signal(&child, "HUP");
    assert_eq!(child.wait().unwrap().code(), Some(129));
}

#[test]
fn a_file_that_cannot_grow_fails_the_run_and_still_opens() {
    let scratch = &Scratch::new();
    let count = "count 14 --method carry-chain --device cpu --checkpoint run --format json";
    assert_eq!(expect(after(scratch, "ulimit -f 20", count), "", 3).complains("run: ").out, "");
    assert!(units_done(scratch, "run") > 100);
    assert_published(&scratch.run(count, 0).object());
}

#[test]
fn a_reader_may_leave_early() {
    let mut child = Scratch::new()
        .command("list 20")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .current_dir("/")
        .spawn()
        .unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((first.split(' ').count(), output.status.code(), output.stderr.len()), (20, Some(0), 0));
}

#[test]
fn a_checkpoint_that_is_deleted_during_the_run_comes_back_whole() {
    let scratch = &Scratch::new();
    let mut child = start(
        scratch,
        after(scratch, "exec 2>log", "count 20 --method carry-chain --device cpu --threads 1 --checkpoint run"),
        "run",
    );
    let before = units_done(scratch, "run");
    std::fs::remove_file(scratch.path("run")).unwrap();
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().code(), Some(143));
    assert!(units_done(scratch, "run") >= before && before > 0);
    assert!(String::from_utf8(scratch.read("log")).unwrap().contains("run was deleted or replaced"));
}
