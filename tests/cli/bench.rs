use serde_json::Value;

use crate::support::*;

/// A report of format 1, which every later version must keep reading.
const SAMPLE: &str = include_str!("../samples/bench-v1.json");

/// The sample's first result, with some of its keys changed.
fn result(changes: &[(&str, Value)]) -> Value {
    let mut result = serde_json::from_str::<Value>(SAMPLE).unwrap()["results"][0].take();
    changes.iter().for_each(|(key, value)| result[key] = value.clone());
    result
}

/// A report of that alone.
fn report(changes: &[(&str, Value)]) -> String {
    serde_json::json!({ "format": "nqueens-bench", "format_version": 1, "results": [result(changes)] }).to_string()
}

/// Each with the side of its board, its signature and its base.
const WORKLOADS: [(&str, usize, &str, f64); 4] = [
    ("carry-chain-21-v1", 21, "a84e9729", 75.0),
    ("color-split-22-v1", 22, "9080b1f2", 25e3),
    ("necklace-22-v1", 22, "dad0d887", 35e3),
    ("necklace-28-v1", 28, "7ddcea43", 270e3),
];

/// JSON lines of one device on every workload, at these multiples of the bases.
fn whole_run(device: &str, date: &str, multiples: [f64; 4]) -> String {
    let line = |((workload, _, signature, base), multiple): ((&str, usize, &str, f64), f64)| {
        let changes = [("device", device), ("date", date), ("workload", workload), ("signature", signature)];
        let mut result = result(&changes.map(|(key, text)| (key, text.into())));
        result["score"] = (base * multiple).into();
        format!("{result}\n")
    };
    WORKLOADS.into_iter().zip(multiples).map(line).collect()
}

fn column(csv: &str, key: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let place = reader.headers().unwrap().iter().position(|title| title == key).unwrap();
    reader.records().map(|row| row.unwrap()[place].to_owned()).collect()
}

#[test]
fn one_command_gives_a_device_every_score_and_a_card() {
    // The GPU if there is one, since N = 28 takes the CPU engine of a debug build a minute.
    let devices = &devices()[devices().len() - 1..];
    let scratch = Scratch::new();
    let cards = scratch.run(&format!("bench --seconds 0.1 --device {} --output saved", devices.join(",")), 0).out;
    let saved: Value = serde_json::from_slice(&scratch.read("saved")).unwrap();
    let results = saved["results"].as_array().unwrap();
    assert_eq!(results.len(), WORKLOADS.len() * devices.len());
    for of_device in results.chunks(WORKLOADS.len()) {
        let mut product = 1.0;
        for (result, (workload, n, signature, base)) in of_device.iter().zip(WORKLOADS) {
            assert!(result["workload"] == workload && result["signature"] == signature, "{result}");
            assert!(
                ["device", "driver", "os", "version", "date", "host_cpu"].iter().all(|key| result[key].is_string())
            );
            assert!(result["unfinished"] == false && result["index"].is_null() == (result["backend"] == "cpu"));
            let (score, projected) = (result["score"].as_f64().unwrap(), &result["projected"]);
            let total = 1e6 * score * projected["seconds"].as_f64().unwrap();
            assert!(projected["n"] == n && (total / published(n).0.parse::<f64>().unwrap() - 1.0).abs() < 1e-9);
            assert!(cards.contains(&format!("{score:.2}  Q({n}) in ")), "{cards}");
            product *= score / base;
        }
        let overall = of_device[0]["overall"].as_f64().unwrap();
        assert!((overall / (100.0 * product.powf(0.25)) - 1.0).abs() < 1e-9, "{overall}");
        assert!(cards.contains(&format!("\nOverall  {overall:.2}")), "{cards}");
    }
    assert_eq!(cards.matches("\nResult   passed;").count(), devices.len());
    assert_eq!(cards.matches("\nNearest  ").count(), 2 * devices.len());
    run("bench --device cpu --seconds 1000 --output no/such/folder", 3).complains("folder");
}

#[test]
fn a_method_still_means_its_released_workload_and_the_printed_json_is_a_report() {
    let scratch = Scratch::new();
    let bench = "bench --device cpu --seconds 0.1 --format json";
    let printed = scratch.run(&format!("{bench} --method necklace --memory 999MB"), 0);
    let result = printed.object();
    assert!(result["workload"] == "necklace-22-v1" && result["overall"].is_null(), "{result}");
    assert_eq!(result["overrides"][0], "--memory 999000000B");
    scratch.write("lines", printed.out);
    assert_eq!(scratch.json("compare lines", 0)["date"], result["date"]);
    assert_eq!(scratch.run(&format!("{bench} --workload carry-chain-21-v1"), 0).object()["method"], "carry-chain");
}

#[test]
fn compare_pools_repeats_and_ranks_each_workload_and_overall() {
    let scratch = Scratch::new();
    scratch.write("first", whole_run("A", "2026-01-01T00:00:00Z", [1.0, 1.0, 1.0, 1.0]));
    let later = [("2026-01-02T00:00:00Z", 1.01), ("2026-01-03T00:00:00Z", 1.2)];
    scratch.write("later", later.map(|(date, last)| whole_run("A", date, [1.0, 1.0, 1.04, last])).concat());
    scratch.write("other", whole_run("B", "2026-01-01T00:00:00Z", [16.0, 0.5, 2.0, 1.0]));
    scratch.write("old", report(&[]));
    let csv = scratch.run("compare first first later other old --format csv --svg chart", 0).out;
    let rows: Vec<_> = csv.lines().skip(1).collect();
    assert!(
        rows[0].starts_with("1,B,cpu,200.00,1.000,,,overall,") && rows[1].starts_with("2,A,cpu,101.24,0.506,noisy,")
    );
    assert_eq!(column(&csv, "device"), ["B", "A", "B", "AMD EPYC", "A", "A", "B", "B", "A", "A", "B"]);
    assert_eq!(column(&csv, "runs")[1], "3");
    // Runs that are each steady, but that differ by 4% and by 20%.
    assert_eq!(column(&csv, "notes")[8..10], ["", "noisy"]);
    let [lowest, median, highest] =
        ["lowest", "score", "highest"].map(|key| column(&csv, key)[9].parse::<f64>().unwrap());
    assert_eq!((median / lowest, highest / lowest), (1.01, 1.2));

    let chart = String::from_utf8(scratch.read("chart")).unwrap();
    assert!(chart.contains("Overall score") && WORKLOADS.iter().all(|(name, ..)| chart.contains(name)));
    assert!(scratch.run("compare first later", 0).out.contains("3, from 100.00 to 105.69"));
    assert_eq!(scratch.run("compare first later --format json", 0).objects()[11]["pooled"]["runs"], 3);
    scratch.run("compare old first --fail-below 0.9", 2).complains("needs a later file");
}

#[test]
fn twin_cards_stay_apart_and_each_is_held_against_itself() {
    let scratch = Scratch::new();
    let twins = |scores: [f64; 2], date: Option<&str>| {
        let twin = |index: usize| {
            result(&[("score", scores[index].into()), ("date", date.into()), ("index", date.and(Some(index)).into())])
        };
        format!("{}\n{}\n", twin(0), twin(1))
    };
    scratch.write("old", twins([100.0, 80.0], None));
    scratch.write("new", twins([100.0, 80.0], Some("2026-01-01T00:00:00Z")));
    scratch.write("worse", twins([80.0, 80.0], Some("2026-01-02T00:00:00Z")));
    let csv = scratch.run("compare new worse --format csv", 0).out;
    assert_eq!([column(&csv, "index"), column(&csv, "score")], [["0", "1"], ["90.00", "80.00"]]);
    assert!(scratch.run("compare old", 0).out.contains("2  AMD EPYC twin 2 "));
    scratch.run("compare old worse --fail-below 0.9", 0);
    let gated = scratch.run("compare new worse --fail-below 0.9", 1);
    assert!(!gated.complains("worse: AMD EPYC #0 on").err.contains("#1") && gated.out.contains("baseline"));
}

#[test]
fn compare_ranks_and_flags() {
    let scratch = Scratch::new();
    scratch.write("slow", report(&[("device", "Slow".into()), ("score", 9.into()), ("version", "9.9.9".into())]));
    scratch.write(
        "fast",
        report(&[("device", "Fast".into()), ("score", 100.into()), ("overrides", ["--lanes 64"].into())]),
    );
    scratch.write("other", report(&[("workload", "another".into())]));
    let printed = scratch.run("compare slow fast --format csv", 0);
    let lines: Vec<_> = printed.complains("different program versions").out.lines().collect();
    assert!(lines[1].starts_with("1,Fast,") && lines[1].contains("overridden: --lanes 64"), "{}", lines[1]);
    assert!(lines[2].starts_with("2,Slow,") && lines[2].contains(",0.090,version 9.9.9"), "{}", lines[2]);
    assert_eq!(column(&scratch.run("compare slow other --format csv", 0).out, "rank"), ["1", "1"]);
    scratch.run("compare slow --svg slow", 2).complains("overwrite");
}

#[test]
fn a_report_reads_the_same_after_windows_had_it() {
    let scratch = Scratch::new();
    scratch.write("plain", SAMPLE);
    let expected = scratch.run("compare plain", 0).out;
    assert!(expected.contains("llvmpipe"));
    for saved in as_windows_saves(SAMPLE) {
        scratch.write("saved", saved);
        assert_eq!(scratch.run("compare saved", 0).out, expected);
    }
}

#[test]
fn a_bad_report_is_named_with_the_reason() {
    let scratch = Scratch::new();
    for (content, reason) in [
        (String::new(), "it is empty"),
        (SAMPLE[..SAMPLE.len() / 2].into(), "it is cut off"),
        (format!("{}\n{{\"device\"", result(&[])), "it is cut off"),
        ("{\"name\": \"package\"}".into(), "it is not a report"),
        ("n,total\n".into(), "it is not a report"),
        (" ".repeat(9 << 20), "it is not a report"),
        (SAMPLE.replace("\"format_version\": 1", "\"format_version\": 2"), "it has format 2"),
        (report(&[("score", "fast".into())]), "it is damaged"),
        (report(&[("score", 0.into())]), "it holds no valid score"),
    ] {
        scratch.write("bad.json", content);
        scratch.run("compare bad.json", 2).complains(&format!("bad.json: {reason}"));
    }
}

#[test]
fn a_device_name_stays_text() {
    let scratch = Scratch::new();
    scratch.write("odd", report(&[("device", "=1+1,\"<b>|*&\n\u{1}".into())]));
    assert!(scratch.run("compare odd --format csv", 0).out.contains("\n1,\"'=1+1,\"\"<b>|*&  \","));
    assert!(scratch.run("compare odd --format markdown --svg chart", 0).out.contains(r#"| =1+1,"\<b\>\|\*\&   |"#));
    let chart = String::from_utf8(scratch.read("chart")).unwrap();
    let chart = roxmltree::Document::parse(&chart).unwrap();
    assert!(chart.descendants().any(|node| node.text().is_some_and(|text| text.contains("=1+1,\"<b>|*&"))));
}

#[test]
fn a_label_is_saved_and_stays_text() {
    let (scratch, label) = (Scratch::new(), "=a<b>|c");
    let bench =
        format!("bench --method carry-chain --device cpu --seconds 0.1 --label {label} --output new --format csv");
    assert!(scratch.run(&bench, 0).out.contains(",'=a<b>|c,"));
    scratch.write("old", SAMPLE);
    assert!(scratch.run("compare old new --format csv", 0).out.contains(",'=a<b>|c,"));
    assert!(scratch.run("compare old new --format markdown", 0).out.contains(r"| =a\<b\>\|c |"));
    let objects = scratch.run("compare old new --format json --svg chart", 0).objects();
    let new = objects.iter().find(|object| object["file"] == "new").unwrap();
    assert!(new["label"] == label && objects[0]["rank"] == 1 && objects[0]["relative"] == 1.0, "{new}");

    let chart = String::from_utf8(scratch.read("chart")).unwrap();
    let chart = roxmltree::Document::parse(&chart).unwrap();
    assert!(chart.descendants().any(|node| node.text().is_some_and(|text| text.contains(label))));
    let lines: Vec<_> = chart.descendants().filter_map(|node| node.attribute("points")).collect();
    assert_eq!((lines.len(), lines[0].split(' ').count()), (1, new["timeline"].as_array().unwrap().len()));
}

#[test]
fn the_gate_holds_later_files_against_the_first() {
    let scratch = Scratch::new();
    for (file, device, score) in [("base", "A", 100), ("close", "A", 90), ("slow", "A", 89), ("other", "B", 1)] {
        scratch.write(file, report(&[("device", device.into()), ("score", score.into())]));
    }
    scratch.write("foreign", report(&[("device", "A".into()), ("workload", "another".into())]));
    scratch.run("compare base close other foreign --fail-below 0.9", 0).complains("other: B on");
    scratch.run("compare slow base --fail-below 1.1", 0);
    let failed = scratch.run("compare base close slow --fail-below 0.9 --format json", 1);
    assert_eq!(failed.complains("slow: A on").complains("0.890").objects()[2]["baseline_ratio"], 0.89);
    for files in ["base", "base other", "base foreign"] {
        scratch.run(&format!("compare {files} --fail-below 0.9"), 2).complains("needs a later file");
    }
    for ratio in ["0", "-0.5", "90", "90%", "nan", "inf", "0,9"] {
        scratch.run(&format!("compare base close --fail-below {ratio}"), 2).complains("such as 0.9");
    }
}

#[test]
fn the_text_table_keeps_its_released_form() {
    let scratch = Scratch::new();
    scratch.write("a", report(&[("device", "A card".into()), ("score", 1234.5.into()), ("noisy", true.into())]));
    scratch.write("b", report(&[("device", "B".into()), ("score", 9.into()), ("noisy", false.into())]));
    let table = scratch.run("compare b a", 0).out;
    let rows = [
        "Rank  Device  Backend    Score  Relative  Notes",
        "   1  A card  cpu      1234.50     1.000  noisy",
        "   2  B       cpu         9.00     0.007",
    ];
    assert_eq!(table.lines().skip(1).collect::<Vec<_>>(), rows);
}
