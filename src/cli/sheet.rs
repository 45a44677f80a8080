//! Boards as one SVG sheet.

use nqueens::{Puzzle, Square};
use svg::node::element::{Definitions, Group, Path, Rectangle, Use};

use super::chart::{page, text};

/// More boards than this are too small to read on one page.
pub const MOST_BOARDS: usize = 400;

const SQUARE: f64 = 20.0;
const GAP: f64 = 20.0;
/// Room for the numbers of the rows and the columns, left of and above a board.
const RULER: f64 = 14.0;
const CAPTION: f64 = 20.0;
const TITLE: f64 = 48.0;
const LEGEND: f64 = 20.0;
/// Room for a caption under the smallest boards.
const LEAST_CELL: f64 = 100.0;
/// A crown in a square of side 20. It is drawn, since a chess glyph would depend on the reader's fonts.
const QUEEN: &str = "M4.6 14 2.6 5.6 7 9.6 10 3 13 9.6 17.4 5.6 15.4 14zM4.6 15h10.8v2H4.6z";
const INK: &str = "#1f2933";
const PLACED: &str = "#1d5fa8";
const BLOCKED: &str = "#59616b";

/// Each board comes as its columns and its caption.
pub fn draw(title: &str, n: u32, puzzle: Option<&Puzzle>, boards: &[(&[u32], String)]) -> String {
    let side = SQUARE * f64::from(n);
    let (cell_width, cell_height) = (RULER + side.max(LEAST_CELL) + GAP, RULER + side + CAPTION + GAP);
    let across = ((boards.len() as f64 * 1.3).sqrt().ceil() as usize).clamp(1, boards.len().max(1));
    let legend = legend(puzzle);
    let width =
        (GAP + cell_width * across as f64).max(2.0 * GAP + (10.0 * title.len() as f64).max(6.5 * legend.len() as f64));
    let top = if legend.is_empty() { TITLE } else { TITLE + LEGEND };
    let shapes = Definitions::new().add(Path::new().set("id", "queen").set("d", QUEEN)).add(empty_board(n, puzzle));
    let mut sheet = page(width, top + cell_height * boards.len().div_ceil(across) as f64)
        .add(shapes)
        .add(text(title, GAP, 30.0, 17).set("font-weight", "bold"));
    if !legend.is_empty() {
        sheet = sheet.add(text(&legend, GAP, TITLE + 2.0, 12));
    }
    for (index, (columns, caption)) in boards.iter().enumerate() {
        let (x, y) =
            (GAP + RULER + cell_width * (index % across) as f64, top + RULER + cell_height * (index / across) as f64);
        let mut board = Group::new()
            .set("transform", format!("translate({x} {y})"))
            .set("fill", INK)
            .add(Use::new().set("href", "#board"));
        for (&column, row) in columns.iter().zip(0u32..) {
            let queen =
                Use::new().set("href", "#queen").set("x", SQUARE * f64::from(column)).set("y", SQUARE * f64::from(row));
            let is_placed = puzzle.is_some_and(|puzzle| puzzle.placed().contains(&Square { row, column }));
            board = board.add(if is_placed { queen.set("fill", "#fff") } else { queen });
        }
        sheet = sheet.add(board.add(text(caption, 0.0, side + 16.0, 12)));
    }
    format!("{sheet}\n")
}

fn legend(puzzle: Option<&Puzzle>) -> String {
    let placed = puzzle.and_then(|puzzle| puzzle.placed().first()).map(|_| "White on blue: placed.");
    let blocked = puzzle.and_then(|puzzle| puzzle.blocked().next()).map(|_| "Gray: blocked.");
    placed.into_iter().chain(blocked).collect::<Vec<_>>().join(" ")
}

fn empty_board(n: u32, puzzle: Option<&Puzzle>) -> Group {
    let side = SQUARE * f64::from(n);
    let outline = || Rectangle::new().set("width", side).set("height", side);
    let squares = (0..n).flat_map(|row| (0..n).map(move |column| Square { row, column }));
    let mut board = Group::new()
        .set("id", "board")
        .add(outline().set("fill", "#f3ead8"))
        .add(painted(squares.filter(|square| (square.row + square.column) % 2 == 1), "#c9ab82"));
    if let Some(puzzle) = puzzle {
        board = board
            .add(
                painted(puzzle.blocked(), BLOCKED)
                    .set("id", "blocked")
                    .set("stroke", "#f3ead8")
                    .set("stroke-width", 0.5),
            )
            .add(painted(puzzle.placed().iter().copied(), PLACED).set("id", "placed"));
    }
    for line in 0..n {
        let (middle, number) =
            (SQUARE * (f64::from(line) + 0.5), |x, y| text(&line.to_string(), x, y, 9).set("fill", "#616e7c"));
        board = board
            .add(number(middle, -4.0).set("text-anchor", "middle"))
            .add(number(-4.0, middle + 3.0).set("text-anchor", "end"));
    }
    board.add(outline().set("fill", "none").set("stroke", "#7a6648"))
}

fn painted(squares: impl Iterator<Item = Square>, color: &str) -> Path {
    let outline = |Square { row, column }| {
        format!("M{} {}h{SQUARE}v{SQUARE}h-{SQUARE}z", SQUARE * f64::from(column), SQUARE * f64::from(row))
    };
    Path::new().set("d", squares.map(outline).collect::<String>()).set("fill", color)
}
