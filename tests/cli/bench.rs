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
    for method in METHODS {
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
