//! A color-split piece as the GPU engine sees it: each row set is a stretch of one turn.

use std::cmp::Ordering;

use super::piece::Piece;
use super::row_set::{RowSet, key, mirror_weight};
use crate::board::Size;
use crate::methods::bulk::gpu::{Stretch, Tallied};
use crate::methods::bulk::{Parity, Pins, pack, unpack};

impl Piece {
    fn row_set_of(&self, stretch: &Stretch) -> RowSet {
        RowSet::new(self.size, stretch.rows).expect("a stretch is made of a row set")
    }
}

impl Tallied for Piece {
    fn size(&self) -> Size {
        self.size
    }

    fn pins(&self) -> Pins {
        self.restriction.pins
    }

    fn class(&self) -> u32 {
        self.odd_count
    }

    fn stretches(&self) -> Vec<Stretch> {
        let even = self.axis(Parity::Even);
        let is_feasible = |row_set: &RowSet| {
            row_set.may_have_solutions()
                && self.restriction.pins.can_stand(self.size, row_set.rows())
                && even.reach(*row_set).len > 0
        };
        let stretch =
            |row_set: RowSet| Stretch { rows: row_set.rows(), turns: 0..1, live_turns: 1, images: row_set.orbit_len() };
        self.row_sets().filter(is_feasible).map(stretch).collect()
    }

    fn strands(&self, parity: Parity) -> Vec<u16> {
        let axis = self.axis(parity);
        let widest = self.row_sets().min_by_key(|row_set| row_set.threshold());
        axis.sets()[..widest.map_or(0, |row_set| axis.reach(row_set).len)]
            .iter()
            .map(|&set| pack(set, parity))
            .collect()
    }

    fn weights(&self, stretch: &Stretch, odd: u16, even: &[u16]) -> Vec<u32> {
        let (row_set, odd) = (self.row_set_of(stretch), unpack(odd, Parity::Odd));
        even.iter().map(|&even| row_set.weight(odd | unpack(even, Parity::Even))).collect()
    }

    fn weighting(&self, stretch: &Stretch, odd: u16) -> Option<u64> {
        let (row_set, columns) = (self.row_set_of(stretch), unpack(odd, Parity::Odd));
        let odd_key = key(self.size, columns, Parity::Odd);
        let factor = u64::from(stretch.images * mirror_weight(self.size, columns));
        // Bits 0 to 3 tell the kinds of name apart, and hold the factor that all cells have.
        match odd_key.cmp(&row_set.threshold()) {
            Ordering::Less => None,
            // On the rectangle's edge, the whole rank matters.
            Ordering::Equal => Some(u64::from(stretch.rows) << 32 | u64::from(odd) << 4),
            Ordering::Greater if self.size.get() % 2 == 1 => Some(factor),
            // The even strands are cut off at the threshold, and for those right on it the odd key breaks the tie.
            Ordering::Greater => {
                let tie = odd_key.cmp(&row_set.tie_breaker()) as i8 + 1;
                Some(u64::from(row_set.threshold()) << 32 | (tie as u64) << 4 | factor)
            }
        }
    }
}
