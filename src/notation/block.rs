//! Decides what a block of neighboring rows of one kind is: a grid, the squares of one board, or a board each.
//! Where two readings would give different verdicts, it takes neither.

use super::marks::MarkRow;
use super::row::{Cells, Row};
use super::written::{Naming, WrittenBoard};
use crate::board::Square;

/// Rows of different kinds are never parts of one board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A board by itself.
    List,
    LoneNumber,
    /// Two numbers, which may be a row and a column.
    Pair,
    /// Numbers that could be a row of a grid: all 0 or 1, or all but one 0.
    Bits,
    Marks,
    Chess,
}

/// What a block, or a part of one, comes to.
pub enum Outcome {
    Board(WrittenBoard),
    /// No board, and nothing that could be one.
    Prose,
    /// A line of dashes or the like.
    Rule,
    Unreadable(String),
}

pub fn kind(row: &Row) -> Kind {
    match &row.cells {
        Cells::Numbers(numbers) => match numbers.len() {
            1 => Kind::LoneNumber,
            2 => Kind::Pair,
            _ if numbers.iter().all(|&number| number <= 1)
                || numbers.iter().filter(|&&number| number > 0).nth(1).is_none() =>
            {
                Kind::Bits
            }
            _ => Kind::List,
        },
        Cells::Marks(_) => Kind::Marks,
        Cells::Pair(_) => Kind::Pair,
        Cells::Chess(_) => Kind::Chess,
    }
}

/// The squares in a row of a grid.
pub fn width(row: &Row) -> usize {
    match &row.cells {
        Cells::Numbers(numbers) => numbers.len(),
        Cells::Marks(marks) => marks.width as usize,
        Cells::Pair(_) | Cells::Chess(_) => 1,
    }
}

/// As `0 1 2 3` does, which may be the header of a grid.
pub fn numbers_the_columns(row: &Row) -> bool {
    let numbers = numbers(row);
    numbers.len() >= 4 && (0..=1).any(|first| numbers.iter().zip(first..).all(|(&number, place)| number == place))
}

/// `rows` are all of one kind. Each outcome comes with its first line. `is_closed` if a bracket holds them.
pub fn resolve(rows: &[Row], is_closed: bool) -> Vec<(u64, Outcome)> {
    let whole = |outcome| vec![(rows[0].line, outcome)];
    let boards = match kind(&rows[0]) {
        Kind::List => return each_a_list(rows),
        Kind::LoneNumber => return lone_numbers(rows, is_closed),
        Kind::Bits => match bit_grids(rows) {
            Some(grids) => grids,
            None => return each_a_list(rows),
        },
        Kind::Marks => match mark_grids(rows) {
            Ok(grids) if grids.is_empty() => return whole(Outcome::Rule),
            Err(_) if is_a_number(rows) => return whole(Outcome::Prose),
            grids => grids,
        },
        Kind::Pair if rows.len() <= 2 && rows.iter().all(|row| matches!(row.cells, Cells::Numbers(_))) => {
            match numbers(&rows[0]) {
                [0, 0] | [1, 1] if is_closed && rows.len() == 1 => {
                    Err(either("one queen on a board of 1", "a wrong list of 2"))
                }
                _ => return each_a_list(rows),
            }
        }
        // Such as `N8` or `v2`.
        Kind::Chess if rows.len() == 1 && squares(rows) != [Square { row: 0, column: 0 }] => {
            return whole(Outcome::Prose);
        }
        Kind::Pair | Kind::Chess => boards_of_squares(rows, is_closed),
    };
    boards.map_or_else(
        |cause| whole(Outcome::Unreadable(cause)),
        |boards| boards.into_iter().map(|board| (board.line, Outcome::Board(board))).collect(),
    )
}

fn either(one: &str, other: &str) -> String {
    format!("it is either {one}, or {other}")
}

fn numbers(row: &Row) -> &[u32] {
    if let Cells::Numbers(numbers) = &row.cells { numbers } else { &[] }
}

fn each_a_list(rows: &[Row]) -> Vec<(u64, Outcome)> {
    rows.iter()
        .map(|row| (row.line, list(row.line, numbers(row)).map_or_else(Outcome::Unreadable, Outcome::Board)))
        .collect()
}

/// A list, unless it is wrong as one and right as a grid or as pairs that were written without a break.
fn list(line: u64, numbers: &[u32]) -> Result<WrittenBoard, String> {
    let (board, side) = (WrittenBoard::from_list(line, numbers)?, numbers.len().isqrt());
    let as_list = || format!("a wrong list of {}", numbers.len());
    if side >= 4
        && side * side == numbers.len()
        && numbers.iter().all(|&number| number <= 1)
        && WrittenBoard::from_grid(line, numbers.chunks(side).map(nonzero)).is_valid()
    {
        return Err(either(&as_list(), &format!("a valid grid of {side} x {side}: write that a row to a line")));
    }
    let pairs = || numbers.as_chunks().0.iter().map(|&[row, column]| Square { row, column }).collect::<Vec<_>>();
    let half = numbers.len() / 2;
    if half >= 4
        && numbers.len() == 2 * half
        && numbers.iter().all(|&number| number as usize <= half)
        && WrittenBoard::from_pairs(line, &pairs()).is_valid()
    {
        return Err(either(&as_list(), &format!("{half} valid pairs of row and column: put each in brackets")));
    }
    Ok(board)
}

fn nonzero(numbers: &[u32]) -> impl Iterator<Item = u32> {
    numbers.iter().zip(0..).filter(|&(&number, _)| number > 0).map(|(_, column)| column)
}

/// Three or more are a list written downwards. Otherwise 0 or 1 is the smallest board, and more is a size or a count.
fn lone_numbers(rows: &[Row], is_closed: bool) -> Vec<(u64, Outcome)> {
    let column: Vec<u32> = rows.iter().map(|row| numbers(row)[0]).collect();
    if rows.len() >= 3 {
        let is_all_alike = column[0] <= 1 && column.iter().all(|&number| number == column[0]);
        let read = if is_all_alike {
            Err(either(&format!("a wrong list of {}", rows.len()), "as many boards of 1"))
        } else {
            list(rows[0].line, &column)
        };
        return vec![(rows[0].line, read.map_or_else(Outcome::Unreadable, Outcome::Board))];
    }
    let lone = |row: &Row| {
        if numbers(row)[0] <= 1 || is_closed {
            each_a_list(std::slice::from_ref(row))
        } else {
            vec![(row.line, Outcome::Prose)]
        }
    };
    if let [0, 1] | [1, 0] = column[..] {
        each_a_list(&[Row { line: rows[0].line, cells: Cells::Numbers(column) }])
    } else {
        rows.iter().flat_map(lone).collect()
    }
}

/// Cuts rows into square grids. Fails unless every row ends up in one.
fn cut_into_squares<T>(mut rows: &[T], width: impl Fn(&T) -> usize) -> Result<Vec<&[T]>, String> {
    let (mut grids, count) = (Vec::new(), rows.len());
    while let Some(side) = rows.first().map(&width) {
        let even = rows.iter().take(side).take_while(|row| width(row) == side).count();
        // Lone queens under each other are a grid whose empty squares were spaces.
        if even < side || side == 1 && count > 1 {
            return Err(match rows.get(even).filter(|_| side > 1) {
                Some(other) => format!("the grid is ragged: a row of {} squares follows one of {side}", width(other)),
                None => format!("the grid is not square: it has {count} rows, and one of them has {side} squares"),
            });
        }
        let (grid, rest) = rows.split_at(side);
        grids.push(grid);
        rows = rest;
    }
    Ok(grids)
}

/// `None` if the rows are lists, which are then all wrong.
fn bit_grids(rows: &[Row]) -> Option<Result<Vec<WrittenBoard>, String>> {
    let grid = |rows: &[Row]| WrittenBoard::from_grid(rows[0].line, rows.iter().map(|row| nonzero(numbers(row))));
    let are_bits = rows.iter().flat_map(numbers).all(|&number| number <= 1);
    match cut_into_squares(rows, width).map(|grids| grids.into_iter().map(grid).collect::<Vec<_>>()) {
        Ok(grids) if are_bits => Some(Ok(grids)),
        Ok(grids) => grids
            .iter()
            .any(WrittenBoard::is_valid)
            .then(|| Err(either("wrong lists", "a valid grid with numbered queens: write those as 1"))),
        Err(cause) => (rows.len() > 1
            && rows.iter().filter(|row| nonzero(numbers(row)).count() == 1).count() * 2 > rows.len())
        .then_some(Err(cause)),
    }
}

fn marks(row: &Row) -> (u64, &MarkRow) {
    let Cells::Marks(marks) = &row.cells else { unreachable!("a block has rows of one kind") };
    (row.line, marks)
}

/// Such as a count of 1000, which also reads as a row of bits.
fn is_a_number(rows: &[Row]) -> bool {
    matches!(rows, [row] if marks(row).1.queens.first() == Some(&0) && marks(row).1.blanks == MarkRow::read("0").map_or(0, |zero| zero.blanks))
}

/// Empty if the rows are only rules.
fn mark_grids(rows: &[Row]) -> Result<Vec<WrittenBoard>, String> {
    let mut rows: Vec<(u64, &MarkRow)> = rows.iter().map(marks).collect();
    let with_queens = || rows.iter().map(|(_, row)| row).filter(|row| !row.queens.is_empty());
    let (blanks, widest) =
        with_queens().fold((0, 0), |(blanks, widest), row| (blanks | row.blanks, row.width.max(widest)));
    if widest > 0 {
        // A row with no queen that is unlike the others is a rule between grids or around one.
        let dashes = MarkRow::read("-_*#").map_or(0, |rule| rule.blanks);
        let widths: std::collections::BTreeSet<u32> = with_queens().map(|row| row.width).collect();
        let is_rule = |row: &MarkRow| {
            row.queens.is_empty()
                && row.blanks & dashes != 0
                && (row.blanks & !blanks != 0 || !widths.contains(&row.width))
        };
        rows.retain(|(_, row)| !is_rule(row));
    } else if rows.len() > 1 && rows.iter().any(|(_, row)| row.blanks.count_ones() > 1) {
        return Err("the grid has no queen that can be told from its blanks: write queens as Q".into());
    }
    let grid = |rows: &[(u64, &MarkRow)]| {
        WrittenBoard::from_grid(rows[0].0, rows.iter().map(|(_, row)| row.queens.iter().copied()))
    };
    match cut_into_squares(&rows, |(_, row)| row.width as usize) {
        _ if widest == 0 && rows.len() == 1 => Ok(Vec::new()),
        grids => Ok(grids?.into_iter().map(grid).collect()),
    }
}

fn squares(rows: &[Row]) -> Vec<Square> {
    let square = |row: &Row| match row.cells {
        Cells::Pair(square) | Cells::Chess(square) => square,
        _ => Square { row: numbers(row)[0], column: numbers(row)[1] },
    };
    rows.iter().map(square).collect()
}

/// Each line is a board, unless the lines only make one together.
fn boards_of_squares(rows: &[Row], is_closed: bool) -> Result<Vec<WrittenBoard>, String> {
    let board = |rows: &[Row]| match kind(&rows[0]) {
        Kind::Chess => WrittenBoard::from_squares(rows[0].line, squares(rows), Naming::Chess),
        _ => WrittenBoard::from_pairs(rows[0].line, &squares(rows)),
    };
    let lines: Vec<&[Row]> = rows.chunk_by(|one, other| is_closed || one.line == other.line).collect();
    let together = board(rows);
    let groups =
        if lines.len() == rows.len() || together.queens.len() <= together.n as usize { vec![rows] } else { lines };
    let checked = |rows: &[Row]| {
        let (written, pairs) = (board(rows), squares(rows));
        if written.is_valid() {
            return Ok(written);
        }
        let side = written.n.max(4) as usize;
        if rows.len() > side && rows.len().is_multiple_of(side) && rows.chunks(side).all(|part| board(part).is_valid())
        {
            return Err(either(
                "one board with too many queens",
                &format!("{} valid ones: put a blank line between them", rows.len() / side),
            ));
        }
        let least = |of: fn(&Square) -> u32| pairs.iter().map(of).min().unwrap_or(0).min(1);
        let (top, left) = (least(|pair| pair.row), least(|pair| pair.column));
        let moved: Vec<Square> =
            pairs.iter().map(|pair| Square { row: pair.row - top, column: pair.column - left }).collect();
        if kind(&rows[0]) == Kind::Pair && WrittenBoard::from_pairs(0, &moved).is_valid() {
            return Err(either(
                "a wrong board",
                "a valid one that counts its rows and its columns from different numbers",
            ));
        }
        let firsts: Vec<u32> = pairs.iter().map(|pair| pair.row).collect();
        if kind(&rows[0]) == Kind::Pair
            && pairs.iter().all(|pair| pair.column == 0)
            && WrittenBoard::from_list(0, &firsts).is_ok_and(|list| list.is_valid())
        {
            return Err(either("wrong pairs", "a valid list with decimal commas: write whole numbers"));
        }
        Ok(written)
    };
    let boards: Vec<WrittenBoard> = groups.iter().map(|rows| checked(rows)).collect::<Result<_, _>>()?;
    if boards.len() > 1 && boards.iter().any(|board| board.n == 1) {
        return Err(either("one board with too many queens", "several: put a blank line between them"));
    }
    // Several boards that are each wrapped over lines would come out as fragments.
    match boards.iter().filter(|board| board.queens.len() < board.n as usize).count() {
        short if short > 1 && short * 2 > boards.len() => {
            Err(either("boards that lack queens", "boards that go on over lines: put a blank line between them"))
        }
        _ => Ok(boards),
    }
}
