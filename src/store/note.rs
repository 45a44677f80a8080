//! Things that a user should know, and that do not stop the work.

use std::path::PathBuf;

use super::standing::Finding;
use crate::error::{Error, first_few};
use crate::plan::Worker;

/// Something that a user should know, and that does not stop the work. Its text is a sentence for them.
#[derive(Debug, derive_more::Display)]
#[non_exhaustive]
pub enum Note {
    /// This many records of a checkpoint are damaged, and are ignored.
    #[display("{}: damaged records, which are ignored: {_1}", _0.display())]
    Damaged(PathBuf, usize),
    /// This many units of a checkpoint are suspect, and count as missing.
    #[display("{}: suspect units, which count as missing: {_1}", _0.display())]
    Suspect(PathBuf, usize),
    /// The checkpoint's file system has no locks, so nothing keeps a second writer out.
    #[display("{}: cannot lock it ({_1}); make sure that no other run writes to it", _0.display())]
    Unlocked(PathBuf, std::io::Error),
    /// This many results of a checkpoint were marked as suspect.
    #[display("{}: results marked as suspect, to be computed again: {_1}", _0.display())]
    Withdrawn(PathBuf, usize),
    /// Results that are known to be bad could not be marked, so the checkpoint must not be used.
    #[display("the bad results could not be marked, so do not use this file: {_0}")]
    NotWithdrawn(Error),
    /// An audit passed, but could not be recorded in its checkpoint.
    #[display("the audit could not be recorded: {_0}")]
    NotRecorded(Error),
    /// The checkpoint was deleted or replaced during the run, and all that is known was written to it again.
    #[display("{} was deleted or replaced, so all results were written to it again", _0.display())]
    Rewritten(PathBuf),
    /// Something else has taken the checkpoint's place and is left alone. The run now saves to the second path.
    #[display("{} is no longer this run's file, so all results now go to {}", _0.display(), _1.display())]
    Moved(PathBuf, PathBuf),
    /// A device failed, and the others take over its units.
    #[display("{_0}; the other devices take over its units")]
    DeviceLeft(Error),
    /// The node of this name has begun to work, on the devices that the text describes.
    #[display("node {_0} works on {_1}")]
    NodeJoined(String, String),
    /// The node of this name gets no more work, for this cause.
    #[display("node {_0} is left out: {_1}")]
    NodeLeft(String, String),
    /// A cluster's count has no node, and waits for one.
    #[display("no node is at work, so the count waits for one to join")]
    NoNode,
    /// An auditor computed this many of the sampled units itself, which proves less.
    #[display("{_0} computed {_1} of these units itself")]
    SelfAudit(Box<Worker>, usize),
    /// Results for these units differ. That is saved, and a third computation of them begins.
    #[display("one result disagrees with another on unit {}; a third computation settles who is wrong", first_few(_0))]
    Disputed(Vec<u32>),
    /// A worker has just been found wrong.
    #[display("{} {}, so no result of its runs until now counts", Worker::name_of(_0.worker.as_ref()), _0.cause)]
    FoundWrong(Box<Finding>),
    /// A device of this count was found wrong earlier. What it computes from now on counts.
    #[display("{_0} was found wrong earlier; what it computes from now on counts")]
    WasWrong(Box<Worker>),
    /// An audit begins, or goes on.
    #[non_exhaustive]
    #[display("{}", audit_begins(seed, *units, *done))]
    Drawn {
        /// What picked its units.
        seed: String,
        /// How many they are.
        units: usize,
        /// How many of them it had computed when it was stopped.
        done: usize,
    },
}

fn audit_begins(seed: &str, units: usize, done: usize) -> String {
    match done {
        0 => format!("auditing {units} units, drawn with the seed {seed}"),
        _ => format!("resuming the audit with the seed {seed}: {done} of its {units} units are done"),
    }
}
