//! What an output may replace.

use super::*;

#[test]
fn an_output_replaces_only_its_own_kind() {
    let report = include_str!("../../../tests/samples/bench-v1.json");
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("old");
    for (old, replaced_by) in [
        ("", &[Output::Report, Output::Drawing][..]),
        (&format!("\u{feff}{}", &report[..200]), &[Output::Report]),
        ("<?xml version=\"1.0\"?>\n<!-- mine -->\n<svg></svg>", &[Output::Drawing]),
        ("<html><svg></svg></html>", &[]),
        ("{\"name\": \"nqueens-bench\"}", &[]),
        ("NQUEENS\nformat 2\n", &[]),
    ] {
        for kind in [Output::Report, Output::Drawing] {
            std::fs::write(path, old).unwrap();
            let is_replaced = replaced_by.contains(&kind);
            assert_eq!([kind.check(path).is_ok(), kind.write(path, "new").is_ok()], [is_replaced; 2], "{old}");
            assert_eq!(std::fs::read_to_string(path).unwrap(), if is_replaced { "new" } else { old });
        }
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
