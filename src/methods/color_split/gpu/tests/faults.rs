//! Dispatches that are broken on purpose.

use super::*;

/// An engine that takes several batches for [`job`]. A batch is two submissions: tally, then weigh and look up.
fn faulty(fault: &str) -> Option<GpuEngine> {
    let gpu = GpuSettings { fault: Some(fault.into()), ..Default::default() };
    adjusted_engine(5, gpu, |capacity| capacity.rows = 1)
}

fn job() -> [Piece; 1] {
    [Piece::parse(size(5), "xxxxx/1").unwrap()]
}

#[test]
fn one_bad_dispatch_is_made_good_and_nothing_counts_twice() {
    for fault in ["nothing@0", "partial@1", "short@2", "stale@3", "short@5"] {
        let Some(mut engine) = faulty(fault) else { return };
        assert_matches_reference(&mut engine, &job());
    }
}

#[test]
fn lasting_faults_end_in_an_error() {
    for fault in ["nothing", "short", "stale", "partial", "lost@5"] {
        let Some(mut engine) = faulty(fault) else { return };
        assert!(solve(&mut engine, &job()).unwrap_err().is_of_a_device(), "{fault}");
    }
}
