//! The `nqueens` command, run as users run it.

mod bench;
mod boards;
mod checkpoints;
mod count;
#[cfg(feature = "faults")]
mod faults;
#[cfg(unix)]
mod interruptions;
mod support;
mod verify;
