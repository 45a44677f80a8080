//! The symmetry weights of table rows, a byte for each cell. Most rows of a row set share theirs.

use super::slice::{Class, Member};
use crate::methods::bulk::gpu::walk::cells_per_row;
use crate::methods::bulk::lines::{Parity, pack};
use crate::methods::color_split::axis::Reach;

/// For a table row whose odd key exceeds the threshold: the weight of its inner cells, and then of the one or
/// two on the edge. Rows that agree in these share their weights.
type RowWeights = [u32; 3];

/// Writes the weights of one row set's table rows.
pub struct Weigher {
    even_reach: Reach,
    written: Vec<(RowWeights, u32)>,
}

impl Weigher {
    pub fn new(class: &Class, member: &Member) -> Self {
        Self { even_reach: class.even.reach(member.row_set), written: Vec::new() }
    }

    /// Where the weights of the row for this place on the odd axis start in `out`.
    pub fn weights(&mut self, class: &Class, member: &Member, odd_set: usize, out: &mut Vec<u8>) -> u32 {
        let (row_set, odd) = (member.row_set, class.odd.sets()[odd_set]);
        let sets = &class.even.sets()[..self.even_reach.len];
        let is_inner = odd_set < member.reach.inner;
        let mut row_weights = [row_set.inner_weight(odd), 0, 0];
        if is_inner {
            for (place, &even) in (1..).zip(&sets[self.even_reach.inner..]) {
                row_weights[place] = row_set.weight(odd | even);
            }
            if let Some(&(_, start)) = self.written.iter().find(|(known, _)| *known == row_weights) {
                return start;
            }
        }

        let start = out.len();
        out.resize(start + cells_per_row(class.size), 0);
        let inner = if is_inner { self.even_reach.inner } else { 0 };
        for (index, &even) in sets.iter().enumerate() {
            let cell = pack(class.colors[0].lines(class.size, even), Parity::Even) >> 1;
            let weight = if index < inner { row_weights[0] } else { row_set.weight(odd | even) };
            out[start + usize::from(cell)] = weight as u8;
        }
        if is_inner {
            self.written.push((row_weights, start as u32));
        }
        start as u32
    }
}
