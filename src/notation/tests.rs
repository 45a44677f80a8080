//! Each notation, the texts that must be refused, and random boards in random notations.

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::board::{Flaw, check, solve_at_random};

/// A letter for each reading: `v`alid, `w`rong, `?` for unreadable, and `t` for a title or a summary.
fn verdicts(text: &str) -> String {
    let letter = |reading| match reading {
        Reading::Board(board) if board.is_valid() => 'v',
        Reading::Board(_) => 'w',
        Reading::Unreadable(..) => '?',
        Reading::Title(_) | Reading::Summary(_) => 't',
    };
    BoardReader::new(text.as_bytes()).map(Result::unwrap).map(letter).collect()
}

#[track_caller]
fn assert_verdicts(cases: &[(&str, &str)]) {
    let wrong: Vec<_> = cases
        .iter()
        .map(|&(text, expected)| (text, expected, verdicts(text)))
        .filter(|(_, expected, found)| expected != found)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn lists_are_read_alone_nested_labelled_and_wrapped() {
    assert_verdicts(&[
        (
            "1 3 0 2\n1\t3\t0\t2\n1 ,3 ,0 ,2 ,\n[1, 3, 0, 2],\n(1;3;0;2) # nice\n\"1\",\"3\",\"0\",\"2\"\n1.0 3.0 0.0 2.0",
            "vvvvvvv",
        ),
        ("2 4 1 3\n\n1\n\n1\t\t3\t\t0\t\t2\n\"1 3 0 2\"\n[1. 3. 0. 2.]\n| 1 | 3 | 0 | 2 |", "vvvvvv"),
        ("[[1, 3, 0, 2], [2, 0, 1, 3]]", "vw"),
        ("[1, 3, 0, 2][0, 2, 4, 1, 3]", "vv"),
        ("[2 4 1 3;3 1 4 2]\n[2 4 1 3;\n 3 1 2 4]", "vvvw"),
        ("[\n  [\n    1,\n    3,\n    0,\n    2\n  ]\n]", "v"),
        (
            "Solution 1: [1, 3, 0, 2]\nSolution #2: 2 0 3 1\nq = [2, 4, 1, 3];\nNo. 1: 1 3 0 2\n3) 1 3 0 2\n4: 0 1 2 3",
            "vvvvvw",
        ),
        ("Board 1 [1,3,0,2]\nnp.array([1, 3, 0, 2])\n#3: 1 3 0 2\nSolution 4: [0]", "vvvv"),
        ("Result for n = 10\n\n[0,2,5,7,9,\n4,8,1,3,6]\nFound 1 in all", "tvt"),
        ("2\n4\n1\n3\n", "v"),
        ("{\"columns\":[1,3,0,2],\"class_size\":2}\n[{\"columns\": [0, 1]}]", "vw"),
        ("0 0 0 0\n0 1 1 0\n1 1\n", "www"),
    ]);
}

#[test]
fn grids_are_read_with_any_frame() {
    assert_verdicts(&[
        (". Q . .\n. . . Q\nQ . . .\n. . Q .\n\n..Q.\nQ...\n...Q\n.Q..\n.Q..\n...Q\nQ...\n...Q", "vvw"),
        ("{0, 0, 1, 0},\n{1, 0, 0, 0},\n{0, 0, 0, 1},\n{0, 1, 0, 0}", "v"),
        ("0010\n1000\n0001\n0100\n\n[[0 1 0 0]\n [0 0 0 1]\n [1 0 0 0]\n [0 0 1 0]]", "vv"),
        ("0 1 0 0\n\n0 0 0 1\n\n1 0 0 0\n\n0 0 1 0\n\n", "v"),
        ("[[\"Q....\",\"..Q..\",\"....Q\",\".Q...\",\"...Q.\"]]", "v"),
        ("['. Q . .', '. . . Q', 'Q . . .', '. . Q .']", "v"),
        ("[' ', 'Q', ' ', ' ']\n[' ', ' ', ' ', 'Q']\n['Q', ' ', ' ', ' ']\n[' ', ' ', 'Q', ' ']", "v"),
        ("+-+-+-+-+\n| |Q| | |\n+-+-+-+-+\n| | | |Q|\n|Q| | | |\n| | |Q| |\n+-+-+-+-+", "v"),
        ("Best so far\n|Q| | | |\n| | | | |\n| | | |Q|\n| |Q| | |", "tw"),
        ("[ ][Q][ ][ ]\n[ ][ ][ ][Q]\n[Q][ ][ ][ ]\n[ ][ ][Q][ ]\n\n,Q,,\n,,,Q\nQ,,,\n,,Q,", "vv"),
        ("# Q # #\n# # # Q\nQ # # #\n# # Q #", "v"),
        ("-------\n-Q--\n---Q\nQ---\n--Q-\n-------\n-Q--\n----\nQ---\n--Q-", "vw"),
        ("Board 1: class of 2\n. @ x .\n. . . Q\nQ . . .\n. . Q .\n\nBoard 2: class of 2\nQ", "tvv"),
        ("1 3 0 2\nQ . . .\n. Q . .\n. . Q .\n. . . Q", "vw"),
        ("....\n....\n....\n....", "w"),
    ]);
    let Some(Ok(Reading::Board(five))) = BoardReader::new("_ Q _ Q\n_ _ _ Q\nQ _ _ _\n_ _ Q _".as_bytes()).next()
    else {
        panic!()
    };
    assert_eq!(five.check(), Err(Flaw::QueenCount { queens: 5, n: 4 }));
}

#[test]
fn squares_are_read_as_pairs_facts_chess_and_fen() {
    assert_verdicts(&[
        ("[(0, 1), (1, 3), (2, 0), (3, 2)]\n[[1,2],[2,4],[3,1],[4,4]]", "vw"),
        ("0 1\n1 3\n2 0\n3 2\n\n0:1,1:3,2:0,3:2", "vv"),
        ("Model 1\nq(4,3) q(1,2) q(3,1) q(2,4)\nModel 2\nq(1,3).\nq(2,1).\nq(3,4).\nq(4,2).\n\nq(1,1)", "tvvv"),
        ("q(1,2) q(2,4)\nq(3,1) q(4,3)", "v"),
        ("(1,2) (2,4) (3,1)", "w"),
        ("1. B1 D2 A3 C4\n2. c1 a2 d3 b4\n3. a1 a2 a3 a4", "vvw"),
        ("1Q2/3Q/Q3/2Q1 w - - 0 1\nQ3/3Q/Q3/2Q1\nQ9/2Q7/5Q4/7Q2/9Q/4Q5/8Q1/1Q8/3Q6/6Q3", "vwv"),
    ]);
}

#[test]
fn titles_are_skipped_and_nothing_that_could_be_a_board_is() {
    for title in [
        "in total : 92",
        "N = 8",
        "Solutions for 8 x 8",
        "r0,r1,r2,r3",
        "c1,c2,c3,c4",
        "92",
        "1000",
        "Saved 2026-01-02 10:30",
        "Size (8, 8)",
        "Results (first run",
        "It's 0.25 s",
        "N8",
    ] {
        assert_verdicts(&[(&format!("{title}\n1 3 0 2\n{title}"), "tvt")]);
    }
    for broken in [
        "1 3 O 2",
        "1] 3 0 2",
        "1 3 0 2x",
        "1 3 -1 2",
        "1 3 0 4",
        "1.5 0",
        "1 3 0 99999999999",
        "1,3,0,2,#REF!",
        "#N/A,#N/A",
        "1,3,,0,2",
        "1\t3\t\t0\t2",
        "\"1\";\"\";\"3\";\"0\";\"2\"",
        "the last one that we found was 0 1 2 3",
        "Solution: 0-1-2-3",
        "0123",
        "0 1 2 3 = bad",
        "[0, 1, 2, 3",
        "{\"board\": [0, 1, 2, 3]}",
        "Q . .\n. Q .",
        "Q . .\n. Q\n. . Q",
        ". X . .\n. . . X\nX . . .\n. . X .",
        ". . K .",
        "4 Q . . . 4",
        "Q\n Q\n  Q\n   Q",
        "Q3/Q3/Q3/K3",
        "wins with a1 b2 c3 d4",
        "0 1 0 0\n0 0 0 1\n1 0 0 0",
        "Queen at row 0, column 0\nQueen at row 1, column 1\nQueen at row 2, column 2\nQueen at row 3, column 3",
    ] {
        assert_verdicts(&[(&format!("1 3 0 2\n\n{broken}"), "v?")]);
    }
    assert_verdicts(&[
        ("1 3 0 2\noops\n2 0 3 1", "v?v"),
        ("Try 9\n1 3 0 2\n-----\nTry 10\n2 0 3 1", "tvv"),
        (" # note\n;;;", ""),
    ]);
}

#[test]
fn what_stands_around_a_board_neither_hides_one_nor_passes_for_one() {
    assert_verdicts(&[
        ("1 3 0 2\n[True, False, False, False]", "v?"),
        ("1 3 0 2\nF T F F", "v?"),
        ("0,1,2,3\n0,1,0,0\n0,0,0,1\n1,0,0,0\n0,0,1,0", "?v"),
        ("0 1 2 3\n1 2 3 4\n1 3 0 2", "wwv"),
        ("row(1) row(2) row(3) row(4) q(1,2) q(2,4) q(3,1) q(4,3)", "?"),
        ("b1 d2 a3 c4\na1", "?"),
        ("Q\n\n Q\n\n  Q\n\n   Q", "?"),
        ("Solver v1.0.2\n1 3 0 2\nTime: 00:00:01", "tvt"),
        ("Results (N = 4\n1 3 0 2\n{\"n\": 4, \"total\": 2}", "tvt"),
        ("\x1b[1mTitle\x1b[0m\n1 3 0 2\n-*-*-*-*", "tv"),
    ]);
    assert!(!verdicts("(5)(6)(b2)(7)").contains('v'));
}

#[test]
fn two_readings_with_different_verdicts_are_both_named() {
    for text in [
        "0 0 1 0 1 0 0 0 0 0 0 1 0 1 0 0",
        "0 1 1 3 2 0 3 2",
        "[2 4 1 3\n3 1 4 2]",
        "[(0, 0)]",
        "(1,1) (2,3) (3,0) (4,2)",
        "1,0;3,0;0,0;2,0",
        "0 1 0 0\n0 0 0 2\n3 0 0 0\n0 0 4 0",
        "0 1\n1 3\n2 0\n3 2\n0 2\n1 0\n2 3\n3 1",
    ] {
        let readings: Vec<_> = BoardReader::new(text.as_bytes()).map(Result::unwrap).collect();
        assert!(
            matches!(&readings[..], [Reading::Unreadable(_, cause)] if cause.contains("either")),
            "{text}: {readings:?}"
        );
    }
}

#[test]
fn boards_keep_their_lines_and_nesting_has_a_limit() {
    let text = "\n[[1, 3, 0, 2],\n [2, 0, 3, 1]]\n[2 4 1 3;\n 3 1 4 2]\n\nQ.\n.Q";
    let line = |reading| if let Ok(Reading::Board(board)) = reading { board.line } else { 0 };
    assert_eq!(BoardReader::new(text.as_bytes()).map(line).collect::<Vec<_>>(), [2, 3, 4, 5, 7]);
    let nested = |depth| format!("{}1 3 0 2{}\n1 3 0 2", "[".repeat(depth), "]".repeat(depth));
    assert_verdicts(&[(&nested(16), "vv"), (&nested(17), "?"), (&"(\n".repeat(100_000), "?")]);
}

const NOTATIONS: u32 = 14;

/// One board in one notation. Lists and squares are wrapped over lines if `wraps` is set.
fn write(columns: &[u32], notation: u32, wraps: bool, rng: &mut Rng) -> String {
    let (n, base, width) = (columns.len(), rng.u32(..2), rng.usize(2..7));
    let join = |items: Vec<String>, between: &str| {
        let lines = items.chunks(if wraps { width } else { n }).map(|line| line.join(between));
        lines.collect::<Vec<_>>().join(&format!("{}\n", between.trim_end()))
    };
    let list = || columns.iter().map(|column| (column + base).to_string()).collect::<Vec<_>>();
    let squares = |name: &dyn Fn(u32, u32) -> String| {
        (0..).zip(columns).map(|(row, &column)| name(row, column)).collect::<Vec<_>>()
    };
    let rows = |[queen, blank, between, start, end]: [&str; 5]| {
        let marks = |column| (0..n as u32).map(|other| if other == column { queen } else { blank }).collect::<Vec<_>>();
        squares(&|_, column| format!("{start}{}{end}", marks(column).join(between)))
    };
    let gap = |squares: u32| if squares > 0 { squares.to_string() } else { String::new() };
    match notation {
        0 => list().join(rng.choice([" ", ",", ", ", "\t", ";"]).unwrap()),
        1 => format!("[{}]", join(list(), ", ")),
        2 => format!("Solution {}: [{}]", rng.u32(1..100), join(list(), " ")),
        3 => format!("{{\"columns\":[{}]}}", join(list(), ",")),
        4 => rows(["Q", rng.choice([".", "_", "-", "*"]).unwrap(), rng.choice(["", " "]).unwrap(), "", ""]).join("\n"),
        5 => rows(["1", "0", rng.choice(["", " ", ","]).unwrap(), "", ""]).join("\n"),
        6 => rows(["Q", " ", "|", "|", "|"]).join("\n"),
        7 => format!("{{{}}}", join(rows(["1", "0", ", ", "{", "}"]), ", ")),
        8 => format!("[{}]", join(rows(["Q", ".", "", "\"", "\""]), ",")),
        9 => format!("[{}]", join(squares(&|row, column| format!("({}, {})", row + base, column + base)), ", ")),
        10 => join(squares(&|row, column| format!("q({},{})", row + base, column + base)), " "),
        11 => join(squares(&|row, column| format!("{}{}", (b'a' + column as u8) as char, row + 1)), " "),
        12 => squares(&|_, column| format!("{}Q{}", gap(column), gap(n as u32 - 1 - column))).join("/"),
        _ => squares(&|row, column| format!("{} {}", row + base, column + base)).join("\n"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_board_gets_the_opposite_verdict(boards in prop::collection::vec((4..14u32, 0..3u32, 0..NOTATIONS, any::<bool>()), 1..4), has_titles: bool, seed: u64) {
        let (mut rng, mut text, mut expected) = (Rng::with_seed(seed), String::new(), String::new());
        for (number, (n, slips, notation, wraps)) in boards.into_iter().enumerate() {
            let mut columns = solve_at_random(n, rng.u64(..)).unwrap();
            (0..slips).for_each(|_| columns[rng.usize(..n as usize)] = rng.u32(..n));
            expected.push(if check(&columns).is_ok() { 'v' } else { 'w' });
            let title = if has_titles { format!("Board {number} of N = {n}\n") } else { String::new() };
            text += &format!("{title}{}\n\n", write(&columns, notation, wraps, &mut rng));
        }
        // Only a wrong board may be refused, as when it could also be a right one in another notation.
        let found = verdicts(&text).replace('t', "");
        prop_assert_eq!(found.replace('?', "w"), expected, "{}", text);
    }
}
