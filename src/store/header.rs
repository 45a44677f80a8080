//! The work that a checkpoint is for, as both formats store it.

use serde::{Deserialize, Serialize};

use super::facts::Facts;
use crate::board::{Puzzle, Size};
use crate::methods::MethodKind;
use crate::plan::Plan;

pub const NEWEST_FORMAT: u32 = 2;
/// Above any board's total, and low enough that a million subtotals cannot overflow their sum.
const MAX_SUBTOTAL: u128 = 1 << 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// It never has a list of units.
    pub plan: Plan,
    /// Of the whole board.
    pub unit_count: u32,
}

#[derive(Debug, thiserror::Error)]
pub enum BadHeader {
    #[error("it is not a checkpoint")]
    Foreign,
    #[error("it has format {0}, and this version reads up to format {NEWEST_FORMAT}: use a newer nqueens")]
    Newer(u32),
    #[error("its header is damaged or cut short")]
    Damaged,
}

#[derive(Serialize, Deserialize)]
struct PlanText {
    n: u32,
    method: MethodKind,
    shard: Option<String>,
    chunks: Option<String>,
    units: Option<u32>,
    puzzle: Option<PuzzleText>,
}

#[derive(Serialize, Deserialize)]
struct PuzzleText {
    rows: String,
    /// Where format 1 has a puzzle's count of units.
    #[serde(skip_serializing)]
    units: Option<u32>,
}

impl Header {
    pub fn to_json(&self) -> String {
        let text = PlanText {
            n: self.plan.n(),
            method: self.plan.method,
            shard: self.plan.shard.map(|shard| shard.to_string()),
            chunks: self.plan.chunks.as_ref().map(ToString::to_string),
            units: Some(self.unit_count),
            puzzle: self.plan.puzzle().map(|puzzle| PuzzleText { rows: puzzle.to_string(), units: None }),
        };
        serde_json::to_string(&text).expect("plain data")
    }

    pub fn from_json(json: &[u8]) -> Option<Self> {
        let text: PlanText = serde_json::from_slice(json).ok()?;
        let shard = text.shard.map(|shard| shard.parse()).transpose().ok()?;
        let chunks = text.chunks.map(|chunks| chunks.parse()).transpose().ok()?;
        let unit_count = text.units.or_else(|| text.puzzle.as_ref()?.units)?;
        let puzzle: Option<Puzzle> = text.puzzle.map(|puzzle| puzzle.rows.parse()).transpose().ok()?;
        let plan = Plan { size: Size::new(text.n).ok()?, method: text.method, shard, chunks, units: None, puzzle };
        let is_valid = plan.validate().is_ok() && plan.puzzle().is_none_or(|puzzle| puzzle.n() == text.n);
        is_valid.then_some(Self { plan, unit_count })
    }

    /// A result that is out of range is damage, whatever its checksum says.
    pub fn admits(&self, unit: u32, subtotal: u128) -> bool {
        unit < self.unit_count && subtotal < MAX_SUBTOTAL
    }
}

/// What reading a file yields.
pub struct Content {
    pub header: Header,
    pub facts: Facts,
    /// Lines or records whose checksum is wrong.
    pub damaged: usize,
}
