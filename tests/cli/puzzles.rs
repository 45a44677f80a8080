//! `--board` and `--place`, and `solve`.

use crate::support::*;

/// Its long diagonals are blocked, and so is most of row 3.
fn grid(n: usize) -> String {
    let mark = |row: usize, column: usize| {
        if row == column || row + column == n - 1 || row == 3 && column > 4 { "x" } else { "." }
    };
    (0..n).map(|row| (0..n).map(|column| mark(row, column)).collect::<String>() + "\n").collect()
}

/// By filtering all solutions of the plain board.
fn solutions_of(n: usize) -> Vec<String> {
    let rows: Vec<String> = grid(n).lines().map(Into::into).collect();
    let fits = |line: &&str| {
        line.split(' ').zip(&rows).all(|(column, row)| row.as_bytes()[column.parse::<usize>().unwrap()] == b'.')
    };
    run(&format!("list {n}"), 0).out.lines().filter(fits).map(Into::into).collect()
}

#[test]
fn a_blocked_board_is_listed_counted_sharded_and_audited() {
    let (scratch, expected) = (Scratch::new(), solutions_of(11));
    scratch.write("board", grid(11));
    assert_eq!(scratch.run("list 11 --board board", 0).out.lines().collect::<Vec<_>>(), expected);
    let with_queen = expected.iter().filter(|line| line.starts_with("2 ")).count();
    assert!(with_queen > 0);
    for device in devices().iter().chain(&["reference"]) {
        let count = format!("count 11 --board board --method fastest --device {device} --format json");
        assert_eq!(scratch.run(&count, 0).object()["total"], expected.len().to_string());
        for shard in 1..=2 {
            scratch.run(&format!("{count} --place c1 --shard {shard}/2 --checkpoint {device}{shard}"), 0);
        }
        let merged = scratch.json(&format!("merge {device}1 {device}2"), 0);
        assert!(
            merged["total"].as_str() == Some(&with_queen.to_string())
                && merged["unique"].is_null()
                && merged["published"] == "none",
            "{merged}"
        );
    }
    scratch.run("audit cpu1 --sample 1000 --device reference", 0);

    let before = scratch.read("cpu1");
    for other in ["--board board --place d1", "--place c1", ""] {
        scratch
            .run(&format!("count 11 {other} --shard 1/2 --device cpu --checkpoint cpu1"), 2)
            .complains("it holds N = 11");
    }
    assert_eq!(scratch.read("cpu1"), before);
    scratch.run("count 11 --place c1 --shard 2/2 --device cpu --checkpoint other", 0);
    scratch.run("merge cpu1 other", 2).complains("other holds");
}

#[test]
fn a_grid_reads_alike_however_it_is_typed_and_a_bad_one_names_the_place() {
    let total = |text: &str, code| pipe(text, "count 4 --board - --device cpu --format json", code);
    for text in [
        ".x..\n....\n....\n....",
        "\u{feff}# mine\r\n|_|X|_|_|\r\n|_|_|_|_|\r\n\r\n|_|_|_|_|\r\n|_|_|_|_|\r\n",
        ". . q .\n. . . .\n. . . .\n. . . .",
        "My puzzle,,,\n4 x 4\n.,*,.,.\n.,.,.,.\n.,.,.,.\n.,.,.,.\n,,,\nGood luck!",
        "  a b c d\n +-------+\n1|. * . .|\n2|. . . .|\n3|. . . .|\n4|. . . .|\n +-------+",
    ] {
        assert_eq!(total(text, 0).object()["total"], "1");
    }
    assert_eq!(total("....\nxxxx\n....\n....", 0).object()["total"], "0");
    assert_eq!(total("....\n****\n....\n....", 0).object()["total"], "0");
    let starred = include_str!("../samples/notations/star-blocked.txt");
    assert_eq!(pipe(starred, "list 6 --board -", 0).out.lines().count(), 3);
    for (text, cause) in [
        ("....\n...\n....\n....", "line 2 has 3 squares"),
        ("....\n....\n...\n...", "line 3 has 3 squares"),
        ("...\n...\n....\n....", "line 1 has 3 squares"),
        ("....\n....\n....", "the grid has 3 rows"),
        ("....\n..k.\n....\n....", "line 2, square 3: 'k'"),
        ("Q...\n....\n..Q.\n....", "a1 (0:0) and c3 (2:2) attack each other"),
        ("...\n...\n...", "3 x 3, and N is 4"),
        ("", "no grid"),
    ] {
        assert_eq!(total(text, 2).complains(cause).out, "");
    }
    let blocked = ".x..\n....\n....\n....";
    pipe(blocked, "list 4 --board - --place b1", 2).complains("stands on a blocked square");
    pipe(blocked, "count 4 --board - --method color-split", 2).complains("--method carry-chain");
}

#[test]
fn drawings_tell_placed_queens_and_blocked_squares_apart_and_read_back() {
    let list = |format| pipe("xQ..\n....\n....\n...x", &format!("list 4 --board - --format {format}"), 0).out;
    assert_eq!(list("board"), "Board 1: class of 2\nx @ . .\n. . . Q\nQ . . .\n. . Q x\n");
    for format in ["columns", "board", "json"] {
        assert!(pipe(list(format), "check --size 4", 0).out.ends_with(": valid\n"));
    }
    let sheet = list("svg");
    let sheet = roxmltree::Document::parse(&sheet).unwrap();
    let with_id = |id| sheet.descendants().find(|node| node.attribute("id") == Some(id)).unwrap();
    let squares = |id| with_id(id).attribute("d").unwrap().matches('M').count();
    let rulers = sheet.descendants().filter(|node| node.is_text() && node.text().unwrap().trim() == "3").count();
    assert_eq!((squares("placed"), squares("blocked"), rulers), (1, 2, 2));
}

#[test]
fn solve_prints_what_check_accepts() {
    for options in [
        "1",
        "1 --format board",
        "8 --format board",
        "9 --format json",
        "100000",
        "100000 --seed 3",
        "30 --seed 3 --format board",
    ] {
        let check = &format!("check --size {}", options.split(' ').next().unwrap());
        assert_eq!(pipe(run(&format!("solve {options}"), 0).out, check, 0).out, "line 1: valid\n");
    }
    assert_eq!(run("solve 10 --seed 1", 0).out, "5 7 0 4 8 1 3 6 2 9\n");
    assert_eq!(run("solve 3", 1).complains("no solution").out, "");
    run("solve 101 --format svg", 2).complains("too large to draw");
    run("solve 10000001", 2).complains("10000000");
}

#[test]
#[cfg(feature = "faults")]
fn a_probe_catches_a_wrong_kernel_on_a_blocked_board_and_can_be_run_again() {
    needs_gpu!();
    let scratch = Scratch::new();
    scratch.write("board", grid(19));
    let printed = scratch.with_fault("miscount", "count 19 --board board --device gpu --quiet", 1);
    let last_line = printed.complains("in a probe").err.lines().last().unwrap();
    let again = &last_line.trim().strip_prefix("nqueens ").unwrap().replace('\'', "");
    scratch.with_fault("miscount", again, 1);
    scratch.run(again, 0);
}

#[test]
fn by_square_gives_the_same_numbers_in_every_format() {
    let boards = run("list 8 --place b4", 0).out;
    let users = |row: usize, column: usize| {
        boards.lines().filter(|board| board.split(' ').nth(row) == Some(&column.to_string())).count().to_string()
    };
    let rows = Vec::from_iter((0..8).map(|row| Vec::from_iter((0..8).map(|column| users(row, column)))));
    let print = |options: &str| run(&format!("count 8 --place b4 --by-square {options}"), 0);
    for device in devices() {
        assert_eq!(print(&format!("--format json --device {device}")).object()["by_square"], serde_json::json!(rows));
    }
    let (table, csv, svg) = (print("").out, print("--format csv").out, print("--format svg").out);
    assert!(table.lines().skip(1).take(8).map(|line| Vec::from_iter(line.split_whitespace().skip(1))).eq(rows.clone()));
    assert!(csv.starts_with("row,column,solutions\n") && csv.contains(&format!("\n2,5,{}\n", rows[2][5])));
    let picture = roxmltree::Document::parse(&svg).unwrap();
    let numbers = picture.descendants().filter(|node| node.attribute("font-size") == Some("11"));
    let mut unplaced = rows.concat();
    unplaced.remove(3 * 8 + 1);
    assert_eq!(Vec::from_iter(numbers.map(|node| node.text().unwrap().trim())), unplaced);

    run("count 8..9 --by-square", 2).complains("--by-square takes one size");
    run("count 8 --by-square --method necklace", 2).complains("--method carry-chain");
    run("count 8 --format svg", 2).complains("count --by-square");
}
