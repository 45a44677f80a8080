use serde_json::Value;

use crate::support::*;

#[test]
fn counts_equal_the_published_ones_on_every_device() {
    for method in ODD_BOARD_METHODS {
        for device in devices() {
            let printed = run(&format!("count 1..14 --method {method} --device {device} --format json --quiet"), 0);
            assert_eq!((printed.objects().len(), printed.err.as_str()), (14, ""));
            for object in printed.objects() {
                assert_published(&object);
                assert_eq!(object["devices"][0]["backend"] == "cpu", *device == "cpu", "it ran elsewhere: {object}");
                assert_eq!(object["items"].is_string(), method == "carry-chain");
            }
        }
        run(&format!("count 1..=10 --method {method} --device reference --format json"), 0)
            .objects()
            .iter()
            .for_each(assert_published);
    }
}

#[test]
fn necklaces_count_even_boards_and_the_default_method_goes_by_size_alone() {
    for device in devices() {
        let objects =
            run(&format!("count 2,4,6,8,10,12,14 --method necklace --device {device} --format json"), 0).objects();
        assert_eq!(objects.iter().inspect(|object| assert_published(object)).count(), 7);
        let objects = run(&format!("count 8,15,16 --device {device} --format json"), 0).objects();
        assert_eq!(
            objects.iter().map(|object| &object["method"]).collect::<Vec<_>>(),
            ["carry-chain", "color-split", "necklace"]
        );
    }
}

#[test]
fn devices_share_one_count() {
    for method in ALL_METHODS {
        let object =
            run(&format!("count 14 --method {method} --device cpu,reference,{} --format json", devices().join(",")), 0)
                .object();
        assert_published(&object);
        assert_eq!(object["devices"].as_array().unwrap().len(), 1 + devices().len());
    }
}

#[test]
fn the_table_and_csv_have_a_row_for_each_size() {
    let table = run("count 7-8 --device cpu", 0).out;
    let rows: Vec<Vec<_>> = table.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(rows[0], ["N", "Total", "Unique", "Time", "Published"]);
    assert_eq!((rows.len(), &rows[2][..3], rows[2][5]), (3, &["8", "92", "12"][..], "match"));
    let csv = run("count 7..8 --device cpu --format csv", 0).out;
    assert!(
        csv.starts_with("n,method,complete,total,unique,subtotal,published,seconds,half_turn,quarter_turn,probes,chunks_confirmed\n7,carry-chain,true,40,6,40,match,")
    );
    assert_eq!(csv.lines().count(), 3);
    assert_eq!(run("count 12 --device cpu --format json", 0).object()["items"], "51484");
}

#[test]
fn placed_queens_share_out_the_total() {
    for device in devices() {
        let place =
            |n, squares: &str| run(&format!("count {n} --place {squares} --device {device} --format json"), 0).object();
        let nauck = place(8, "b4,d5");
        assert_eq!(
            (&nauck["total"], &nauck["unique"], &nauck["published"]),
            (&"2".into(), &Value::Null, &"none".into())
        );
        let completions = |column| place(10, &format!("3:{column}"))["total"].as_str().unwrap().parse::<u32>().unwrap();
        assert_eq!((0..10).map(completions).sum::<u32>(), 724);
        assert_eq!(place(4, "0:1,1:3,2:0,3:2,0:1")["total"], "1");
        assert_eq!(
            place(12, "0:0,1:2,2:4,3:1,4:3")["total"],
            run("list 12 --place 0:0,1:2,2:4,3:1,4:3", 0).out.lines().count().to_string()
        );
    }
}

#[test]
fn chunk_sums_equal_the_published_ones() {
    let printed = run("count 14 --method color-split --device cpu --by-chunk --format csv", 0).out;
    let known = include_str!("../../assets/chunk-sums.csv").lines().filter(|line| line.starts_with("14,"));
    assert_eq!(
        printed.lines().skip(1).filter(|line| !line.ends_with(",0")).collect::<Vec<_>>(),
        known.collect::<Vec<_>>()
    );
    let part = run("count 14 --method color-split --device cpu --chunks 27,30..31,30,4095 --format json", 0).object();
    assert_eq!((&part["subtotal"], &part["total"], &part["complete"]), (&"528".into(), &Value::Null, &false.into()));
}

#[test]
fn bad_arguments_are_named() {
    for (arguments, cause) in [
        ("count 0", "from 1 to 32"),
        ("count 33", "from 1 to 32"),
        ("count -1", "from 1 to 32"),
        ("count abc", "such as 16"),
        ("count 9..5", "write 5..9"),
        ("count 8 --threads 0", "from 1 to"),
        ("count 8 --backend opengl", "vulkan, metal or dx12"),
        ("count 8..9 --checkpoint a", "--checkpoint takes one size"),
        ("count 8..9 --shard 1/2", "--shard takes one size"),
        ("count 8..9 --place a1", "--place takes one size"),
        ("count 8..9 --method color-split --chunks 1", "--chunks takes one size"),
        ("count 8 --method carry-chain --chunks 1", "--method color-split"),
        ("count 8 --method color-split --chunks 256", "0 to 255"),
        ("count 9 --method necklace", "use --method carry-chain"),
        ("count 20..21 --method necklace", "use --method color-split"),
        ("count 20 --method necklace --chunks 1", "use --method color-split"),
        ("count 20 --method necklace --by-chunk", "use --method color-split"),
        ("verify 20..21 --method necklace", "use --method color-split"),
        ("estimate 21 --method necklace", "use --method color-split"),
        ("count 8 --shard 3/2", "I from 1 to K"),
        ("count 8..9 --board a", "--board takes one size"),
        ("count 8 --place a1 --method color-split", "carry-chain"),
        ("count 8 --place a1,c3", "a1 (0:0) and c3 (2:2) attack each other along a diagonal"),
        ("count 8 --place i1", "i1 (0:8) is off the 8 x 8 board"),
        ("count 28 --method color-split --device cpu --memory 1MB", "--memory"),
        ("list 8 --place a1 --unique", "--unique"),
        ("verify 8 --sample 0", "from 1 to"),
        ("verify 8 --device reference", "another --device"),
        ("verify 8 --method carry-chain --device cpu --probe ff:ff:0:0:1", "not a work item"),
        ("verify 8 --device cpu --probe ff:ff:0:0:1", "give the --method"),
        ("estimate 16 --place a1 --method necklace", "use --method carry-chain"),
        ("estimate 8 --seconds 0", "above 0"),
    ] {
        assert_eq!(run(arguments, 2).complains(cause).out, "");
    }
    run("count 8 --device abacus", 3).complains("nqueens devices");
}

#[cfg(target_os = "linux")]
const NO_DRIVER: [(&str, &str); 2] = [("VK_ICD_FILENAMES", "none.json"), ("VK_DRIVER_FILES", "none.json")];

#[test]
#[cfg(target_os = "linux")]
fn without_a_driver_only_a_named_gpu_fails() {
    let scratch = Scratch::new();
    let without_driver = |arguments, code| scratch.run_with(&NO_DRIVER, arguments, code);
    assert_published(&without_driver("count 8 --format json", 0).complains("runs on the CPU").object());
    without_driver("count 8 --device gpu", 3).complains("--device cpu");
    without_driver("count 8 --device gpus", 3).complains("no hardware GPU");
    assert_eq!(without_driver("devices --format json", 0).out, "");
}

#[test]
#[cfg(target_os = "linux")]
fn a_missing_loader_and_a_missing_driver_each_get_their_own_cure() {
    // Only a machine that has an adapter is known to have a loader.
    needs_gpu!();
    let scratch = Scratch::new();
    // The dynamic linker gives up at the first file of that name.
    scratch.write("libvulkan.so.1", "");
    for (arguments, code) in [("devices", 0), ("devices --verbose", 0), ("count 8", 0), ("verify 8 --device 0", 3)] {
        scratch
            .run_with(&[("LD_LIBRARY_PATH", ".")], arguments, code)
            .complains("Vulkan loader")
            .complains("libvulkan1");
        let printed = scratch.run_with(&NO_DRIVER, arguments, code);
        printed.complains("cure:  install ").complains("driver");
        assert!(!printed.err.contains("libvulkan1"), "{}", printed.err);
    }
    run("devices --backend metal", 0).complains("no metal backend");
}

#[test]
fn a_listed_adapter_can_be_named() {
    needs_gpu!();
    let first = &run("devices --format json", 0).objects()[0];
    assert!(["name", "backend", "driver", "kind"].iter().all(|key| first[key].is_string()) && first["index"] == 0);
    assert_eq!(run("count 8 --device 0 --format json", 0).object()["devices"][0]["name"], first["name"]);
}

#[test]
fn an_estimates_interval_holds_the_total_and_its_time_follows_the_board() {
    for method in ALL_METHODS {
        let estimate = |n| {
            run(&format!("estimate {n} --method {method} --device cpu --seconds 0.3 --seed 1 --format json"), 0)
                .object()
        };
        let figure = |estimate: &Value, key: &str| estimate[key].as_f64().unwrap();
        let (small, large) = (estimate(16), estimate(26));
        let total = figure(&small, "total_low")..figure(&small, "total_high");
        assert!(total.contains(&14_772_512.0) && total.end < 1.2 * total.start, "{small}");
        // It is at least a million times the work, which no load on the machine can hide.
        assert!(figure(&large, "seconds") > 1e4 * figure(&small, "seconds"), "{small} {large}");
    }
}

#[test]
fn an_estimate_is_for_the_fastest_method() {
    assert_eq!(run("estimate 16 --device cpu --seconds 0.01 --format json", 0).object()["method"], "necklace");
}

#[test]
fn an_estimate_takes_a_puzzle_and_says_what_a_unit_needs() {
    let estimate = |options: &str| {
        run(&format!("estimate {options} --device cpu --threads 1 --seconds 0.2 --seed 1 --format json"), 0).object()
    };
    let figure = |estimate: &Value, key: &str| estimate[key].as_f64().unwrap();
    let puzzle = estimate("17 --place 0:3");
    assert!((0.8..1.25).contains(&(figure(&puzzle, "total") / 5_172_708.0)) && puzzle["memory_bytes"] == 0, "{puzzle}");
    assert!((figure(&puzzle, "seconds") / figure(&puzzle, "longest_unit_seconds") - 11_102.0).abs() < 0.01);
    // One of its units would take years.
    assert!(figure(&estimate("30 --place 0:3"), "total") > 1e18);
    assert_eq!(estimate("4 --place a1")["total"], 0.0);

    let bulk = estimate("18");
    let least = bulk["least_memory_bytes"].as_u64().unwrap();
    assert!(figure(&bulk, "memory_bytes") > least as f64, "{bulk}");
    let count = |bytes| format!("count 18 --units 0 --device cpu --threads 1 --memory {bytes}B");
    run(&count(least), 0);
    run(&count(least - 1), 2).complains("--memory");
}

#[test]
fn completions_and_version_are_printed() {
    assert!(run("completions bash", 0).out.contains("--checkpoint"));
    assert_eq!(run("--version", 0).out.trim(), concat!("nqueens ", env!("CARGO_PKG_VERSION")));
}
