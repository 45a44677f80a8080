//! Letters in a circle, as bits: the rows of a necklace, or the lines of a strand.

/// The words of `len` letters, 1 to 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ring {
    pub len: u32,
}

impl Ring {
    pub fn full(self) -> u32 {
        u32::MAX >> (32 - self.len)
    }

    /// The word as it reads from letter `start` on.
    pub fn rotate(self, word: u32, start: u32) -> u32 {
        let twice = u64::from(word) << self.len | u64::from(word);
        (twice >> (start % self.len)) as u32 & self.full()
    }

    pub fn reverse(self, word: u32) -> u32 {
        word.reverse_bits() >> (32 - self.len)
    }

    /// How many distinct rotations a word has.
    pub fn period(self, word: u32) -> u32 {
        (1..self.len).find(|&start| self.rotate(word, start) == word).unwrap_or(self.len)
    }

    /// All that rotation, reversal and complement make of a word. Each comes equally often.
    pub fn images(self, word: u32) -> impl Iterator<Item = u32> {
        let mirrored = [word, self.reverse(word)].into_iter().flat_map(move |word| [word, word ^ self.full()]);
        mirrored.flat_map(move |word| (0..self.len).map(move |start| self.rotate(word, start)))
    }

    /// The distinct images, least first.
    pub fn orbit(self, word: u32) -> Vec<u32> {
        let mut images: Vec<u32> = self.images(word).collect();
        images.sort_unstable();
        images.dedup();
        images
    }
}
