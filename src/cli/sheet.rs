//! Boards as one SVG sheet.

use nqueens::Solution;
use svg::node::element::{Definitions, Group, Path, Rectangle, Use};

use super::chart::{page, text};

/// More boards than this are too small to read on one page.
pub const MOST_BOARDS: usize = 400;

const SQUARE: f64 = 20.0;
const GAP: f64 = 20.0;
const CAPTION: f64 = 20.0;
const TITLE: f64 = 48.0;
/// Room for a caption under the smallest boards.
const LEAST_CELL: f64 = 100.0;
/// A crown in a square of side 20. It is drawn, since a chess glyph would depend on the reader's fonts.
const QUEEN: &str = "M4.6 14 2.6 5.6 7 9.6 10 3 13 9.6 17.4 5.6 15.4 14zM4.6 15h10.8v2H4.6z";

pub fn draw(title: &str, n: u32, boards: &[Solution]) -> String {
    let side = SQUARE * f64::from(n);
    let (cell_width, cell_height) = (side.max(LEAST_CELL) + GAP, side + CAPTION + GAP);
    let across = ((boards.len() as f64 * 1.3).sqrt().ceil() as usize).clamp(1, boards.len().max(1));
    let width = (GAP + cell_width * across as f64).max(2.0 * GAP + 10.0 * title.len() as f64);
    let shapes = Definitions::new()
        .add(Path::new().set("id", "queen").set("d", QUEEN).set("fill", "#1f2933"))
        .add(empty_board(n));
    let mut sheet = page(width, TITLE + cell_height * boards.len().div_ceil(across) as f64)
        .add(shapes)
        .add(text(title, GAP, 30.0, 17).set("font-weight", "bold"));
    for (index, solution) in boards.iter().enumerate() {
        let (x, y) = (GAP + cell_width * (index % across) as f64, TITLE + cell_height * (index / across) as f64);
        let caption = format!("{}: class of {}", index + 1, solution.class_size());
        let mut board =
            Group::new().set("transform", format!("translate({x} {y})")).add(Use::new().set("href", "#board"));
        for (&column, row) in solution.columns().iter().zip(0u32..) {
            let (x, y) = (SQUARE * f64::from(column), SQUARE * f64::from(row));
            board = board.add(Use::new().set("href", "#queen").set("x", x).set("y", y));
        }
        sheet = sheet.add(board.add(text(&caption, 0.0, side + 16.0, 12)));
    }
    format!("{sheet}\n")
}

fn empty_board(n: u32) -> Group {
    let side = SQUARE * f64::from(n);
    let outline = || Rectangle::new().set("width", side).set("height", side);
    let dark_square = |(row, column): (u32, u32)| {
        format!("M{} {}h{SQUARE}v{SQUARE}h-{SQUARE}z", SQUARE * f64::from(column), SQUARE * f64::from(row))
    };
    let squares = (0..n).flat_map(|row| (0..n).map(move |column| (row, column)));
    let dark: String = squares.filter(|(row, column)| (row + column) % 2 == 1).map(dark_square).collect();
    Group::new()
        .set("id", "board")
        .add(outline().set("fill", "#f3ead8"))
        .add(Path::new().set("d", dark).set("fill", "#c9ab82"))
        .add(outline().set("fill", "none").set("stroke", "#7a6648"))
}
