//! The reader of boards: on the texts of `samples/notations.txt`, and on random boards in random styles.

use fastrand::Rng;
use nqueens::{BoardReader, Reading, check, solve_at_random};

#[test]
fn each_sample_gets_its_readings() {
    let letter = |reading| match reading {
        Reading::Board(board) => ['w', 'v'][usize::from(board.check().is_ok())],
        Reading::Unreadable(_, cause) => ['?', '2'][usize::from(format!(" {cause}").contains(" either "))],
        _ => 't',
    };
    let samples = include_str!("samples/notations.txt").lines().filter(|line| !line.starts_with("//"));
    let wrong = Vec::from_iter(samples.filter_map(|line| {
        let (expected, text) = line.split_once(' ')?;
        let unescaped: String = serde_json::from_str(text).unwrap();
        let found: String = BoardReader::new(unescaped.as_bytes()).map(Result::unwrap).map(letter).collect();
        (found != expected.trim_matches('-')).then(|| format!("{found}, and not {line}"))
    }));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Picks one of the options, which have `~` between them.
fn pick(rng: &mut Rng, options: &'static str) -> &'static str {
    rng.choice(Vec::from_iter(options.split('~'))).unwrap()
}

fn bracketed(rng: &mut Rng, items: Vec<String>) -> String {
    let (between, brackets) = (pick(rng, " ~,~, ~;~\t~ | "), pick(rng, "_~_~[_]~(_)~{_}~[ _ ]~array([_])"));
    let (open, close) = brackets.split_once('_').unwrap();
    let width = if open.is_empty() || rng.bool() { items.len() } else { rng.usize(2..7) };
    let lines = Vec::from_iter(items.chunks(width).map(|line| line.join(between)));
    format!("{open}{}{close}", lines.join(&format!("{}\n", between.trim_end())))
}

fn as_numbers(columns: &[u32], number: usize, rng: &mut Rng) -> String {
    let base = rng.u32(..2);
    let form = match rng.bool() {
        true => pick(rng, "C~C~C~C.0~[C]~'C'~F=C~np.int64(C)"),
        false => {
            pick(rng, "(R,C)~[R, C]~R:C~R: C~R/C~R-C~R -> C~q(R,C)~rR=C~row_R = C~{\"row\": R, \"col\": C}~SN~QSN")
        }
    };
    let item = |(row, &column): (u32, &u32)| {
        let letter = |place: u32| char::from(b'a' + place as u8).to_string();
        let fill = |c| match c {
            'R' => (row + base).to_string(),
            'C' => (column + base).to_string(),
            'N' => (row + 1).to_string(),
            'F' => letter(row),
            'S' => letter(column),
            c => c.into(),
        };
        form.chars().map(fill).collect()
    };
    let items = Vec::from_iter((0..).zip(columns).map(item));
    if rng.u32(..5) == 0 {
        return items.join("\n");
    }
    let label = pick(rng, "~~~Solution K: ~Solution #K: ~K: ~K) ~K. ~queens = ~Board K of 92: ");
    label.replace('K', &number.to_string()) + &bracketed(rng, items) + pick(rng, "~~~,~;~ # fine")
}

fn as_grid(columns: &[u32], rng: &mut Rng) -> String {
    let marks = pick(rng, "Q.~Q.~Q_~Q-~Q*~Q#~Q0~Qx~Q ~10~10~X.~X-~X ~*.~Xo~♛·~♛□■~X□■~N.~N ~N0");
    let (marks, n) = (Vec::from_iter(marks.chars()), columns.len());
    let frames = match marks[..] {
        [_, ' '] => "|_|_|~| _ | _ |~[_][_]~['_', '_']",
        ['N', _] => "_ _~| _ | _ |",
        _ => "__~_ _~_ _~|_|_|~| _ | _ |~[_, _]~\"__\"~_,_~_;_",
    };
    let frame = Vec::from_iter(pick(rng, frames).split('_'));
    let (rule, first) = (pick(rng, "~~~+---~====~────"), rng.usize(..2));
    // A number before `0100` is as well a pair.
    let has_labels = rng.u32(..4) == 0 && (marks[0] != '1' || !frame[1].is_empty());
    let mut lines = Vec::new();
    for (row, &queen) in columns.iter().enumerate() {
        let mark = |column: usize| match marks
            [if column == queen as usize { 0 } else { 1 + (row + column) % (marks.len() - 1) }]
        {
            'N' => (row + if marks[1] == '0' { 1 } else { first }).to_string(),
            mark => mark.into(),
        };
        let label = if has_labels { format!("{} ", n - row) } else { String::new() };
        lines.push(format!("{label}{}{}{}", frame[0], Vec::from_iter((0..n).map(mark)).join(frame[1]), frame[2]));
        lines.extend((!rule.is_empty()).then(|| rule.repeat(n)));
    }
    lines.extend(has_labels.then(|| ('a'..).take(n).map(|file| format!(" {file}")).collect()));
    lines.join("\n")
}

fn text(boards: &[Vec<u32>], rng: &mut Rng) -> String {
    let (style, layout) = (rng.u64(..), rng.u32(..8));
    let caption = pick(rng, "\n~\n~\nSolution K\n~That was quick!\nNext:\n~\n--- Board K ---\n\n");
    let write = |(columns, number): (&Vec<u32>, usize)| {
        let (caption, style) = (caption.replace('K', &number.to_string()), &mut Rng::with_seed(style));
        match layout {
            0 if boards.len() > 1 => {
                format!("{number}  {}\n", Vec::from_iter(columns.iter().map(u32::to_string)).join(" "))
            }
            ..5 => format!("{caption}{}\n", as_numbers(columns, number, style)),
            _ => format!("{caption}{}\n", as_grid(columns, style)),
        }
    };
    let (title, summary) =
        (pick(rng, "~N = 8\n~Solver v1.0.2, 2026-01-02\n"), pick(rng, "~Found 92 in 0.3 s\n~\n92\n"));
    format!("{title}{}{summary}", String::from_iter(boards.iter().zip(1..).map(write)))
}

#[test]
fn no_board_gets_the_opposite_verdict_or_another_size() {
    const TEXTS: u64 = 20_000;
    let mut refused = 0;
    for seed in 0..TEXTS {
        let rng = &mut Rng::with_seed(seed);
        let (n, count, slips) = (rng.u32(4..14), rng.usize(1..4), rng.usize(..3));
        let mut boards = Vec::from_iter((0..count).map(|_| solve_at_random(n, rng.u64(..)).unwrap()));
        for _ in 0..slips {
            let (board, row) = (&mut boards[rng.usize(..count)], rng.usize(..n as usize));
            if rng.bool() { board[row] = rng.u32(..n) } else { board.swap(row, rng.usize(..n as usize)) }
        }
        let (text, mut verdicts, mut refusal) = (text(&boards, rng), Vec::new(), None);
        for reading in BoardReader::new(text.as_bytes()) {
            match reading.unwrap() {
                Reading::Board(board) => verdicts.push((board.n, board.check().is_ok())),
                Reading::Unreadable(_, cause) => refusal = Some(cause),
                _ => {}
            }
        }
        let expected = Vec::from_iter(boards.iter().map(|board| (n, check(board).is_ok())));
        let are_possible = verdicts.iter().all(|verdict| expected.contains(verdict));
        assert!(
            if refusal.is_some() { are_possible } else { verdicts == expected },
            "seed {seed}: {verdicts:?}\n{text}"
        );
        // A bare counter could also be a queen of a wrong board.
        refused += u64::from(slips == 0 && refusal.is_some_and(|cause| !cause.contains("behind a counter")));
    }
    assert!(refused < TEXTS / 1000, "{refused} right texts were refused");
}
