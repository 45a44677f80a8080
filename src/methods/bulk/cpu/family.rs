//! A family that has been built, in one of its two forms.

use super::Stopped;
use super::key::{FamilyKey, Form};
use super::sliced::Sliced;
use super::streamed::Streamed;
use super::tree::Packing;
use crate::simd::InstructionSet;

pub enum Family {
    Sliced(Sliced),
    Streamed(Streamed),
}

impl Family {
    pub fn build(
        instruction_set: InstructionSet,
        key: &FamilyKey,
        stopped: &dyn Fn() -> bool,
    ) -> Result<Self, Stopped> {
        Ok(match key.form {
            Form::Sliced { partner_rows, partner_lists } => {
                let packing = Packing::for_queens(key.size, key.rows.count_ones() + partner_rows);
                Self::Sliced(Sliced::build(instruction_set, key, packing, partner_lists, stopped)?)
            }
            Form::Streamed => Self::Streamed(Streamed::build(key, stopped)?),
        })
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Sliced(family) => family.bytes(),
            Self::Streamed(family) => family.bytes(),
        }
    }
}
