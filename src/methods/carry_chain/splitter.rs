//! Places the queens of a board's two outer rings, once for each symmetry class of rings.
//!
//! A *side* is the pair of queens in an outer line and the line next to it. A ring is four sides,
//! west, north, east and south, each the one before turned a quarter; mirroring turns side `p` into
//! side `P - 1 - p`. Queens attack in pairs, so a ring is valid exactly when every two of its sides
//! are, and the south sides that fit are the AND of three precomputed bit sets. The method is from
//! Preußer and Engelhardt's Q27 project.

use super::item::Item;
use crate::board::{Position, Size};

/// Row and column.
type Queen = (u32, u32);

/// Every `stride`-th *triple* (west, north, east) from `first` on, with all south sides of each.
/// Neighbouring triples cost about the same, so a stride makes a fair cross-section of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Triples {
    pub first: u64,
    pub stride: u64,
}

/// A relation between sides, as one bit set for each.
#[derive(Clone)]
struct Fits {
    words: usize,
    bits: Vec<u64>,
}

impl Fits {
    fn new(sides: usize, holds: impl Fn(usize, usize) -> bool) -> Self {
        let words = sides.div_ceil(64);
        let mut bits = vec![0; sides * words];
        for p in 0..sides {
            for q in 0..sides {
                bits[p * words + q / 64] |= u64::from(holds(p, q)) << (q % 64);
            }
        }
        Self { words, bits }
    }

    fn of(&self, p: usize) -> &[u64] {
        &self.bits[p * self.words..][..self.words]
    }

    fn holds(&self, p: usize, q: usize) -> bool {
        self.of(p)[q / 64] >> (q % 64) & 1 == 1
    }
}

#[derive(Clone)]
pub struct Splitter {
    size: Size,
    /// The board with only side `p` on it, turned to the west, north, east and south.
    sides: Vec<[Position; 4]>,
    /// The sides that fit a quarter turn after a side, a quarter turn before it, and opposite it.
    after: Fits,
    before: Fits,
    opposite: Fits,
}

impl Splitter {
    /// Below this the rings overlap.
    pub const MIN_SIZE: u32 = 5;

    pub fn new(size: Size) -> Self {
        let n = size.get();
        assert!(n >= Self::MIN_SIZE);
        let turn = |side: [Queen; 2]| side.map(|(row, column)| (column, n - 1 - row));
        let queens: Vec<[[Queen; 2]; 4]> = (0..n)
            .flat_map(|outer| (0..n).map(move |inner| [(0, outer), (1, inner)]))
            .filter(|[(_, outer), (_, inner)]| outer.abs_diff(*inner) > 1)
            .map(|west| [west, turn(west), turn(turn(west)), turn(turn(turn(west)))])
            .collect();
        let place = |[a, b]: [Queen; 2]| Position::empty(size).with_queen(a.0, a.1).with_queen(b.0, b.1);
        let sides: Vec<_> = queens.iter().map(|turns| turns.map(place)).collect();
        // A queen in a corner block belongs to two sides, and both must then name her.
        let fit = |turns: usize| {
            let fits = |p: usize, queen: &Queen| queens[p][0].contains(queen) || sides[p][0].is_free(queen.0, queen.1);
            Fits::new(sides.len(), |p, q| queens[q][turns].iter().all(|queen| fits(p, queen)))
        };
        Self { size, after: fit(1), opposite: fit(2), before: fit(3), sides }
    }

    /// In a ring that is kept, no side or mirrored side is below the west one, so the other three
    /// range over `west..P - west`.
    fn span(&self, west: usize) -> u64 {
        (self.sides.len() - 2 * west) as u64
    }

    pub fn triple_count(&self) -> u64 {
        (0..self.sides.len() / 2).map(|west| self.span(west).pow(2)).sum()
    }

    /// The stride of a unit, which is part of the checkpoint format. Up to N = 22 a unit is 256 triples,
    /// at most about a second of a CPU thread. A prime shares no period with the triples.
    pub fn unit_count(&self) -> u32 {
        let wanted = if self.size.get() <= 22 { self.triple_count().div_ceil(256) as u32 } else { 1_000_000 };
        let is_prime = |n: &u32| (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
        (wanted..).find(is_prime).expect("there is always a larger prime")
    }

    /// Streams the items of some triples, in lexicographic order.
    pub fn split(&self, triples: Triples, mut take: impl FnMut(Item)) {
        let mut index = triples.first;
        for west in 0..self.sides.len() / 2 {
            let span = self.span(west);
            while index < span * span {
                let (north, east) = (index as u32 / span as u32, index as u32 % span as u32);
                self.close_rings(west, west + north as usize, west + east as usize, &mut take);
                index = index.saturating_add(triples.stride);
            }
            index -= span * span;
        }
    }

    #[inline]
    fn close_rings(&self, west: usize, north: usize, east: usize, take: &mut impl FnMut(Item)) {
        if !(self.after.holds(west, north) && self.after.holds(north, east) && self.opposite.holds(west, east)) {
            return;
        }
        let three_sides = self.sides[west][0].merged(&self.sides[north][1]).merged(&self.sides[east][2]);
        let last = self.sides.len() - 1 - west;
        let ties = |side| side == west || side == last;
        let tied = ties(north) || ties(east);
        let (after, before, opposite) = (self.after.of(east), self.before.of(west), self.opposite.of(north));
        for word in west / 64..=last / 64 {
            let in_range =
                u64::MAX << west.saturating_sub(64 * word) & u64::MAX >> (64 * word + 63).saturating_sub(last);
            let mut fitting = after[word] & before[word] & opposite[word] & in_range;
            while fitting != 0 {
                let south = 64 * word + fitting.trailing_zeros() as usize;
                fitting &= fitting - 1;
                let weight = if tied || ties(south) { self.weight([west, north, east, south]) } else { Some(8) };
                if let Some(weight) = weight {
                    take(Item { position: three_sides.merged(&self.sides[south][3]), weight });
                }
            }
        }
    }

    /// The size of a ring's symmetry class, or `None` if one of its eight images sorts before it.
    #[cold]
    fn weight(&self, ring: [usize; 4]) -> Option<u32> {
        let mut mirrored = ring.map(|side| self.sides.len() - 1 - side);
        mirrored.reverse();
        let mut equal = 0;
        for mut image in [ring, mirrored] {
            for _ in 0..4 {
                image.rotate_left(1);
                if image < ring {
                    return None;
                }
                equal += u32::from(image == ring);
            }
        }
        Some(8 / equal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_per_weight_equal_those_of_the_q27_project() {
        let lines = include_str!("../../../assets/ring-items.csv").lines().skip(1);
        let table: Vec<Vec<u64>> = lines.map(|line| line.split(',').map(|n| n.parse().unwrap()).collect()).collect();
        assert_eq!(table.len(), 20);
        for row in table {
            let mut by_weight = [0u64; 9];
            let splitter = Splitter::new(Size::new(row[0] as u32).unwrap());
            splitter.split(Triples { first: 0, stride: 1 }, |item| by_weight[item.weight as usize] += 1);
            assert_eq!([by_weight[8], by_weight[4], by_weight[2], by_weight.iter().sum()], row[1..], "N = {}", row[0]);
        }
    }
}
