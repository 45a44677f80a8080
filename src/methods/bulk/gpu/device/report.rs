//! The words of a submission's report. Twins of the constants in `shaders/bulk.wgsl`.

pub type Report = crate::gpu::Report<Sent>;

/// What the feeder remembers of a submission.
pub struct Sent {
    pub workspace: usize,
    /// Whether it is the first to use a kernel. Some drivers compile only then, so its time says nothing.
    pub may_have_compiled: bool,
}

/// Not 0 if a cell of workgroup memory wrapped.
pub const WRAPPED_TASKS: usize = 0;
/// Not 0 if a cell of the table grew too large.
pub const OVERFLOWS: usize = 1;
const FIRST_JOB: usize = 2;

pub fn words_for(jobs: usize) -> usize {
    FIRST_JOB + 4 * jobs
}

/// What a submission added to the job in this place: two 64-bit numbers, of which the second counts 2^32 times.
pub fn subtotal(report: &Report, place: usize) -> u128 {
    let word = words_for(place);
    u128::from(report.wide(word)) + (u128::from(report.wide(word + 2)) << 32)
}
