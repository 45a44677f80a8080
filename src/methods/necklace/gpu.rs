//! A necklace piece as the GPU engine sees it.

use super::piece::Piece;
use super::turns::Necklace;
use crate::board::Size;
use crate::methods::bulk::gpu::{Stretch, Tallied};
use crate::methods::bulk::{Parity, Pins};

impl Tallied for Piece {
    fn size(&self) -> Size {
        self.size
    }

    fn pins(&self) -> Pins {
        self.restriction.pins
    }

    fn class(&self) -> u32 {
        Piece::class(self)
    }

    fn stretches(&self) -> Vec<Stretch> {
        let stretch = |necklace: Necklace| {
            let live = (0..necklace.turns).filter(|&turn| necklace.may_have_solutions(turn));
            let live_turns = live.fold(0, |all, turn| all | 1 << turn);
            (live_turns != 0 && self.restriction.pins.can_stand(self.size, necklace.rows)).then(|| Stretch {
                rows: necklace.rows,
                turns: 0..necklace.turns,
                live_turns,
                images: necklace.weight(),
            })
        };
        self.necklaces().into_iter().filter_map(stretch).collect()
    }

    fn strands(&self, parity: Parity) -> Vec<u16> {
        Piece::strands(self, parity)
    }

    fn weights(&self, stretch: &Stretch, odd: u16, even: &[u16]) -> Vec<u32> {
        let odd_weight = self.strand_weight(odd);
        even.iter().map(|&even| stretch.images * self.strand_weight(even).min(odd_weight)).collect()
    }

    fn weighting(&self, stretch: &Stretch, odd: u16) -> Option<u64> {
        Some(u64::from(stretch.images) << 32 | u64::from(self.strand_weight(odd)))
    }
}
