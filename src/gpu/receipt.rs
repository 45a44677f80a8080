//! The host's half of the completion token in `shaders/report.wgsl`.

/// Different for every dispatch, and odd, so that no number of missing invocations cancels out.
pub fn nonce(dispatch: u32) -> u32 {
    dispatch.wrapping_mul(2).wrapping_add(1).wrapping_mul(0x9E37_79B9)
}

/// What word 0 of a report holds if all invocations ran to their end and all words arrived.
pub fn token(nonce: u32, invocations: u32, words: &[u32]) -> u32 {
    let signatures = nonce.wrapping_mul(3).wrapping_mul(invocations);
    let weights = (1u32..).step_by(2);
    words.iter().zip(weights).fold(signatures, |sum, (word, weight)| sum.wrapping_add(word.wrapping_mul(weight)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_one_change_changes_the_token() {
        let words = [5, 0, 1 << 31, 77];
        let honest = token(nonce(7), 64, &words);
        assert_ne!(token(nonce(5), 64, &words), honest, "a stale report");
        assert_ne!(token(nonce(7), 32, &words), honest, "a missing wave");
        for (index, bit) in (0..words.len()).flat_map(|index| (0..32).map(move |bit| (index, bit))) {
            let mut damaged = words;
            damaged[index] ^= 1 << bit;
            assert_ne!(token(nonce(7), 64, &damaged), honest);
        }
    }
}
