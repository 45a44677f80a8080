//! Drops the streamed placements that use one of some diagonals.

use super::streamed::{Buffer, Stream};
use crate::simd::{Simd, vectorized};

/// Room for what is left of a stream.
#[derive(Default)]
pub struct Survivors(Buffer);

impl Survivors {
    pub fn sift<S: Simd>(&mut self, simd: S, stream: Stream, taken: u64) -> Stream<'_> {
        let len = self.sift_with::<S, true>(simd, stream, taken);
        self.0.stream(len)
    }

    /// Quicker, for the last sieve on a path.
    pub fn sift_codes<S: Simd>(&mut self, simd: S, stream: Stream, taken: u64) -> &[u64] {
        let len = self.sift_with::<S, false>(simd, stream, taken);
        self.0.stream(len).codes
    }

    fn sift_with<S: Simd, const DIAGONALS: bool>(&mut self, simd: S, stream: Stream, taken: u64) -> usize {
        if self.0.capacity() < stream.codes.len() {
            // Most of it is never written.
            self.0 = Buffer::new(stream.codes.len().next_power_of_two());
        }
        vectorized!(simd, sieve::<S, DIAGONALS>(simd, stream, taken, &mut self.0))
    }
}

/// Returns how many survive.
#[inline(always)]
fn sieve<S: Simd, const DIAGONALS: bool>(simd: S, stream: Stream, taken: u64, out: &mut Buffer) -> usize {
    let room = stream.codes.len();
    let [out_diagonals, out_codes] = out.fields_mut(room);
    let mut len = 0;
    let stride = 8 * S::WORDS;
    for (diagonals, codes) in stream.diagonals.chunks_exact(stride).zip(stream.codes.chunks_exact(stride)) {
        let (out_diagonals, out_codes) = (&mut out_diagonals[len..][..stride], &mut out_codes[len..][..stride]);
        // All tests come first, so that no load waits to learn where an earlier store goes.
        let mut choices = [0; 8];
        for (chosen, diagonals) in choices.iter_mut().zip(diagonals.chunks_exact(S::WORDS)) {
            *chosen = simd.disjoint(diagonals, taken);
        }
        let mut kept = 0;
        for (index, chosen) in choices.into_iter().enumerate() {
            let (from, to) = (index * S::WORDS..(index + 1) * S::WORDS, kept..kept + S::WORDS);
            if DIAGONALS {
                simd.compress(&diagonals[from.clone()], chosen, &mut out_diagonals[to.clone()]);
            }
            simd.compress(&codes[from], chosen, &mut out_codes[to]);
            kept += chosen.count_ones() as usize;
        }
        len += kept;
    }
    for index in room - room % stride..room {
        (out_diagonals[len], out_codes[len]) = (stream.diagonals[index], stream.codes[index]);
        len += usize::from(stream.diagonals[index] & taken == 0);
    }
    len
}
