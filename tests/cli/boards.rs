//! `list` and `check`.

use crate::support::*;

#[track_caller]
fn check(input: impl Into<Vec<u8>>, code: i32) -> Printed {
    pipe(input, "check", code)
}

#[test]
fn list_gives_every_solution_once_and_in_order() {
    for n in 1..=12 {
        let (total, unique) = published(n);
        let listed = run(&format!("list {n}"), 0).out;
        let boards: Vec<Vec<u32>> =
            listed.lines().map(|line| line.split(' ').map(|c| c.parse().unwrap()).collect()).collect();
        assert_eq!(boards.len().to_string(), total);
        assert!(boards.is_sorted_by(|a, b| a < b) && boards.iter().all(|board| board.len() == n));
        if !boards.is_empty() {
            assert_eq!(check(listed, 0).out.matches(": valid\n").count(), boards.len());
        }
        let classes = run(&format!("list {n} --unique --format json"), 0).objects();
        assert_eq!(classes.len().to_string(), unique);
        assert_eq!(classes.iter().map(|class| class["class_size"].as_u64().unwrap()).sum::<u64>().to_string(), total);
    }
}

#[test]
fn list_limits_places_and_draws() {
    assert_eq!(run("list 8 --limit 1", 0).out, "0 4 7 5 2 6 1 3\n");
    assert_eq!(run("list 8 --place b4,d5", 0).out, "2 5 7 1 3 0 6 4\n5 2 6 1 3 7 0 4\n");
    assert_eq!(
        run("list 4 --unique --format board", 0).out,
        "Board 1: class of 2\n. Q . .\n. . . Q\nQ . . .\n. . Q .\n"
    );
    assert_eq!(check(run("list 32 --limit 1", 0).out, 0).out, "line 1: valid\n");

    let sheet = run("list 8 --unique --format svg", 0).out;
    let queens = roxmltree::Document::parse(&sheet)
        .unwrap()
        .descendants()
        .filter(|node| node.attribute("href") == Some("#queen"))
        .count();
    assert_eq!((queens, sheet.matches("class of 8").count(), sheet.matches("class of 4").count()), (96, 11, 1));
    assert_eq!(run("list 20 --format svg", 2).complains("--limit").out, "");
}

#[test]
fn check_reads_a_file_as_people_save_it() {
    let text =
        "\u{feff}Eight queens\r\n\r\n0 ,4 ,7 ,5 ,2 ,6 ,1 ,3 ,\r\n# from 1\r\n[1;5;8;6;3;7;2;4]\r\nin total : 92\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into(), text.replace("\r\n", "\r").into_bytes(), utf16] {
        let printed = check(bytes, 0);
        assert_eq!(
            printed.complains("line 1: skipped").complains("line 6: skipped").out,
            "line 3: valid\nline 5: valid\n"
        );
    }
}

#[test]
fn check_names_attacks_and_unreadable_lines() {
    let printed = check("1 3 0 2\n0 2 1 3\n2 4 1 2\n", 1).out;
    let attack = |first, second| format!("the queens at {first} and {second} attack each other");
    let (diagonal, column) =
        (attack("row 1, column 2", "row 2, column 1"), attack("row 1, column 2", "row 4, column 2"));
    assert_eq!(printed, format!("line 1: valid\nline 2: {diagonal}\nline 3: {column}\n"));
    assert_eq!(check("1 3 0 2\n1 3 O 2\n2 0 3 1", 2).complains("line 2: 'O'").out, "line 1: valid\nline 3: valid\n");
    assert_eq!(check("1 3 0 2\noops\n2 0 3 1\n", 0).out, "line 1: valid\nline 3: valid\n");
    check("1 2 4 1 3\n", 2).complains("either a wrong board of 5, or a valid board of 4 behind a counter: put a colon");
    check("# nothing\nhello\n", 2).complains("no board");
    check("", 2).complains("no board");
    run("check absent.txt", 2).complains("absent.txt");
}

#[test]
fn check_takes_a_million_queens_and_refuses_past_its_limit() {
    // Odd columns and then even ones solve any N that leaves 4 when divided by 6.
    let columns = (1..1_000_000).step_by(2).chain((0..1_000_000).step_by(2));
    assert_eq!(check(columns.map(|column| format!("{column} ")).collect::<String>(), 0).out, "line 1: valid\n");
    check("0 ".repeat(10_000_001), 2).complains("limit is 10000000");
}

#[test]
fn check_gives_up_on_text_that_has_no_boards() {
    for (junk, cause) in
        [("junk\n", "no board"), ("1 2 x 9\n", "no board"), ("\0\u{1}", "not text"), ("(\n", "deeper than")]
    {
        let text = format!("1 3 0 2\n{}2 0 3 1\n", junk.repeat(400_000));
        assert_eq!(check(text, 2).complains(cause).out, "line 1: valid\n");
    }
    let nested = |depth| format!("{}1 3 0 2{}\n", "[".repeat(depth), "]".repeat(depth));
    check(nested(16), 0);
    check(nested(17), 2).complains("line 1: its brackets");
}

#[test]
fn a_size_rules_out_other_readings_and_allows_boards_of_one() {
    let sized = |size: u32, input: &str, code| pipe(input, &format!("check --size {size}"), code).out;
    assert_eq!(sized(1, "0\n1\n\nQ\n[0]\n", 0).matches(": valid").count(), 4);
    assert!(sized(5, "1 2 4 1 3", 1).contains("attack each other"));
    assert_eq!(sized(4, "1 2 4 1 3", 2), "");
}

#[test]
fn boards_keep_their_lines_and_a_long_list_may_be_written_downwards() {
    let lines = check("\n[[1, 3, 0, 2],\n [2, 0, 3, 1]]\n[2 4 1 3;\n 3 1 4 2]\n\n.Q..\n...Q\nQ...\n..Q.", 0).out;
    assert_eq!(lines, [2, 3, 4, 5, 7].map(|line| format!("line {line}: valid\n")).concat());
    assert_eq!(check(run("solve 2000 --seed 1", 0).out.replace(' ', "\n"), 0).out, "line 1: valid\n");
}

/// `cases.csv` has for each file the arguments, the exit codes that are right, and the only size that may be reported.
#[test]
fn other_programs_output_gets_its_verdict_however_it_was_saved() {
    let (scratch, folder) = (Scratch::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/notations"));
    let read = |name: &str| std::fs::read_to_string(format!("{folder}/{name}")).unwrap();
    for case in read("cases.csv").lines().skip(1) {
        let [file, arguments, exits, n, ..] = case.split(',').collect::<Vec<_>>()[..] else { panic!("{case}") };
        let text = read(file);
        let [utf8, utf16] = as_windows_saves(&text);
        let saved =
            [text.clone().into(), text.trim_end_matches('\n').into(), text.replace('\n', "\r").into(), utf8, utf16];
        let outcomes = saved.map(|bytes: Vec<u8>| {
            scratch.write("FILE", bytes);
            let device = if arguments.starts_with("count") { "--device cpu" } else { "" };
            let output = scratch.command(&format!("{arguments} {device} --format json")).output().unwrap();
            let objects = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
            let boards = Vec::from_iter(
                objects.map(Result::unwrap).map(|object| [&object["n"], &object["valid"]].map(ToString::to_string)),
            );
            (output.status.code().unwrap().to_string(), boards)
        });
        let (exit, boards) = &outcomes[0];
        assert!(exits.contains(exit) && boards.iter().all(|[size, _]| size == n), "{case}: {exit}, {boards:?}");
        assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]), "{case}: {outcomes:?}");
    }
}

#[test]
fn check_all_wants_every_solution_once() {
    let all = |arguments: &str, input: &str, code| pipe(input, &format!("check --all {arguments}"), code);
    let boards = run("list 8", 0).out;
    for format in ["columns", "board", "json"] {
        all("--size 8", &run(&format!("list 8 --format {format}"), 0).out, 0).complains("all 92 solutions");
    }
    let lines: Vec<&str> = boards.lines().collect();
    all("", &lines[..52].join("\n"), 1).complains("only 52 of the 92").complains(lines[52]);
    all("", &format!("{boards}{}", lines[4]), 1).complains("line 93 repeats the board of line 5");
    assert!(all("", &format!("{boards}1 3 0 2"), 1).out.ends_with("line 93: it is 4 x 4, not 8 x 8\n"));
    all("--size 3", "", 0);
    all("--size 4", "", 1).complains("only 0 of the 2");
    all("", &run("solve 40", 0).out, 1).complains("cannot be all");
}

#[test]
fn check_prints_json_and_counts_a_grids_queens() {
    let input = "1 3 0 2\n\n_ Q _ Q\n_ _ _ Q\nQ _ _ _\n_ _ Q _\n";
    let objects = pipe(input, "check --format json", 1).objects();
    assert_eq!(objects[0], serde_json::json!({ "line": 1, "n": 4, "valid": true, "flaw": null }));
    assert_eq!(
        objects[1],
        serde_json::json!({ "line": 3, "n": 4, "valid": false, "flaw": "it has 5 queens, and needs 4" })
    );
    assert_eq!(pipe("1 3 0 2", "check --size 5", 1).out, "line 1: it is 4 x 4, not 5 x 5\n");
}
