//! Run-time choice of vector instructions, so that one portable binary is fast everywhere.

pub mod words;
#[cfg(target_arch = "x86_64")]
pub mod words_x86;

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    /// AVX-512 with the population counts of Ice Lake, Zen 4 and later: BITALG and VPOPCNTDQ.
    Avx512,
    /// AVX-512 as on Skylake and Cascade Lake: F, BW, DQ and VL.
    Avx512Bw,
    /// AVX2 with BMI1, BMI2, LZCNT and POPCNT.
    Avx2,
    /// Plain Rust that the compiler vectorizes for its target, such as NEON on ARM.
    Portable,
}

impl InstructionSet {
    /// Those that this processor runs, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [Self::Avx512, Self::Avx512Bw, Self::Avx2, Self::Portable].into_iter().filter(|set| set.is_available())
    }

    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::Portable)
    }

    #[cfg(target_arch = "x86_64")]
    pub fn is_available(self) -> bool {
        macro_rules! has {
            ($($feature:tt)+) => { $(is_x86_feature_detected!($feature))&&+ };
        }
        match self {
            Self::Avx512 => Self::Avx512Bw.is_available() && has!("avx512bitalg" "avx512vpopcntdq"),
            Self::Avx512Bw => Self::Avx2.is_available() && has!("avx512f" "avx512bw" "avx512dq" "avx512vl"),
            Self::Avx2 => has!("avx2" "bmi1" "bmi2" "lzcnt" "popcnt"),
            Self::Portable => true,
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub fn is_available(self) -> bool {
        self == Self::Portable
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Avx512 => "avx512",
            Self::Avx512Bw => "avx512bw",
            Self::Avx2 => "avx2",
            Self::Portable => "portable",
        })
    }
}
