//! Counts a tile's hits where they are rare: every bit is a lane, and hits are added one by one.

use bytemuck::{Zeroable, cast_slice};

use super::table::Table;
use super::tile::{PairTable, fitting, place_in_batch};
use crate::simd::{Kernel, Simd, ones};

/// Hits wait until there are this many, so that their cells are fetched side by side.
const PENDING: usize = 256;

pub struct Scatter<'a, S: Simd, const WIDTH: usize, const TABLES: usize> {
    pub simd: S,
    pub pairs: &'a [PairTable<S, WIDTH>; TABLES],
    pub survivors: &'a [u64],
    /// The list of each bit that counts.
    pub lists: &'a [u16],
    pub table: &'a mut Table,
}

impl<S: Simd, const WIDTH: usize, const TABLES: usize> Kernel for Scatter<'_, S, WIDTH, TABLES> {
    type Output = ();

    #[inline(always)]
    fn run(self) {
        let Self { simd, pairs, survivors, lists, table } = self;
        let (mut pending, mut len) = ([(0, 0); PENDING], 0);
        for run in survivors.chunks(64) {
            // Noting which have hits takes no branch, where a test would often be mispredicted.
            let mut with_hits = 0u64;
            for code in run.iter().rev() {
                let mut any = S::Vector::zeroed();
                for bits in fitting(simd, pairs, code) {
                    any = simd.or(any, bits);
                }
                with_hits = with_hits << 1 | u64::from(!simd.is_zero(any));
            }
            for code in ones(with_hits).map(|index| &run[index]) {
                let fitting = fitting(simd, pairs, code);
                let mut nonzero = 0;
                for (vector, &bits) in fitting.iter().enumerate() {
                    nonzero |= simd.nonzero_words(bits) << (vector * S::BYTES / 8);
                }
                let words: &[u64] = cast_slice(&fitting);
                for word in ones(nonzero.into()) {
                    for bit in ones(u64::from_le(words[word])) {
                        pending[len] = ((64 * word + bit) as u16, place_in_batch(code) as u16);
                        len += 1;
                        if len == PENDING {
                            add(&pending, lists, table);
                            len = 0;
                        }
                    }
                }
            }
        }
        add(&pending[..len], lists, table);
    }
}

/// A hit is a lane and a place in the batch.
fn add(hits: &[(u16, u16)], lists: &[u16], table: &mut Table) {
    for &(lane, d) in hits {
        // The last vector may have lanes beyond the rectangle.
        if let Some(&c) = lists.get(usize::from(lane)) {
            table.increment(c.into(), d.into());
        }
    }
}
