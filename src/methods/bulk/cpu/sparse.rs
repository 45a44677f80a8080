//! Counts a panel's hits where they are rare: every bit is a lane, and hits are added one by one.
//!
//! Whether a survivor has a hit, and where, is as good as random, so a branch on it would often be mispredicted.
//! Three passes do without one, and each hands a list to the next:
//!
//! 1. Screen: the survivors that have any hit. This is skipped while most do.
//! 2. Test: for each of those, the sliced placements that fit it, and which of these words are not zero.
//! 3. Add: a hit from each listed word, again and again until none is left.

use std::array;

use bytemuck::Zeroable;

use super::key::list_of;
use super::panel::{PANEL_BYTES, PairTable, fitting};
use super::table::Table;
use crate::simd::{Lanes, Simd, Vectors};

/// The most survivors that are tested before their hits are added. More would crowd the first-level cache.
const RUN: usize = 64;
/// The 64-bit words of a panel.
const WORDS: usize = PANEL_BYTES / 8;

/// What a run of survivors has found.
pub struct Hits {
    /// For each survivor, [`WORDS`] words of the sliced placements that fit it.
    bits: Vectors,
    /// The indices of the words that are not zero, and room for a whole vector after them.
    places: Box<[u32; (RUN + 1) * WORDS]>,
}

impl Hits {
    pub fn new() -> Self {
        Self { bits: Vectors::zeroed(RUN * PANEL_BYTES), places: Box::new([0; _]) }
    }
}

pub struct Scatter<'a, S: Simd, const WIDTH: usize, const TABLES: usize> {
    pub simd: S,
    pub pairs: &'a [PairTable<S, WIDTH>; TABLES],
    pub survivors: &'a [u64],
    /// The list of each bit that counts.
    pub lists: &'a [u16],
    pub hits: &'a mut Hits,
    pub table: &'a mut Table,
}

impl<S: Simd, const WIDTH: usize, const TABLES: usize> Scatter<'_, S, WIDTH, TABLES> {
    #[inline(always)]
    pub fn run(mut self) {
        let (mut screened, mut hits_are_rare) = ([0; RUN], true);
        while !self.survivors.is_empty() {
            let before = self.survivors.len();
            let run = if hits_are_rare { self.screen(&mut screened) } else { take(&mut self.survivors, RUN) };
            let words = self.test(run);
            self.add(run, words);
            hits_are_rare = 2 * words < before - self.survivors.len();
        }
    }

    /// Takes survivors until half a run of them have hits, and returns those.
    #[inline(always)]
    fn screen<'s>(&mut self, screened: &'s mut [u64; RUN]) -> &'s [u64] {
        let (simd, mut len) = (self.simd, 0);
        while len < RUN / 2 && !self.survivors.is_empty() {
            let (codes, mut with_hits) = (take(&mut self.survivors, RUN / 2), 0u32);
            for &code in codes.iter().rev() {
                let mut any = S::Vector::zeroed();
                for bits in fitting(simd, self.pairs, code) {
                    any = simd.or(any, bits);
                }
                with_hits = with_hits << 1 | u32::from(!simd.is_zero(any));
            }
            let groups = codes.chunks_exact(S::WORDS);
            let rest = groups.remainder();
            for group in groups {
                let chosen = with_hits & ((1 << S::WORDS) - 1);
                simd.compress(group, chosen as u8, &mut screened[len..][..S::WORDS]);
                (len, with_hits) = (len + chosen.count_ones() as usize, with_hits >> S::WORDS);
            }
            for &code in rest {
                screened[len] = code;
                (len, with_hits) = (len + (with_hits & 1) as usize, with_hits >> 1);
            }
        }
        &screened[..len]
    }

    /// Returns how many words are not zero.
    #[inline(always)]
    fn test(&mut self, run: &[u64]) -> usize {
        let (simd, lanes, Hits { bits, places }) = (self.simd, S::Lanes::<u32>::COUNT, &mut *self.hits);
        let (mut indices, mut len) = (simd.load(&array::from_fn::<_, WORDS, _>(|index| index as u32)), 0);
        for (&code, bits) in run.iter().zip(bits.get_mut().chunks_exact_mut(PANEL_BYTES / S::BYTES)) {
            let mut nonzero = 0;
            for (vector, fitting) in fitting(simd, self.pairs, code).into_iter().enumerate() {
                bits[vector] = fitting;
                nonzero |= simd.nonzero_words(fitting) << (vector * S::BYTES / 8);
            }
            for first in (0..WIDTH * S::BYTES / 8).step_by(lanes) {
                let keep = nonzero >> first & ((1 << lanes) - 1);
                (indices | simd.splat(first as u32)).store_kept(keep, &mut places[len..]);
                len += keep.count_ones() as usize;
            }
            indices = indices - simd.splat((WORDS as u32).wrapping_neg());
        }
        len
    }

    /// Each round takes the lowest hit out of each listed word, and lists again those that have more.
    #[inline(always)]
    fn add(&mut self, run: &[u64], mut listed: usize) {
        let Hits { bits, places } = &mut *self.hits;
        let words: &mut [u64; RUN * WORDS] = bits.get_mut().first_chunk_mut().expect("room for a run");
        let mut increment = self.table.incrementer();
        while listed > 0 {
            for index in 0..std::mem::take(&mut listed) {
                let place = places[index] as usize % (RUN * WORDS);
                let word = u64::from_le(words[place]);
                let rest = word & word.wrapping_sub(1);
                (words[place], places[listed]) = (rest.to_le(), place as u32);
                listed += usize::from(rest != 0);
                // The last vector may have lanes beyond the table.
                if let Some(&c) = self.lists.get(place % WORDS * 64 + word.trailing_zeros() as usize) {
                    increment(c.into(), list_of(run[place / WORDS]));
                }
            }
        }
    }
}

/// Splits up to `most` codes off the front.
#[inline(always)]
fn take<'c>(codes: &mut &'c [u64], most: usize) -> &'c [u64] {
    let front;
    (front, *codes) = codes.split_at(codes.len().min(most));
    front
}
