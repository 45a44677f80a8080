//! Dispatches and allocations that are broken on purpose.

use super::super::packer::SlicePacker;
use super::*;
use crate::methods::bulk::gpu::testing::assert_faults_end_right_or_in_an_error;

#[test]
fn a_passing_fault_is_made_good_and_a_lasting_one_is_an_error() {
    // A batch is two submissions: tally, then weigh and look up.
    assert_faults_end_right_or_in_an_error::<SlicePacker>(5, &[piece("xxxxx/1")], 1, Piece::reference);
}
