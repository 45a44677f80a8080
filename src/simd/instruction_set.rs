//! The instruction sets by name, and which of them this processor has.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, by_name};

/// The vector instructions that CPU threads count with. The choice changes the speed, never the count.
///
/// ```
/// use nqueens::InstructionSet;
///
/// let portable: InstructionSet = "portable".parse()?;
/// assert!(portable.is_available());
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InstructionSet {
    /// AVX-512 as on Ice Lake, Zen 4 and later, which add BITALG, VBMI2 and VPOPCNTDQ.
    Avx512,
    /// AVX-512 as on Skylake and Cascade Lake: F, BW, DQ and VL.
    Avx512Bw,
    /// AVX2 with BMI1, BMI2, LZCNT and POPCNT.
    Avx2,
    /// The vectors of every 64-bit ARM processor, such as Apple's and Graviton.
    Neon,
    /// Plain Rust, which runs anywhere.
    Portable,
}

impl InstructionSet {
    /// Those of every kind of processor. Of any two that one processor has, the faster comes first.
    pub const ALL: &[Self] = &[Self::Avx512, Self::Avx512Bw, Self::Avx2, Self::Neon, Self::Portable];

    /// The name that [`Display`](fmt::Display) writes and [`FromStr`] reads, such as `avx2`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx512Bw => "avx512bw",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Portable => "portable",
        }
    }

    /// Those that this processor has, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|set| set.is_available())
    }

    /// The fastest that this processor has.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::Portable)
    }

    /// Whether this processor has it.
    pub fn is_available(self) -> bool {
        macro_rules! x86_has {
            ($($feature:tt)+) => {{
                #[cfg(target_arch = "x86_64")]
                let found = $(is_x86_feature_detected!($feature))&&+;
                #[cfg(not(target_arch = "x86_64"))]
                let found = false;
                found
            }};
        }
        match self {
            Self::Avx512 => Self::Avx512Bw.is_available() && x86_has!("avx512bitalg" "avx512vbmi2" "avx512vpopcntdq"),
            Self::Avx512Bw => Self::Avx2.is_available() && x86_has!("avx512f" "avx512bw" "avx512dq" "avx512vl"),
            Self::Avx2 => x86_has!("avx2" "bmi1" "bmi2" "lzcnt" "popcnt"),
            Self::Neon => cfg!(all(target_arch = "aarch64", target_endian = "little")),
            Self::Portable => true,
        }
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Reads the name of any instruction set, even one that this processor lacks.
impl FromStr for InstructionSet {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        by_name(name, "an instruction set", Self::ALL, Self::name)
    }
}
