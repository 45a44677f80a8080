//! The CPU engine, against published counts and the reference.

use super::*;

fn chunk(method: &ColorSplit, chunk: u32) -> Vec<Piece> {
    (0..method.unit_count()).filter(|&unit| method.chunk(unit) == Some(chunk)).map(|unit| method.unit(unit)).collect()
}

#[test]
fn totals_and_chunk_sums_are_the_published_ones() {
    for settings in each_instruction_set() {
        for n in 1..=17 {
            let method = method(n);
            let subtotals = on_cpu(&method, &settings, &units(&method));
            assert_eq!(subtotals.iter().sum::<u128>(), published_total(n), "N = {n}, {}", settings.instruction_set);
            if matches!(n, 14 | 15) {
                assert_eq!(chunk_sums(&method, &subtotals), published_chunks(n));
            }
        }
    }
}

#[test]
fn light_chunks_of_the_record_boards_are_the_published_ones() {
    for (n, number) in [(25, 4079), (26, 2046), (28, 2047)] {
        let method = method(n);
        let sum: u128 = on_cpu(&method, &settings(2), &chunk(&method, number)).iter().sum();
        assert_eq!(sum, published_chunks(n)[&number], "N = {n}");
    }
}

#[test]
fn probes_of_large_boards_match_the_reference() {
    assert_probes_match_on_cpu::<ColorSplit>([19, 22, 25, 28, 31, 32]);
}

/// These have several batches, deep trees and clusters of several tiles, which small boards lack.
/// In the least memory their families are also cut in parts and evicted.
#[test]
fn whole_row_sets_match_the_reference_in_any_memory() {
    for (n, text) in [(21, "wbbwbbwwbwwbwbwwwbbwb/5"), (22, "wwbwbwwbbwwbbwwbwwwbbb/6")] {
        let method = method(n);
        assert_cpu_matches(&method, &[method.parse_piece(text).unwrap()], true);
    }
}

#[test]
fn a_small_budget_is_refused_with_the_amount_needed() {
    assert_names_its_least_memory(&method(28));
}

#[test]
fn an_engine_stopped_at_any_point_still_counts_right_afterwards() {
    let method = method(22);
    assert_counts_right_after_any_stop(&method, &[method.parse_piece("wwbwbwwbbwwbbwwbwwwbbb/6").unwrap()], 2);
}
