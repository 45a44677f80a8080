//! The words of a submission's report. Twins of the constants in `shaders/bulk.wgsl`.

use super::Report;

/// Not 0 if a cell grew too large.
pub const OVERFLOWS: usize = 0;
// Only color split's lanes use these three.
pub const UNFINISHED_LANES: usize = 1;
pub const TICKETS_DRAWN: usize = 2;
pub const LOAD: usize = 3;
const FIRST_JOB: usize = 4;

/// The report has room for this many subtotals.
pub const MOST_JOBS: usize = 2048;

pub fn words_for(jobs: usize) -> usize {
    FIRST_JOB + 4 * jobs
}

/// What a submission added to the job in this place: two 64-bit numbers, of which the second counts 2^32 times.
pub fn subtotal(report: &Report, place: usize) -> u128 {
    let word = words_for(place);
    u128::from(report.wide(word)) + (u128::from(report.wide(word + 2)) << 32)
}
