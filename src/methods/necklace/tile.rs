//! Tiles: the necklaces whose strands belong to the same two bracelets, and which so share their families.

use super::bracelets::Bracelets;
use super::turns::Necklace;
use crate::board::Size;
use crate::methods::bulk::{Parity, Ring, pack, unpack};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub class: u32,
    /// The ranks of the two bracelets, lower first.
    pub ranks: [usize; 2],
}

impl Tile {
    /// One necklace of each orbit. Every orbit has some whose even strand is the least of the lower bracelet,
    /// and of those the one with the least odd strand stands for it.
    pub fn necklaces(self, size: Size) -> Vec<Necklace> {
        let [lower, upper] = self.bracelets(size);
        let even = lower[0];
        let is_least = |rows: &u32| {
            Ring { len: size.get() }.images(*rows).all(|image| pack(image, Parity::Even) != even || image >= *rows)
        };
        let candidates = upper.iter().map(|&odd| unpack(even, Parity::Even) | unpack(odd, Parity::Odd));
        candidates.filter(is_least).map(|rows| Necklace::whole(size, rows)).collect()
    }

    /// How many row sets its necklaces stand for.
    pub fn row_sets(self, size: Size) -> usize {
        let [lower, upper] = self.bracelets(size);
        let orders = if self.ranks[0] == self.ranks[1] { 1 } else { 2 };
        // With half of the queens on each color, the complements are in the bracelets already.
        let colorings = if 4 * self.class == size.get() { 1 } else { 2 };
        lower.len() * upper.len() * orders * colorings
    }

    fn bracelets(self, size: Size) -> [&'static [u16]; 2] {
        self.ranks.map(|rank| Bracelets::of(size, self.class).bracelet(rank))
    }
}
