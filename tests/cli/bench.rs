use serde_json::Value;

use crate::support::*;

/// A report of format 1, which every later version must keep reading.
const SAMPLE: &str = include_str!("../samples/bench-v1.json");

/// The sample's first result alone, with some of its keys changed.
fn report(changes: &[(&str, Value)]) -> String {
    let mut report: Value = serde_json::from_str(SAMPLE).unwrap();
    report["results"].as_array_mut().unwrap().truncate(1);
    changes.iter().for_each(|(key, value)| report["results"][0][key] = value.clone());
    report.to_string()
}

#[test]
fn every_device_gets_a_score_and_the_same_signature() {
    for method in ALL_METHODS {
        let scratch = Scratch::new();
        let bench = format!(
            "bench --method {method} --seconds 0.1 --device {} --output saved --format json",
            devices().join(",")
        );
        let results = scratch.run(&bench, 0).objects();
        assert_eq!(results.len(), devices().len());
        for result in &results {
            assert!(
                ["device", "backend", "driver", "os", "version", "workload"].iter().all(|key| result[key].is_string())
            );
            assert!(result["score"].as_f64().unwrap() > 0.0 && result["signature"] == results[0]["signature"]);
        }
        assert_eq!(scratch.run("compare saved --format csv", 0).out.lines().count(), 1 + results.len());
    }
    run("bench --device cpu --seconds 1000 --output no/such/folder", 3).complains("folder");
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
    scratch.run("compare slow other", 2).complains("different workloads");
    scratch.run("compare slow --svg slow", 2).complains("overwrite");
}

#[test]
fn a_report_reads_the_same_after_windows_had_it() {
    let scratch = Scratch::new();
    let windows = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    scratch.write("plain", SAMPLE);
    scratch.write("utf8", &windows);
    scratch.write("utf16", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let expected = scratch.run("compare plain", 0).out;
    assert!(expected.contains("llvmpipe"));
    for file in ["utf8", "utf16"] {
        assert_eq!(scratch.run(&format!("compare {file}"), 0).out, expected);
    }
}

#[test]
fn a_bad_report_is_named_with_the_reason() {
    let scratch = Scratch::new();
    for (content, reason) in [
        (String::new(), "it is empty"),
        (SAMPLE[..SAMPLE.len() / 2].into(), "it is cut off"),
        ("{\"name\": \"package\"}".into(), "it is not a report"),
        ("n,total\n".into(), "it is not a report"),
        (" ".repeat(2 << 20), "it is not a report"),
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
    let bench = format!("bench --device cpu --seconds 0.1 --label {label} --output new --format csv");
    assert!(scratch.run(&bench, 0).out.ends_with(",'=a<b>|c\n"));
    scratch.write("old", SAMPLE);
    assert!(scratch.run("compare old new --format csv", 0).out.contains(",'=a<b>|c\n"));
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
