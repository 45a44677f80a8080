//! The benchmark's workloads. Each method says which pieces of the board they are made of.

use std::str::FromStr;

use super::MethodKind;
use crate::board::{Size, published};
use crate::error::{Error, Result, by_name};

/// A fixed pool of real work that is the same on every device. A pass over it takes a second or two on lavapipe.
#[derive(Clone, Copy, Debug, PartialEq, derive_more::Display)]
#[display("{name}")]
#[non_exhaustive]
pub struct Workload {
    /// It changes whenever the pieces do, since scores then no longer compare.
    pub name: &'static str,
    /// The method that it runs.
    pub method: MethodKind,
    /// The side of the board that it is a part of.
    pub n: u32,
    /// The checksum of a pass's subtotals, as the reference solver finds them.
    pub signature: u32,
    /// The score that counts as 100 in the overall score.
    pub base: f64,
}

impl Workload {
    /// Those of the overall score. Changing this list or a base would change what every overall score means.
    pub const ALL: &[Self] = &[
        Self { name: "carry-chain-21-v1", method: MethodKind::CarryChain, n: 21, signature: 0xa84e_9729, base: 75.0 },
        Self { name: "color-split-22-v1", method: MethodKind::ColorSplit, n: 22, signature: 0x9080_b1f2, base: 25e3 },
        Self { name: "necklace-22-v1", method: MethodKind::Necklace, n: 22, signature: 0xdad0_d887, base: 35e3 },
        Self { name: "necklace-28-v1", method: MethodKind::Necklace, n: 28, signature: 0x7ddc_ea43, base: 270e3 },
    ];

    pub(crate) fn size(self) -> Size {
        Size::new(self.n).expect("a valid size")
    }

    /// As reports spell it.
    pub(crate) fn signature_text(self) -> String {
        format!("{:08x}", self.signature)
    }

    /// The time that its whole board would take at this many million solutions a second.
    pub(crate) fn board_seconds(self, score: f64) -> f64 {
        published::counts(self.size()).total.expect("a workload's board is published") as f64 / (1e6 * score)
    }
}

/// The first workload of a method.
impl From<MethodKind> for Workload {
    fn from(method: MethodKind) -> Self {
        *Self::ALL.iter().find(|workload| workload.method == method).expect("every method has a workload")
    }
}

impl FromStr for Workload {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        by_name(name, "a workload", Self::ALL, |workload| workload.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::methods::reference::ReferenceEngine;
    use crate::seam::list_feed::solve_all;
    use crate::seam::signature;

    fn assert_signed_by_the_reference(workload: Workload) {
        let method = &workload.method.on(workload.size(), None);
        let subtotals = solve_all(&mut ReferenceEngine { method, threads: 4 }, &method.workload(), &|| false);
        assert_eq!(signature(&subtotals.unwrap()), workload.signature, "{workload}");
    }

    #[test]
    fn each_methods_first_workload_has_the_signature_of_the_reference() {
        MethodKind::ALL.iter().for_each(|&method| assert_signed_by_the_reference(method.into()));
    }

    #[test]
    #[ignore = "scripts/long-checks runs it"]
    fn every_workload_has_the_signature_of_the_reference() {
        Workload::ALL.iter().copied().for_each(assert_signed_by_the_reference);
    }
}
