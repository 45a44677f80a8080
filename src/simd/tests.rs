//! Every operation of every instruction set that the processor has, against its definition.

use std::array;

use bytemuck::{Zeroable, bytes_of, bytes_of_mut};
use fastrand::Rng;

use super::*;

/// Calls `check` with sources of bytes that run from dense to nearly all zeros, and that favor the extremes.
fn with_random_bytes(mut check: impl FnMut(&mut dyn FnMut() -> u8)) {
    let mut rng = Rng::with_seed(1);
    for rarity in [1, 2, 4, 16, 64, 200].repeat(300) {
        check(&mut || match (rng.u32(..rarity), rng.u32(..16)) {
            (0, 0) => u8::MAX,
            (0, _) => rng.u8(..),
            _ => 0,
        });
    }
}

/// Bit i is the i-th answer.
fn mask(answers: impl Iterator<Item = bool>) -> u32 {
    answers.enumerate().map(|(lane, answer)| u32::from(answer) << lane).sum()
}

fn chosen_lanes<T: Copy>(lanes: &[T], chosen: u32) -> Vec<T> {
    ones(chosen.into()).map(|lane| lanes[lane]).collect()
}

#[test]
fn operations_on_bytes_match_their_definitions() {
    fn check<S: Simd>(simd: S) {
        with_random_bytes(|byte| {
            let [a, b] = array::from_fn(|_| {
                let mut vector = S::Vector::zeroed();
                bytes_of_mut(&mut vector).fill_with(&mut *byte);
                vector
            });
            let (a_bytes, b_bytes) = (bytes_of(&a), bytes_of(&b));
            assert_eq!(a_bytes.len(), S::BYTES);
            let by_lane = |operation: fn(u8, u8) -> u8| -> Vec<u8> {
                a_bytes.iter().zip(b_bytes).map(|(&a, &b)| operation(a, b)).collect()
            };
            assert_eq!(bytes_of(&simd.and(a, b)), by_lane(|a, b| a & b));
            assert_eq!(bytes_of(&simd.or(a, b)), by_lane(|a, b| a | b));
            assert_eq!(bytes_of(&simd.and_not(a, b)), by_lane(|a, b| a & !b));
            assert_eq!(bytes_of(&simd.max(a, b)), by_lane(u8::max));
            assert_eq!(bytes_of(&simd.add_ones(a, b)), by_lane(|a, b| a.saturating_add(b.count_ones() as u8)));
            assert_eq!(simd.is_zero(a), a_bytes.iter().all(|&byte| byte == 0));
            assert_eq!(simd.is_saturated(a), a_bytes.contains(&u8::MAX));
            assert_eq!(simd.nonzero_words(a), mask(a_bytes.chunks(8).map(|word| word != [0; 8])));
            for (half, interleaved) in simd.interleave(a, b).iter().enumerate() {
                let lanes = (0..S::BYTES).filter(|lane| lane / 8 % 2 == half);
                assert_eq!(
                    bytes_of(interleaved),
                    Vec::from_iter(lanes.flat_map(|lane| [a_bytes[lane], b_bytes[lane]]))
                );
            }

            // Mostly near the top, where sums saturate.
            let before = array::from_fn(|_| !u16::from_le_bytes([byte(), byte()]));
            let (mut cells, bytes) = (Cells(before), array::from_fn(|_| byte()));
            simd.add_bytes(&mut cells, &bytes);
            assert_eq!(cells.0, array::from_fn(|cell| before[cell].saturating_add(bytes[cell].into())));
        });
    }
    with_each_simd!(check);
}

#[test]
fn operations_on_64_bit_words_match_their_definitions() {
    fn check<S: Simd>(simd: S) {
        with_random_bytes(|byte| {
            let mut word = || u64::from_le_bytes(array::from_fn(|_| byte()));
            let (taken, words) = (word(), Vec::from_iter((0..S::WORDS).map(|_| word())));
            assert_eq!(u32::from(simd.disjoint(&words, taken)), mask(words.iter().map(|word| word & taken == 0)));
        });
        let words = Vec::from_iter((1..=S::WORDS as u64).map(|index| index.wrapping_mul(0x9e37_79b9_7f4a_7c15)));
        for chosen in 0..1 << S::WORDS {
            let (expected, mut out) = (chosen_lanes(&words, chosen), vec![0; S::WORDS]);
            simd.compress(&words, chosen as u8, &mut out);
            assert_eq!(out[..expected.len()], expected);
        }
    }
    with_each_simd!(check);
}

fn kept<V: U32s>(vector: V, keep: u32) -> Vec<u32> {
    let mut lanes = vec![0; V::LANES];
    vector.store_kept(keep, &mut lanes);
    lanes.truncate(keep.count_ones() as usize);
    lanes
}

fn lanes<V: U32s>(vector: V) -> Vec<u32> {
    kept(vector, (1 << V::LANES) - 1)
}

#[test]
fn operations_on_u32s_match_their_definitions() {
    fn check<S: Simd>(simd: S) {
        let distinct = Vec::from_iter((1..=S::U32s::LANES as u32).map(|lane| lane.wrapping_mul(0x9e37_79b9)));
        for keep in 0..1 << S::U32s::LANES {
            assert_eq!(kept(simd.load(&distinct), keep), chosen_lanes(&distinct, keep));
        }
        with_random_bytes(|byte| {
            let [a_lanes, b_lanes] = array::from_fn(|_| {
                Vec::from_iter((0..S::U32s::LANES).map(|_| u32::from_le_bytes(array::from_fn(|_| byte()))))
            });
            let (a, b) = (simd.load(&a_lanes), simd.load(&b_lanes));
            let by_lane = |operation: fn(u32, u32) -> u32| -> Vec<u32> {
                a_lanes.iter().zip(&b_lanes).map(|(&a, &b)| operation(a, b)).collect()
            };
            assert_eq!(lanes(simd.splat(a_lanes[0])), vec![a_lanes[0]; S::U32s::LANES]);
            assert_eq!(lanes(a & b), by_lane(|a, b| a & b));
            assert_eq!(lanes(a | b), by_lane(|a, b| a | b));
            assert_eq!(lanes(a ^ b), by_lane(|a, b| a ^ b));
            assert_eq!(lanes(a - b), by_lane(u32::wrapping_sub));
            assert_eq!(lanes(a.max(b)), by_lane(u32::max));
            assert_eq!(a.nonzero(), mask(a_lanes.iter().map(|&lane| lane != 0)));
            assert_eq!(lanes(a.shift_left(b)), by_lane(u32::unbounded_shl));
            assert_eq!(lanes(a.shift_right(b)), by_lane(u32::unbounded_shr));
            assert_eq!(lanes(a.shift_left(b & simd.splat(63))), by_lane(|a, b| a.unbounded_shl(b & 63)));
            assert_eq!(lanes(a.shift_right(b & simd.splat(63))), by_lane(|a, b| a.unbounded_shr(b & 63)));
            assert_eq!(lanes(a.ones_times_256()), by_lane(|a, _| 256 * a.count_ones()));
            let [one, other] = (a | simd.splat(0xffff)).half_full_ones(b | simd.splat(0xffff));
            assert_eq!(lanes(one), by_lane(|a, _| 256 * (a | 0xffff).count_ones()));
            assert_eq!(lanes(other), by_lane(|_, b| 256 * (b | 0xffff).count_ones()));
        });
    }
    with_each_simd!(check);
}

#[test]
fn names_stay_as_released_and_parse_back() {
    let names = ["avx512", "avx512bw", "avx2", "neon", "portable"];
    assert_eq!(Vec::from_iter(InstructionSet::ALL.iter().map(ToString::to_string)), names);
    assert_eq!(names.map(|name| name.parse::<InstructionSet>().unwrap()), InstructionSet::ALL);
    assert_eq!(
        "sse".parse::<InstructionSet>().unwrap_err().to_string(),
        "'sse' is not an instruction set: use one of avx512, avx512bw, avx2, neon, portable"
    );
}

#[test]
fn each_name_runs_its_own_code_or_none() {
    let expected = ["Avx512<true>", "Avx512<false>", "Avx2", "Neon", "Portable"];
    for (&set, expected) in InstructionSet::ALL.iter().zip(expected) {
        let code = with_simd!(set, |simd| std::any::type_name_of_val(&simd).rsplit("::").next().unwrap());
        assert_eq!(code.ok(), set.is_available().then_some(expected));
    }
}

#[test]
fn neon_is_chosen_on_arm_and_only_there() {
    assert_eq!(InstructionSet::best() == InstructionSet::Neon, cfg!(target_arch = "aarch64"));
}
