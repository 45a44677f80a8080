//! Which rows of one color's table are searched, and where each wanted cell is found among them.
//!
//! A cell (x, y) counts the placements on the even files x and the odd files y. It stays the same if both sets slide
//! by a file, or if both are mirrored. So only the *shape* of y matters, which is y or its mirror image, slid down to
//! file 0. A shape has a table row for each *slack* s, in which it starts at file s - 1:
//!
//! - Row 0 is searched in full. Its y sticks out to the left of the board, which is the same as being in a mirror.
//! - Every other row is an *edge row*: it holds only the x with file 0. Any other x can slide down, with y, until it
//!   has file 0 or y is in row 0. That cell is its *home*.
//!
//! For example, on five files, y = {1, 2, 4} has the shape {0, 1, 3} and slack 2. Its cell for x = {1, 3, 4} slides
//! one file, to {0, 2, 3} in edge row 1. Its cell for x = {2, 3, 4} slides two, to {0, 1, 2} in row 0.

use std::collections::BTreeMap;

use crate::methods::bulk::gpu::route::has_even_pins;
use crate::methods::bulk::gpu::walk::files;
use crate::methods::bulk::lines::Parity;
use crate::methods::bulk::quarter::Color;
use crate::methods::necklace::Piece;
use crate::methods::necklace::ring::Ring;

/// How to get from one set of odd files to the table rows of its shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    ring: Ring,
    /// Its shape's place in [`Homes::shapes`].
    pub shape: usize,
    pub slack: u32,
    is_mirrored: bool,
    /// By how many files the set, once mirrored, is above its shape.
    height: u32,
}

impl View {
    fn new(ring: Ring, odd: u16, may_move: bool) -> Self {
        let view = |is_mirrored: bool, height: u32, slack: u32| Self { ring, shape: 0, slack, is_mirrored, height };
        if !may_move {
            return view(false, 0, 0);
        }
        let [low, high] = [odd.into(), ring.reverse(odd.into())].map(|set: u32| set.trailing_zeros() % 32);
        // The mirror that keeps the even files on the board moves the odd ones down by one.
        let [plain, mirrored] = [view(false, low, low + 1), view(true, high, high)];
        std::cmp::min_by_key(plain, mirrored, |view| (view.moved(odd), view.slack))
    }

    fn seen(self, set: u16) -> u32 {
        if self.is_mirrored { self.ring.reverse(set.into()) } else { set.into() }
    }

    /// Does to some odd files what turns its own into their shape.
    pub fn moved(self, odd: u16) -> u16 {
        (self.seen(odd) >> self.height) as u16
    }

    /// The row of its shape, and the even files, of the cell that is searched for these even files.
    /// Twin of `home` in `shaders/necklace_multiply.wgsl`.
    pub fn home(self, even: u16) -> (usize, u16) {
        let slide = self.seen(even).trailing_zeros().min(self.slack);
        ((self.slack - slide) as usize, (self.seen(even) >> slide) as u16)
    }

    /// Bits 0 to 4: the slack. Bit 5: whether it is mirrored. Bits 6 to 31: the table row of that slack.
    pub fn packed(self, first_row_of_shape: usize) -> u32 {
        (first_row_of_shape as u32 + self.slack) << 6 | u32::from(self.is_mirrored) << 5 | self.slack
    }
}

pub struct Shape {
    /// The odd files to list placements on.
    pub files: u16,
    /// Of the first set that has this shape.
    pub view: View,
    /// Counted from the first row of a table.
    pub first_row: usize,
    /// For each slack: the even files that some wanted home in that row has. A row with none is not searched.
    pub rows: Vec<u16>,
}

/// The layout that all tables of one color have, for some odd strands of a piece.
pub struct Homes {
    pub shapes: Vec<Shape>,
    /// For each strand.
    pub views: Vec<View>,
    pub table_rows: usize,
    /// How far row 0 moves a shape: one file down, or not at all where pins on even columns hold everything in place.
    pub first_slide: i32,
}

impl Homes {
    /// `even` and `odd` are white's strands.
    pub fn new(piece: &Piece, color: Color, even: &[u16], odd: &[u16]) -> Self {
        let ring = Ring { len: files(piece.size) };
        let may_move = !has_even_pins(&piece.restriction.pins);
        let own = |&strand: &u16| if color == Color::White { strand } else { strand ^ ring.full() as u16 };
        let (mut shapes, mut views) = (Vec::<Shape>::new(), Vec::new());
        for odd in odd.iter().map(own) {
            let mut view = View::new(ring, odd, may_move);
            let files = view.moved(odd);
            view.shape = shapes.iter().position(|shape| shape.files == files).unwrap_or(shapes.len());
            if view.shape == shapes.len() {
                shapes.push(Shape { files, view, first_row: 0, rows: Vec::new() });
            }
            let rows = &mut shapes[view.shape].rows;
            rows.resize(rows.len().max(view.slack as usize + 1), 0);
            even.iter().map(|strand| view.home(own(strand))).for_each(|(row, home)| rows[row] |= home);
            views.push(view);
        }
        let mut table_rows = 0;
        for shape in &mut shapes {
            shape.first_row = table_rows;
            table_rows += shape.rows.len();
        }
        Self { shapes, views, table_rows, first_slide: -i32::from(may_move) }
    }
}

/// A piece's odd strands, in groups that have no shape of either color in common with any other group: each holds
/// the rotations and reversals of one strand. Pins differ between the sets of one shape, so they leave each alone.
pub fn groups(piece: &Piece) -> Vec<Vec<u16>> {
    let ring = Ring { len: files(piece.size) };
    let least_image = |&strand: &u16| {
        let rotations = |word| (0..ring.len).map(move |start| ring.rotate(word, start));
        let least = rotations(strand.into()).chain(rotations(ring.reverse(strand.into()))).min();
        least.filter(|_| piece.restriction.pins.is_empty()).unwrap_or(strand.into())
    };
    let mut groups = BTreeMap::<u32, Vec<u16>>::new();
    piece
        .strands(Parity::Odd)
        .into_iter()
        .for_each(|strand| groups.entry(least_image(&strand)).or_default().push(strand));
    groups.into_values().collect()
}
