//! The one vector layer. A method writes its loops once, over [`Simd`], and [`with_simd`] compiles them for
//! every instruction set and picks one at run time, so that a single binary is fast everywhere.
//!
//! It is built on `std::arch`, because no crate has all that these loops need. `fearless_simd` 1.4 has no tier
//! for Skylake's AVX-512, and no funnel shifts, which carry chain is built on. The portable
//! operations of `pulp` 0.22 include neither compression nor population counts. `multiversion` only compiles a
//! function several times, and compilers do not find those instructions in plain loops.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod instruction_set;
mod lanes;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod portable;
#[cfg(test)]
mod tests;

use bytemuck::Pod;

pub use self::instruction_set::InstructionSet;
pub use self::lanes::{Lane, Lanes};
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
pub use self::neon::Neon;
pub use self::portable::Portable;
#[cfg(target_arch = "x86_64")]
pub use self::{avx2::Avx2, avx512::Avx512};

/// `with_simd!(set, |simd| work)` calls the closure with the [`Simd`] of an [`InstructionSet`], which this
/// processor must have. It is a macro because a closure cannot be generic.
macro_rules! with_simd {
    ($set:expr, $work:expr) => {{
        use $crate::simd::InstructionSet;
        let set: InstructionSet = $set;
        match set {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => $crate::simd::Avx512::<true>::detect().map($work),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512Bw => $crate::simd::Avx512::<false>::detect().map($work),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => $crate::simd::Avx2::detect().map($work),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            InstructionSet::Neon => Some($crate::simd::Neon).map($work),
            InstructionSet::Portable => Some($crate::simd::Portable).map($work),
            _ => None,
        }
        .expect("the settings were validated")
    }};
}
pub(crate) use with_simd;

/// Evaluates an expression that is compiled with the instructions of a [`Simd`]. Mark all that it calls as
/// `#[inline(always)]`.
macro_rules! vectorized {
    ($simd:expr, $work:expr) => {
        $simd.run(
            #[inline(always)]
            || $work,
        )
    };
}
pub(crate) use vectorized;

/// Calls a generic test with each instruction set that the processor has.
#[cfg(test)]
macro_rules! with_each_simd {
    ($test:expr) => {
        for set in $crate::simd::InstructionSet::available() {
            eprintln!("with {set}");
            $crate::simd::with_simd!(set, $test);
        }
    };
}
#[cfg(test)]
pub(crate) use with_each_simd;

/// Sixteen neighboring cells of a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, bytemuck::Zeroable)]
#[repr(C, align(32))]
pub struct Cells(pub [u16; 16]);

/// Memory for the vectors of any instruction set, so that the code which only keeps it is compiled once.
pub struct Vectors(Vec<CacheLine>);

#[derive(Clone, Copy, Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

impl Vectors {
    /// At least this many bytes.
    pub fn zeroed(bytes: usize) -> Self {
        Self(vec![CacheLine([0; 8]); bytes.div_ceil(size_of::<CacheLine>())])
    }

    #[inline(always)]
    pub fn get<T: Pod>(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }

    #[inline(always)]
    pub fn get_mut<T: Pod>(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// An instruction set. Holding a value proves that the processor runs it.
///
/// Code that uses one must be inlined into a [`vectorized`] expression, or it is compiled without the instructions.
pub trait Simd: Copy + Send + Sync + 'static {
    type Lanes<L: Lane>: Lanes<L>;
    /// [`Simd::BYTES`] bytes, each a lane.
    type Vector: Pod + Send + Sync;
    const BYTES: usize;
    /// How many 64-bit words [`Simd::compress`] takes at once.
    const WORDS: usize;

    /// For [`vectorized`]. An `FnOnce` would be called through an adapter, which is compiled without the instructions.
    fn run<T>(self, work: impl FnMut() -> T) -> T;

    /// The low bits of `value` in every lane.
    fn splat<L: Lane>(self, value: u32) -> Self::Lanes<L>;

    /// The first [`Lanes::COUNT`] of `from`.
    fn load<L: Lane>(self, from: &[L]) -> Self::Lanes<L>;

    /// For each lane, the entry of `table` at its low five bits.
    fn look_up(self, table: &[u32; 32], indices: Self::Lanes<u32>) -> Self::Lanes<u32>;

    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// `a & !b`.
    fn and_not(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The greater byte of each lane.
    fn max(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Adds to each lane the number of ones in that lane of `bits`, stopping at 255.
    fn add_ones(self, counts: Self::Vector, bits: Self::Vector) -> Self::Vector;

    fn is_zero(self, a: Self::Vector) -> bool;

    /// Bit i says whether any of the bytes `8 * i` to `8 * i + 7` is not zero.
    fn nonzero_words(self, a: Self::Vector) -> u32;

    /// Whether any lane is 255.
    fn is_saturated(self, a: Self::Vector) -> bool;

    /// Within each 16 bytes, alternates between `a` and `b`: their first eight bytes, then their last.
    fn interleave(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];

    /// Adds a byte to each cell, stopping at 65,535.
    fn add_bytes(self, cells: &mut Cells, bytes: &[u8; 16]);

    /// Bit i says whether word i of the [`Simd::WORDS`] shares no bit with `mask`.
    fn disjoint(self, words: &[u64], mask: u64) -> u8;

    /// Copies the words that `chosen` names to the front of `out`, and may overwrite the rest.
    /// Both slices have [`Simd::WORDS`] words.
    fn compress(self, words: &[u64], chosen: u8, out: &mut [u64]);
}
