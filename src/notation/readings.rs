//! What a block of rows of one kind is. Its shape alone decides how it is read, so that no wrong board passes for a
//! right one. But a board is called wrong only if none of the [`OTHER_READINGS`] makes it right.

use super::row::Kind::{self, Grid, List, Pairs, Single, Squares};
use super::token::{Cell, Opening};
use super::written::{Reading, WrittenBoard};
use super::{grid, row::Row};

type Boards = Vec<WrittenBoard>;
type Read = fn(&[Row]) -> Option<Boards>;

/// The kinds that each applies to, how it reads them, and its name with the way to write it plainly.
const OTHER_READINGS: [(&[Kind], Read, &str); 10] = [
    (&[List, Grid], behind_counters, "behind a counter: put a colon after that"),
    (&[List], |rows| Some(vec![list(rows).ok()?]), "in one list: put that on one line, or in brackets"),
    (&[List, Single, Pairs, Squares, Grid], without_an_end, "beside a header or a count: start that with #"),
    (&[List, Single, Pairs, Squares], as_several, "run together: put a blank line between boards"),
    (&[List, Single], |rows| as_pairs(rows, [0, 0]), "in pairs of row and column: put each pair in brackets"),
    (&[Pairs], |rows| as_pairs(rows, [0, 1]), "with rows from 1 and columns from 0: count both from 0"),
    (&[Pairs], |rows| as_pairs(rows, [1, 0]), "with rows from 0 and columns from 1: count both from 0"),
    (&[Pairs], with_decimal_commas, "with decimal commas: write whole numbers"),
    (&[Grid], as_folded_grid, "in a grid on one line: write a row to a line"),
    (&[Grid], |rows| grid::boards(rows, true).ok(), "with the rarer mark for queens: write those as Q"),
];

/// A reading of another `size` than the expected one makes nothing right.
pub fn read(rows: &[Row], size: Option<u32>) -> Vec<Reading> {
    let (plain, kind, lines) = (plainly(rows), rows[0].kind, rows[0].line..=rows[rows.len() - 1].line);
    let tally = |boards: &Boards| (boards.iter().filter(|board| board.is_valid()).count(), boards.len());
    let ((valid, all), are_lists) = (plain.as_ref().map_or((0, 1), tally), kind == List && lines.start() < lines.end());
    let others = OTHER_READINGS.iter().zip(0..).filter(|((kinds, ..), _)| valid < all && kinds.contains(&kind));
    let mut others = others.filter_map(|((_, read, name), place)| Some((read(rows)?, name, place)));
    let fits = |board: &WrittenBoard| board.n > 3 && size.is_none_or(|size| board.n == size);
    let is_better = |boards: &Boards| tally(boards).0 > valid.min(boards.len() - 1);
    // Counters that go on are no accident, even before wrong boards.
    let other = others.find(|(all, _, place)| all.iter().all(fits) && (is_better(all) || *place == 0 && are_lists));
    let describe = |boards: &Boards| match (tally(boards), boards[0].n) {
        ((valid, 1), n) => format!("a {} board of {n}", ["wrong", "valid"][valid]),
        ((valid, all), n) => format!("{valid} valid and {} wrong boards of {n}", all - valid),
    };
    let are_apart = rows.len() > 1 && (kind == List || all == rows.len());
    let cause = match (plain, other) {
        // Lines that are no lists by themselves have only the other reading.
        (Err(_), Some((boards, ..))) if are_lists => return boards.into_iter().map(Reading::Board).collect(),
        (Err(cause), Some((other, name, _))) => format!("either {cause}, or it is {} {name}", describe(&other)),
        (Ok(one), Some((other, name, _))) => format!("it is either {}, or {} {name}", describe(&one), describe(&other)),
        _ if are_apart => return rows.chunks(1).flat_map(|row| read(row, size)).collect(),
        (Ok(boards), None) => return boards.into_iter().map(Reading::Board).collect(),
        (Err(cause), None) => cause,
    };
    vec![Reading::Unreadable(lines, cause)]
}

pub fn plainly(rows: &[Row]) -> Result<Boards, String> {
    let lists = || rows.chunks(1).map(list).collect();
    let is_tied = |row: &Row| row.cells.len() > 2 || row.inner.has_sign || row.lead.opening == Some(Opening::Call);
    let is_one_queen = || rows[0].lead.opening == Some(Opening::Plain) && rows[0].cells == [rows[0].cells[0]; 2];
    let filled = || rows.iter().filter(|row| row.numbers().any(|number| number > 0)).count();
    let may_be_lists = || (rows.len() == 1 || filled() * 2 <= rows.len()) && numbers(rows).is_some();
    match rows[0].kind {
        List => lists(),
        // In brackets the end of a line is only a space, unless it ends the rows of a grid.
        Grid if rows[0].is_wrapped && as_folded_grid(rows).is_some() => Ok(as_folded_grid(rows).unwrap_or_default()),
        Grid => grid::boards(rows, false).or_else(|cause| if may_be_lists() { lists() } else { Err(cause) }),
        Pairs if rows.len() == 1 && is_one_queen() => Err("it is either one queen, or a wrong list of 2".into()),
        Pairs if rows.len() <= 2 && !rows.iter().any(is_tied) => lists(),
        Pairs | Squares => {
            // Each line is a board, unless the lines only make one together.
            let together = squares(rows)?;
            let is_one = together.queens.len() <= together.n as usize || together.queens.len() == rows.len();
            let boards = if is_one { vec![together] } else { rows.chunks(1).map(squares).collect::<Result<_, _>>()? };
            let short = boards.iter().filter(|board| board.queens.len() < board.n as usize).count();
            let are_parts = short * 2 > boards.len() && (short > 1 || rows[0].inner.has_word || boards[0].n > 99);
            if are_parts { Err("it lacks queens: put a whole board on each line".into()) } else { Ok(boards) }
        }
        Single | Kind::Words(_) => Ok(vec![list(rows)?]),
    }
}

fn numbers(rows: &[Row]) -> Option<Vec<u32>> {
    rows.iter().flat_map(|row| &row.cells).map(|cell| cell.number()).collect()
}

pub fn list(rows: &[Row]) -> Result<WrittenBoard, String> {
    WrittenBoard::from_list(rows[0].line, &numbers(rows).unwrap_or_default())
}

pub fn squares(rows: &[Row]) -> Result<WrittenBoard, String> {
    let pair = |&cell| if let Cell::Lettered(file, rank @ 1..) = cell { Some([rank, file.into()]) } else { None };
    match rows.iter().flat_map(|row| &row.cells).map(pair).collect::<Option<Vec<_>>>() {
        Some(pairs) => Ok(WrittenBoard { base: None, ..WrittenBoard::from_pairs(rows[0].line, &pairs) }),
        None if rows[0].kind == Squares => Err("a chessboard has no rank 0".into()),
        None => Ok(WrittenBoard::from_pairs(rows[0].line, numbers(rows).unwrap_or_default().as_chunks().0)),
    }
}

/// A lone row may also start with its size.
pub fn behind_counters(rows: &[Row]) -> Option<Boards> {
    let (first, width) = (rows[0].numbers().next()?, rows[0].cells.len());
    let starts = width > 2 && (first <= 1 || rows.len() == 1 && first as usize + 1 == width);
    let counts = |(place, row): (u32, &Row)| row.cells.len() == width && row.cells[0] == Cell::Number(place);
    let rest = rows.iter().map(|row| row.skipping(1));
    (starts && (first..).zip(rows).all(counts)).then(|| plainly(&Vec::from_iter(rest)).ok())?
}

/// Such as a table's `0,1,2,3`, a rule of dashes, or a size above a list that is written downwards.
fn without_an_end(rows: &[Row]) -> Option<Boards> {
    let [first, .., _] = rows else { return None };
    let is_header = first.counts_up() && first.inner.separator > 1 && !first.lead.has_sign;
    let may_end = matches!(first.kind, Single | Grid);
    let parts = [(may_end || is_header || first.cells.len() <= 2, &rows[1..]), (may_end, &rows[..rows.len() - 1])];
    parts.into_iter().filter(|part| part.0).filter_map(|part| plainly(part.1).ok()).find(|boards| boards[0].is_valid())
}

fn as_several(rows: &[Row]) -> Option<Boards> {
    let (all, numbers) = (Vec::from_iter(rows.iter().flat_map(|row| &row.cells).copied()), numbers(rows)?);
    let side = (numbers.iter().max()? - numbers.iter().min()?.min(&1)).saturating_add(1) as usize;
    let length = if rows[0].kind == Pairs { side.saturating_mul(2) } else { side };
    let part = |cells: &[Cell]| plainly(&[Row { cells: cells.into(), ..rows[0] }]).ok()?.pop();
    (side > 3 && all.len().is_multiple_of(length)).then(|| all.chunks(length).map(part).collect())?
}

/// Moves each queen `down` and to the `right`.
fn as_pairs(rows: &[Row], [down, right]: [u32; 2]) -> Option<Boards> {
    let all = numbers(rows).filter(|all| all.len().is_multiple_of(2))?;
    let moved = Vec::from_iter(all.chunks(2).map(|pair| [pair[0].saturating_add(down), pair[1].saturating_add(right)]));
    Some(vec![WrittenBoard::from_pairs(rows[0].line, &moved)])
}

fn with_decimal_commas(rows: &[Row]) -> Option<Boards> {
    let columns = numbers(rows)?.chunks(2).map(|pair| (pair[1] == 0).then_some(pair[0])).collect::<Option<Vec<_>>>()?;
    Some(vec![WrittenBoard::from_list(rows[0].line, &columns).ok()?])
}

fn as_folded_grid(rows: &[Row]) -> Option<Boards> {
    let [row] = rows else { return None };
    let folded = row.cells.chunks(row.cells.len().isqrt().max(4)).map(|cells| Row { cells: cells.into(), ..*row });
    grid::boards(&Vec::from_iter(folded), false).ok()
}
