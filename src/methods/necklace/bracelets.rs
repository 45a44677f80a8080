//! Strands, and the bracelets that rank them.
//!
//! A strand is the letters of a set's even lines, or of its odd ones: bit i says whether line `2 * i + parity` is
//! white. A bracelet is all that rotation, reversal and complement make of one strand. Doing any of those to a
//! whole set of lines does the like to its two strands, and may swap them, so it keeps their two bracelets.

use std::ops::Range;
use std::sync::OnceLock;

use crate::board::Size;
use crate::methods::bulk::Ring;

/// The bracelets with these ranks.
pub type Band = Range<usize>;

/// One of `parts` bands of about equal width.
pub fn nth_part(band: &Band, index: usize, parts: usize) -> Band {
    let edge = |index: usize| band.start + band.len() * index / parts;
    edge(index)..edge(index + 1)
}

/// The bracelets of one class, ranked by their least strands. Only strands with `class` white lines are listed.
#[derive(Debug)]
pub struct Bracelets {
    /// By rank, and then by value.
    strands: Vec<u16>,
    /// Where each bracelet starts in `strands`, and where the last one ends.
    starts: Vec<usize>,
    /// By strand.
    ranks: Vec<Option<u16>>,
}

impl Bracelets {
    /// White is the color with fewer queens, so a class is at most N / 4.
    pub fn of(size: Size, class: u32) -> &'static Self {
        const SIZES: usize = Size::MAX as usize / 2 + 1;
        const CLASSES: usize = Size::MAX as usize / 4 + 1;
        static ALL: [[OnceLock<Bracelets>; CLASSES]; SIZES] = [const { [const { OnceLock::new() }; CLASSES] }; SIZES];
        let len = size.get() / 2;
        ALL[len as usize][class as usize].get_or_init(|| Self::new(Ring { len }, class))
    }

    fn new(ring: Ring, class: u32) -> Self {
        let mut all = Self { strands: Vec::new(), starts: vec![0], ranks: vec![None; 1 << ring.len] };
        let is_listed = |strand: &u32| strand.count_ones() == class;
        for least in (0..=ring.full()).filter(is_listed) {
            if all.ranks[least as usize].is_none() {
                for strand in ring.orbit(least).into_iter().filter(is_listed) {
                    all.ranks[strand as usize] = Some(all.count() as u16);
                    all.strands.push(strand as u16);
                }
                all.starts.push(all.strands.len());
            }
        }
        all
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn rank(&self, strand: u16) -> usize {
        self.ranks[usize::from(strand)].expect("a strand of this class").into()
    }

    /// By rank, and then by value.
    pub fn strands(&self, band: Band) -> &[u16] {
        &self.strands[self.starts[band.start]..self.starts[band.end]]
    }

    /// The strands of one bracelet, least first.
    pub fn bracelet(&self, rank: usize) -> &[u16] {
        self.strands(rank..rank + 1)
    }
}
