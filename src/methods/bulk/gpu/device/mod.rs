//! From a batch to its subtotals. Each file imports only those before it.

pub mod round;

pub mod shader;

pub mod report;

pub mod capacity;

pub mod card;

pub mod workspace;

mod passes;

mod open_jobs;

pub mod feeder;

pub mod engine;
