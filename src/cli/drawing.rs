//! Boards as text.

use std::fmt::Write;

use nqueens::{Flaw, Puzzle, Square, WrittenBoard};

/// A wider board wraps on a terminal.
const WIDEST_MARKED: u32 = 24;

pub fn list(columns: &[u32]) -> String {
    let mut text = String::new();
    columns.iter().for_each(|column| _ = write!(text, "{column} "));
    text.pop();
    text
}

/// `Q` is a queen, `@` one that the puzzle placed, and `x` a square that it blocks.
pub fn grid(columns: &[u32], puzzle: Option<&Puzzle>) -> String {
    let mut text = String::new();
    for (&queen, row) in columns.iter().zip(0..) {
        for square in (0..columns.len() as u32).map(|column| Square { row, column }) {
            text.push_str(match puzzle {
                Some(puzzle) if square.column == queen && puzzle.placed().contains(&square) => "@ ",
                _ if square.column == queen => "Q ",
                Some(puzzle) if puzzle.is_blocked(square) => "x ",
                _ => ". ",
            });
        }
        text.pop();
        text.push('\n');
    }
    text
}

/// The attacking queens are in brackets, and stars mark the line between them. `None` for a large board.
pub fn wrong_board(board: &WrittenBoard, flaw: Flaw) -> Option<String> {
    let pair = if let Flaw::Attack(one, other) = flaw { vec![one, other] } else { Vec::new() };
    let is_between = |square: Square| {
        let offsets = |end: &Square| {
            [i64::from(end.row) - i64::from(square.row), i64::from(end.column) - i64::from(square.column)]
        };
        let [[a, b], [c, d]] = pair.iter().map(offsets).collect::<Vec<_>>()[..] else { return false };
        a * d == b * c && a * c + b * d < 0
    };
    let mark = |square| match board.queens.contains(&square) {
        true if pair.contains(&square) => "[Q]",
        true => " Q ",
        false if is_between(square) => " * ",
        false => " . ",
    };
    let row =
        |row| format!("  {}\n", (0..board.n).map(|column| mark(Square { row, column })).collect::<String>().trim_end());
    (board.n <= WIDEST_MARKED && board.queens.len() <= 1000).then(|| (0..board.n).map(row).collect())
}

#[cfg(test)]
mod tests {
    use nqueens::{BoardReader, Reading};

    use super::*;

    #[test]
    fn a_wrong_board_shows_the_pair_and_the_line_between_them() {
        let Some(Ok(Reading::Board(board))) = BoardReader::new("0 3 1 3".as_bytes()).next() else { panic!() };
        let rows = ["  [Q] .  .  .", "   .  *  .  Q", "   .  Q  *  .", "   .  .  . [Q]", ""];
        assert_eq!(wrong_board(&board, board.check().unwrap_err()).unwrap(), rows.join("\n"));
    }
}
