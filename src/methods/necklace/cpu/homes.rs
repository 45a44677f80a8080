//! Where one color's table keeps each cell, so that cells that are shifts or reflections of each other share a place.
//!
//! A cell is a strand x of even columns and a strand y of odd ones. Shifting both by a file, or reflecting both about
//! a column, keeps its count. Its *home* is the image that is found in three moves:
//!
//! 1. Reflect the cell, if that makes y smaller once it is shifted to the right edge of the board.
//! 2. Shift the cell until y touches that edge. Now there are only a quarter as many strands y, but x may stick out.
//! 3. The sliced family has one file beyond the board. If x sticks out further, shift back by two files at a time,
//!    or by a last single one where y would otherwise leave the board on the left.
//!
//! With six files, a bar for the right edge, and a cell that move 1 leaves alone:
//!
//! ```text
//!      cell       move 2         move 3
//! x    ...#.#|    ......|#.#     ....#.|#
//! y    .##...|    ....##|        ..##..|
//! ```
//!
//! After a shift back, x ends on the last file or the extra one. So sliced lists that end there come first, and a streamed
//! list that was shifted back needs only those: the homes form a staircase.

use std::array;
use std::cell::Cell;
use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::methods::bulk::Ring;
use crate::methods::bulk::cpu::{Extent, Lists, STRIP, Table};

/// This many rows are spread side by side, and share the work of looking each x up.
const ROWS_AT_ONCE: usize = 4;

type Set = IndexSet<u32, FxBuildHasher>;

pub struct Homes {
    /// The sliced lists and the streamed ones.
    pub lists: [Lists; 2],
    pub steps: Vec<Extent>,
    /// How many strands x and y there are.
    lens: [usize; 2],
    transfers: Vec<Transfer>,
}

/// Moves 1 and 2, which depend only on y.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Moves {
    reflects: bool,
    shift: u32,
    /// How far y could then be shifted back, as far as any x can need it.
    room: u32,
}

/// Cells that all three moves treat alike. Each x and y is its place among the strands, and the list of its home.
struct Transfer {
    xs: Vec<(u16, u16)>,
    ys: Vec<(u16, u16)>,
}

impl Homes {
    /// For the cells `xs` by `ys`, with `ring.len` files. Without `sharing` each cell is its own home, as pins demand.
    pub fn new(ring: Ring, xs: &[u32], ys: &[u32], sharing: bool) -> Self {
        let mut ys_by_moves: BTreeMap<Moves, Vec<(u16, u32)>> = BTreeMap::new();
        for (place, &y) in (0..).zip(ys) {
            let (moves, y) = if sharing { moves(ring, y) } else { (Moves::default(), y) };
            ys_by_moves.entry(moves).or_default().push((place, y));
        }
        // The transfers, but with the files of each home where its list will be.
        let mut images = Vec::new();
        for (moves, ys) in ys_by_moves {
            let mut xs_by_back: BTreeMap<u32, Vec<(u16, u32)>> = BTreeMap::new();
            for (place, (x, back)) in (0..).zip(xs.iter().map(|&x| move_x(ring, moves, x))) {
                xs_by_back.entry(back).or_default().push((place, x));
            }
            let shifted = |back: u32| ys.iter().map(|&(place, y)| (place, y >> back)).collect::<Vec<_>>();
            images.extend(xs_by_back.into_iter().map(|(back, xs)| [xs, shifted(back)]));
        }

        // Level 0 ends on the extra file, level 1 on the last file, and level 2 before it.
        let level = |x: u32| 2 - (x >> (ring.len - 1)).min(2);
        let highest = |xs: &[(u16, u32)]| xs.iter().map(|&(_, x)| level(x)).max();
        let mut sliced: Set = images.iter().flat_map(|[xs, _]| xs).map(|&(_, x)| x).collect();
        sliced.sort_by_cached_key(|&x| (level(x), x));
        let (mut streamed, mut steps) = (Set::default(), Vec::new());
        for top in (0..=2).rev() {
            let mut ys: Vec<u32> = images
                .iter()
                .filter(|[xs, _]| highest(xs) == Some(top))
                .flat_map(|[_, ys]| ys)
                .map(|&(_, y)| y)
                .collect();
            if !ys.is_empty() {
                ys.sort_by_cached_key(|&y| (u32::BITS - y.trailing_zeros(), y));
                streamed.extend(ys);
                steps.insert(0, Extent { height: sliced.partition_point(|&x| level(x) <= top), width: streamed.len() });
            }
        }

        let numbered = |images: &[(u16, u32)], lists: &Set| {
            let list = |files| lists.get_index_of(files).expect("every image was listed") as u16;
            images.iter().map(|(place, files)| (*place, list(files))).collect::<Vec<_>>()
        };
        let mut transfers: Vec<_> =
            images.iter().map(|[xs, ys]| Transfer { xs: numbered(xs, &sliced), ys: numbered(ys, &streamed) }).collect();
        // In this order, each strip of a table is read while it is in the cache.
        transfers.iter_mut().for_each(|transfer| transfer.ys.sort_by_cached_key(|&(_, list)| u32::from(list)));
        Self {
            lists: [sliced, streamed].map(|lists| lists.into_iter().collect()),
            steps,
            lens: [xs.len(), ys.len()],
            transfers,
        }
    }

    /// Copies each cell from its home in `table` to a row for each y, in which the x are in their order.
    pub fn spread(&self, table: &Table, cells: &mut Vec<u16>) {
        let [row_len, rows] = self.lens;
        cells.reserve_exact((row_len * rows).saturating_sub(cells.len()));
        cells.resize(row_len * rows, 0);
        let cells = Cell::from_mut(&mut cells[..]).as_slice_of_cells();
        for Transfer { xs, ys } in &self.transfers {
            for ys in ys.chunks(ROWS_AT_ONCE) {
                // A short chunk repeats its last row.
                let ys: [_; ROWS_AT_ONCE] = array::from_fn(|index| ys[index.min(ys.len() - 1)]);
                let rows = ys.map(|(place, _)| &cells[usize::from(place) * row_len..][..row_len]);
                copy(xs, ys.map(|(_, list)| table.column(list.into())), rows);
            }
        }
    }
}

#[inline(never)]
fn copy(xs: &[(u16, u16)], from: [&[u16]; ROWS_AT_ONCE], to: [&[Cell<u16>]; ROWS_AT_ONCE]) {
    // Once the lengths are known to be equal, each index is checked only once.
    assert!((1..ROWS_AT_ONCE).all(|row| from[row].len() == from[0].len() && to[row].len() == to[0].len()));
    for &(place, list) in xs {
        for row in 0..ROWS_AT_ONCE {
            to[row][usize::from(place)].set(from[row][STRIP * usize::from(list)]);
        }
    }
}

/// Moves 1 and 2 for a strand y, and what they make of it.
fn moves(ring: Ring, y: u32) -> (Moves, u32) {
    if y == 0 {
        return (Moves::default(), 0);
    }
    let (left, right) = (y.trailing_zeros(), ring.reverse(y).trailing_zeros());
    let (plain, reflected) = (y << right, ring.reverse(y) << left);
    // Reversing both strands is a mirror, which would swap the colors. Even columns have to move one file more.
    let (reflects, shift) = if reflected < plain { (true, left + 1) } else { (false, right) };
    (Moves { reflects, shift, room: shift.min(left + right) }, plain.min(reflected))
}

/// What all three moves make of a strand x, and how far the third shifts back.
fn move_x(ring: Ring, moves: Moves, x: u32) -> (u32, u32) {
    let x = u64::from(if moves.reflects { ring.reverse(x) } else { x }) << moves.shift;
    let beyond = u64::BITS - (x >> ring.len).leading_zeros();
    let back = (beyond & !1).min(moves.room);
    ((x >> back) as u32, back)
}

/// The fewest strands whose cells have the same homes, or few more: the shifts and reflections of one shape.
pub fn shape(ring: Ring, strand: u32) -> u32 {
    moves(ring, strand).1
}
