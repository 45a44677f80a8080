//! Breaks dispatches on purpose, as drivers do by accident. Built only with the `faults` feature.

use std::ops::Range;
use std::str::FromStr;
use std::sync::Mutex;
use std::sync::atomic::Ordering;

use super::Gpu;
use super::prelude::ShaderFaults;
use crate::error::Error;
use crate::seam::GpuSettings;

#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::FromStr)]
#[from_str(rename_all = "kebab-case")]
pub enum FaultKind {
    /// No workgroup runs.
    Nothing,
    /// One workgroup does not run.
    Short,
    /// The host reads an earlier dispatch's report.
    Stale,
    /// The token arrives, and the rest of the report does not.
    Partial,
    Lost,
    /// These four are the [`ShaderFaults`]. The number of the last is its queens.
    Miscount,
    Forgetful,
    Overflow,
    Deep,
    /// An allocation that may fail does. Its number counts those, and not dispatches.
    NoMemory,
    /// The kernels are sound, and [`Fault::spoiler`] changes what comes of some units. Its number is the seed.
    Rare,
}

/// Written as `stale`, which strikes every dispatch, or `stale@3`, which strikes the fourth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub only_at: Option<u32>,
}

impl Fault {
    pub(super) fn asked_for(settings: &GpuSettings) -> Result<Option<Self>, Error> {
        settings.fault.clone().or_else(|| std::env::var("NQUEENS_FAULT").ok()).map(|text| text.parse()).transpose()
    }

    /// `NQUEENS_FAULTY_ADAPTER` spares all adapters but the one with that index.
    pub(super) fn strikes_adapter(index: usize) -> bool {
        std::env::var("NQUEENS_FAULTY_ADAPTER").ok().is_none_or(|faulty| faulty == index.to_string())
    }

    /// Changes how many workgroups submission `number` drops and how many report bytes it copies.
    pub(super) fn strike(gpu: &Gpu, number: u32, dropped: u32, copied: u64) -> (u32, u64) {
        let due = gpu.fault.filter(|fault| fault.turns().contains(&number));
        match due.map(|fault| fault.kind) {
            Some(FaultKind::Nothing) => (u32::MAX, copied),
            Some(FaultKind::Short) => (1, copied),
            Some(FaultKind::Stale) => (dropped, 0),
            Some(FaultKind::Partial) => (dropped, 4),
            Some(FaultKind::Lost) => {
                gpu.device.destroy();
                (dropped, copied)
            }
            _ => (dropped, copied),
        }
    }

    /// Spoils 3% of the subtotals of a GPU's units at random. No probe meets it, and a total stays a multiple of 8.
    pub fn spoiler(settings: &GpuSettings) -> Option<Box<dyn Fn(u128) -> u128 + Send + Sync>> {
        let fault = Self::asked_for(settings).ok()?.filter(|fault| fault.kind == FaultKind::Rare)?;
        let rng = Mutex::new(fastrand::Rng::with_seed(fault.only_at.unwrap_or(0).into()));
        Some(Box::new(move |subtotal| if rng.lock().unwrap().u32(..100) < 3 { subtotal + 8 } else { subtotal }))
    }

    pub(super) fn refuses_allocation(gpu: &Gpu) -> bool {
        let number = gpu.allocations.fetch_add(1, Ordering::Relaxed);
        gpu.fault.is_some_and(|fault| fault.kind == FaultKind::NoMemory && fault.turns().contains(&number))
    }

    pub(super) fn in_shaders(self) -> ShaderFaults {
        ShaderFaults {
            miscounts: self.kind == FaultKind::Miscount,
            forgets: self.kind == FaultKind::Forgetful,
            counts_overflows: self.kind == FaultKind::Overflow,
            doubled_queens: self.only_at.filter(|_| self.kind == FaultKind::Deep),
        }
    }

    fn turns(self) -> Range<u32> {
        self.only_at.map_or(0..u32::MAX, |number| number..number + 1)
    }
}

impl FromStr for Fault {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let unknown = || Error::input(format!("'{text}' is not a fault"));
        let (name, number) = text.split_once('@').map_or((text, None), |(name, number)| (name, Some(number)));
        let kind = name.parse().map_err(|_| unknown())?;
        Ok(Self { kind, only_at: number.map(str::parse).transpose().map_err(|_| unknown())? })
    }
}
