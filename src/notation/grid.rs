//! Grids. Their queens are the cells that differ from the blanks, and frames and labels are what is left over.

use std::collections::{BTreeMap, BTreeSet};

use super::token::{Cell, QUEENS};
use super::{row::Kind, row::Row, written::WrittenBoard};
use crate::board::Square;

/// Beside a `Q` these are blanks, however rare.
const BLANKS: &str = " ._-·•*#xXoO0□■";

/// All numbers but 0 count as one mark, since queens may be numbered.
pub fn mark(cell: &Cell) -> char {
    match *cell {
        Cell::Number(0) => '0',
        Cell::Mark(mark) if QUEENS.contains(&mark) => 'Q',
        Cell::Mark(mark) => mark,
        _ => '1',
    }
}

fn tally<'c>(rows: impl IntoIterator<Item = &'c [Cell]>) -> BTreeMap<char, usize> {
    let (mut counts, runs) = (BTreeMap::new(), rows.into_iter().flat_map(|row| row.chunk_by(Cell::eq)));
    runs.for_each(|run| *counts.entry(mark(&run[0])).or_default() += run.len());
    counts
}

/// Whether something in it stands out from blanks, unlike in `+---+---+` or `a b c d`.
pub fn stands_out(row: &Row) -> bool {
    let (counts, width) = (tally([&*row.cells]), row.cells.len());
    counts.len() < width.max(3) && (counts.contains_key(&'Q') || width > 2 && counts.values().any(|&count| count == 1))
}

/// Leaves out strokes and the letters of files, unless they look like the rows around them.
pub fn drop_frames(rows: &mut Vec<Row>) {
    let is_square = rows.iter().all(|row| row.cells.len() == rows.len().max(3));
    let proper = || rows.iter().filter(|row| is_square || stands_out(row));
    let shape = |row: &Row| (row.cells.len(), row.inner.kind());
    let shapes = BTreeSet::from_iter(proper().map(shape));
    let marks = tally(proper().map(|row| &*row.cells));
    rows.retain(|row| {
        let own = tally([&*row.cells]);
        let is_frame = own.keys().all(|&mark| "+-~*_`".contains(mark)) || own.len() == row.cells.len().max(4);
        !is_frame || row.cells.len() == 1 || shapes.contains(&shape(row)) && own.keys().all(|c| marks.contains_key(c))
    });
    // Numbers along the top or the bottom are labels only where the side has some too.
    let start = rows.iter().take_while(|row| row.counts_up()).count();
    if let Some(first @ [Row { kind: Kind::Grid, .. }, ..]) = rows.get(start..rows.len().min(start + 3)) {
        let has_labels = labels(first) != [0, 0];
        rows.retain(|row| !has_labels || !row.counts_up());
        rows.iter_mut().for_each(|row| row.kind = Kind::Grid);
    }
}

/// How many cells at the start and at the end of `rows` are labels: numbers or letters that count up or down.
pub fn labels(rows: &[Row]) -> [usize; 2] {
    [<[Cell]>::first, <[Cell]>::last].map(|end| {
        let place = |row: &Row| match *end(&row.cells)? {
            Cell::Mark(letter) => letter.is_alphabetic().then_some(i64::from(letter as u32)),
            cell => cell.number().map(i64::from),
        };
        let step = |pair: &[Row]| Some(place(&pair[1])? - place(&pair[0])?);
        usize::from(rows.len() > 2 && [1, -1].iter().any(|&by| rows.windows(2).all(|pair| step(pair) == Some(by))))
    })
}

/// Cuts rows into square grids. With `by_rarity` the rarest mark is the queens', even beside a `Q` or a 1.
pub fn boards(mut rows: &[Row], by_rarity: bool) -> Result<Vec<WrittenBoard>, String> {
    let (mut boards, count) = (Vec::new(), rows.len());
    while let Some(width) = rows.first().map(|row| row.cells.len()) {
        let [left, right] = labels(&rows[..rows.len().min(3)]);
        let side = width.saturating_sub(left + right).max(1);
        let grid = rows.split_off(..side.min(rows.len())).unwrap_or_default();
        let has_stray_labels = labels(grid) != [left, right] || grid.iter().any(Row::counts_up);
        if let Some(Row { line, cells, .. }) = grid.iter().find(|row| row.cells.len() != width) {
            return Err(format!("the grid is ragged: line {line} has {} cells, and not {width}", cells.len()));
        } else if grid.len() < side.max(4 * left) || side == 1 && count > 1 || has_stray_labels {
            return Err(format!("the grid is not square: it is {side} wide and {count} high"));
        }
        let squares = || grid.iter().map(|row| &row.cells[left..left + side]);
        let (marks, n) = (queen_marks(&tally(squares()), side, by_rarity)?, side as u32);
        let places = (0..).zip(squares().flatten()).filter(|(_, cell)| marks.contains(&mark(cell)));
        let queens = Vec::from_iter(places.map(|(place, _)| Square { row: place / n, column: place % n }));
        if (2..=side / 4).any(|abreast| side.is_multiple_of(abreast) && queens.len() == abreast * side) {
            return Err("it is either a wrong board, or boards side by side: put them under each other".into());
        }
        boards.push(WrittenBoard { line: grid[0].line, n, queens, base: Some(0) });
    }
    Ok(boards)
}

fn queen_marks(counts: &BTreeMap<char, usize>, side: usize, by_rarity: bool) -> Result<Vec<char>, String> {
    let count = |mark| counts.get(&mark).copied().unwrap_or(0);
    let queens = match ['Q', '1'].into_iter().find(|&known| count(known) > 0 && !by_rarity) {
        // Numbered queens may start at 0, where that is not the blank.
        Some('1') if counts.len() > 2 && count('0') <= side => vec!['0', '1'],
        Some(known) => vec![known],
        None => Vec::from_iter(counts.keys().copied().filter(|_| counts.len() > 1).min_by_key(|&mark| count(mark))),
    };
    let is_blank = |mark| counts.len() <= 2 || count(mark) > side || queens == ['Q'] && BLANKS.contains(mark);
    match counts.keys().find(|&&mark| !queens.contains(&mark) && !is_blank(mark)) {
        Some(mark) => Err(format!("'{mark}' is neither the grid's queen nor its blank: write queens as Q")),
        None => Ok(queens),
    }
}
