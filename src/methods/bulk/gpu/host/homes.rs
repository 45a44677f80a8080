//! Which rows of one color's table are searched, and where each wanted cell is found among them.
//!
//! A cell (x, y) counts the placements on the even files x and the odd files y. It stays the same if both sets slide
//! by a file, or if both are mirrored. So only the *shape* of y matters, which is y or its mirror image, slid down to
//! file 0. A shape has a table row for each *slack* s, in which it starts at file s - 1. With slack 0 it sticks out to
//! the left of the board, which is the same as being in a mirror.
//!
//! - The row of the least slack that is wanted is searched in full.
//! - Every other row is an *edge row*: it holds only the x with file 0. Any other x can slide down, with y, until it
//!   has file 0 or y is in the full row. That cell is its *home*.
//!
//! Where edge rows do not pay, nothing slides, and each slack that is wanted has a full row.
//!
//! For example, on five files, y = {1, 2, 4} has the shape {0, 1, 3} and slack 2. If slack 0 is wanted too, its cell
//! for x = {1, 3, 4} slides one file, to {0, 2, 3} in edge row 1. Its cell for x = {2, 3, 4} slides two, to {0, 1, 2}
//! in row 0.

use std::collections::BTreeMap;

use super::table::files;
use crate::board::Size;
use crate::methods::bulk::{Color, Parity, Pins, Ring, pack};

/// How to get from one set of odd files to the table rows of its shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    ring: Ring,
    /// Its shape's place in [`Homes::shapes`].
    shape: usize,
    slack: u32,
    is_mirrored: bool,
    /// By how many files the set, once mirrored, is above its shape.
    height: u32,
}

impl View {
    fn new(ring: Ring, odd: u16, may_mirror: bool) -> Self {
        let view = |is_mirrored: bool, height: u32, slack: u32| Self { ring, shape: 0, slack, is_mirrored, height };
        let [low, high] = [odd.into(), ring.reverse(odd.into())].map(|set: u32| set.trailing_zeros() % 32);
        // The mirror that keeps the even files on the board moves the odd ones down by one.
        let [plain, mirrored] = [view(false, low, low + 1), view(true, high, high)];
        if may_mirror { std::cmp::min_by_key(plain, mirrored, |view| (view.moved(odd), view.slack)) } else { plain }
    }

    /// Does to some odd files what turns its own into their shape.
    pub fn moved(self, odd: u16) -> u16 {
        (if self.is_mirrored { self.ring.reverse(odd.into()) } else { odd.into() } >> self.height) as u16
    }
}

pub struct Shape {
    /// The odd files to list placements on.
    pub files: u16,
    /// Of the first set that has this shape.
    pub view: View,
    /// Counted from the first row of a table.
    pub first_row: usize,
    /// That of its full row.
    pub least_slack: u32,
    /// From that row on: the even files that some wanted home has. `None` if the row has no home.
    pub rows: Vec<Option<u16>>,
}

/// The layout of one color's table, for some odd strands.
pub struct Homes {
    pub shapes: Vec<Shape>,
    views: Vec<View>,
    pub table_rows: usize,
}

/// The even files of the wanted cells of one color.
pub struct Wanted {
    size: Size,
    color: Color,
    may_slide: bool,
    /// As they are and in the mirror, by their lowest file: the union of the sets.
    unions: [[Option<u16>; 17]; 2],
}

impl Wanted {
    pub fn new(size: Size, color: Color, may_slide: bool, even_strands: &[u16]) -> Self {
        let (ring, mut unions) = (Ring { len: files(size) }, [[None; 17]; 2]);
        for files in even_strands.iter().map(|&strand| own_files(size, color, Parity::Even, strand)) {
            for (unions, seen) in unions.iter_mut().zip([files, ring.reverse(files.into()) as u16]) {
                *unions[seen.trailing_zeros() as usize].get_or_insert(0) |= seen;
            }
        }
        Self { size, color, may_slide, unions }
    }
}

fn own_files(size: Size, color: Color, parity: Parity, strand: u16) -> u16 {
    if color == Color::White { strand } else { strand ^ pack(size.all_lines(), parity) }
}

impl Homes {
    pub fn new(wanted: &Wanted, odd_strands: &[u16], pins: &Pins) -> Self {
        let Wanted { size, color, may_slide, unions } = wanted;
        let may_mirror = !pins.has_one_on_an_even_column();
        // Pins mark a probe, as a rule, which should slide as far as a count ever does.
        let least_slack = |view: View| if *may_slide && !pins.is_empty() { 0 } else { view.slack };
        let (mut shapes, mut views) = (Vec::<Shape>::new(), Vec::with_capacity(odd_strands.len()));
        for odd in odd_strands.iter().map(|&strand| own_files(*size, *color, Parity::Odd, strand)) {
            let mut view = View::new(Ring { len: files(*size) }, odd, may_mirror);
            let files = view.moved(odd);
            let is_its_own = |shape: &Shape| shape.files == files && (*may_slide || shape.least_slack == view.slack);
            view.shape = shapes.iter().position(is_its_own).unwrap_or(shapes.len());
            match shapes.get_mut(view.shape) {
                Some(shape) => shape.least_slack = shape.least_slack.min(view.slack),
                None => shapes.push(Shape { files, view, first_row: 0, least_slack: least_slack(view), rows: vec![] }),
            }
            views.push(view);
        }
        for view in &views {
            let Shape { rows, least_slack, .. } = &mut shapes[view.shape];
            let longest_slide = (view.slack - *least_slack) as usize;
            rows.resize(rows.len().max(longest_slide + 1), None);
            for (lowest, union) in unions[usize::from(view.is_mirrored)].iter().enumerate() {
                let slide = lowest.min(longest_slide);
                union.inspect(|union| *rows[longest_slide - slide].get_or_insert(0) |= union >> slide);
            }
        }
        let mut table_rows = 0;
        for shape in &mut shapes {
            shape.first_row = table_rows;
            table_rows += shape.rows.len();
        }
        Self { shapes, views, table_rows }
    }

    /// What `home` in `shaders/bulk_multiply.wgsl` takes, for one of the strands in a table that starts at this row.
    pub fn packed_view(&self, strand: usize, first_row: usize) -> u32 {
        let view = self.views[strand];
        let shape = &self.shapes[view.shape];
        let longest_slide = view.slack - shape.least_slack;
        ((first_row + shape.first_row) as u32 + longest_slide) << 6 | u32::from(view.is_mirrored) << 5 | longest_slide
    }
}

/// Odd strands, in groups that have no shape of either color in common with any other group: each holds the rotations
/// and reversals of one strand. Pins differ between the sets of one shape, so they leave each alone.
pub fn groups(size: Size, odd_strands: Vec<u16>, pins: &Pins) -> Vec<Vec<u16>> {
    let ring = Ring { len: (size.get() / 2).max(1) };
    let least_image = |strand: u32| {
        let rotations = |word| (0..ring.len).map(move |start| ring.rotate(word, start));
        rotations(strand).chain(rotations(ring.reverse(strand))).fold(strand, u32::min)
    };
    let (mut groups, may_share) = (BTreeMap::<u32, Vec<u16>>::new(), pins.is_empty());
    for strand in odd_strands {
        groups.entry(if may_share { least_image(strand.into()) } else { strand.into() }).or_default().push(strand);
    }
    groups.into_values().collect()
}
