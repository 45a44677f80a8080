//! The plain solvers that everything else is checked against. They share no search code with it.
//! Color split's is `color_split::tally`, beside the row sets that it is defined on.

mod backtrack;
mod engine;

pub use backtrack::completions;
pub use engine::ReferenceEngine;
