//! The ways of counting.

pub mod carry_chain;
pub mod color_split;
pub mod reference;
pub mod symmetric;
