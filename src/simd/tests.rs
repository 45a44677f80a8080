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
    lanes.iter().enumerate().filter(|&(lane, _)| chosen >> lane & 1 == 1).map(|(_, &value)| value).collect()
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

fn kept<L: Lane, V: Lanes<L>>(vector: V, keep: u32) -> Vec<u32> {
    let mut lanes = vec![L::zeroed(); V::COUNT];
    vector.store_kept(keep, &mut lanes);
    lanes.into_iter().take(keep.count_ones() as usize).map(L::into).collect()
}

fn check_lanes<S: Simd, L: Lane>(simd: S) {
    let (count, full) = (S::Lanes::<L>::COUNT, u32::MAX >> (32 - L::BITS));
    let all = u32::MAX >> (32 - count);
    let load = |lanes: &[u32]| simd.load(&Vec::from_iter(lanes.iter().map(|&lane| L::truncate(lane))));

    // Every choice within each 8 lanes, which is as far as any table goes, beside random choices of the rest.
    let distinct = Vec::from_iter((1..=count as u32).map(|lane| lane.wrapping_mul(0x9e37_79b9) & full));
    let mut rng = Rng::with_seed(1);
    for (choice, first) in (0..256).flat_map(|choice| [0, 8, 16, 24].map(|first| (choice, first))) {
        let keep = (rng.u32(..) & !(255 << first) | choice << first) & all;
        assert_eq!(kept(load(&distinct), keep), chosen_lanes(&distinct, keep));
    }

    with_random_bytes(|byte| {
        let inputs: [Vec<u32>; 3] =
            array::from_fn(|_| (0..count).map(|_| u32::from_le_bytes(array::from_fn(|_| byte())) & full).collect());
        let [a, b, c] = inputs.each_ref().map(|lanes| load(lanes));
        let check = |name: &str, result: S::Lanes<L>, definition: &dyn Fn([u32; 3]) -> u32| {
            let expected = (0..count).map(|lane| definition(inputs.each_ref().map(|lanes| lanes[lane])) & full);
            assert_eq!(kept(result, all), Vec::from_iter(expected), "{name} on {} bits", L::BITS);
        };
        let bits = rng.u32(..L::BITS);
        let both = |low, high| u64::from(high) << L::BITS | u64::from(low);
        check("splat", simd.splat(inputs[0][0]), &|_| inputs[0][0]);
        check("and", a & b, &|[a, b, _]| a & b);
        check("or", a | b, &|[a, b, _]| a | b);
        check("xor", a ^ b, &|[a, b, _]| a ^ b);
        check("sub", a - b, &|[a, b, _]| a.wrapping_sub(b));
        check("min", a.min(b), &|[a, b, _]| a.min(b));
        check("equals", a.equals(b), &|[a, b, _]| if a == b { full } else { 0 });
        check("shift_left", a.shift_left(bits), &|[a, ..]| a << bits);
        check("shift_right", a.shift_right(bits), &|[a, ..]| a >> bits);
        check("funnel_left", Lanes::funnel_left([a, b], c), &|[a, b, c]| {
            (both(a, b) << (c % L::BITS) >> L::BITS) as u32
        });
        check("funnel_right", Lanes::funnel_right([a, b], c), &|[a, b, c]| (both(a, b) >> (c % L::BITS)) as u32);
        check("ones_times_128", a.ones_times_128(), &|[a, ..]| 128 * a.count_ones());
        check("ones_times_128", (a ^ simd.splat(full)).ones_times_128(), &|[a, ..]| 128 * (a ^ full).count_ones());
        assert_eq!(a.nonzero(), mask(inputs[0].iter().map(|&lane| lane != 0)));
    });
}

#[test]
fn operations_on_lanes_match_their_definitions() {
    with_each_simd!(check_lanes::<_, u16>);
    with_each_simd!(check_lanes::<_, u32>);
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
        let code = std::panic::catch_unwind(|| {
            with_simd!(set, |simd| std::any::type_name_of_val(&simd).rsplit("::").next().unwrap())
        });
        assert_eq!(code.ok(), set.is_available().then_some(expected));
    }
}

#[test]
fn neon_is_chosen_on_arm_and_only_there() {
    assert_eq!(InstructionSet::best() == InstructionSet::Neon, cfg!(target_arch = "aarch64"));
}

#[test]
fn a_look_up_goes_by_the_low_five_bits() {
    fn check<S: Simd>(simd: S) {
        let mut rng = Rng::with_seed(3);
        for _ in 0..100 {
            let ([table, indices], mut found): ([[u32; 32]; 2], _) =
                (array::from_fn(|_| array::from_fn(|_| rng.u32(..))), [0; 32]);
            let lanes = S::Lanes::<u32>::COUNT;
            simd.look_up(&table, simd.load(&indices)).store_kept((1 << lanes) - 1, &mut found);
            assert_eq!(found[..lanes], indices.map(|index| table[index as usize % 32])[..lanes]);
        }
    }
    with_each_simd!(check);
}
