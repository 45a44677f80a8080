//! The rows of a table on the GPU, and the sections in which they are tallied.

use crate::board::Size;
use crate::methods::bulk::subsets;

/// With 16-bit cells, the sets of this many files fill WebGPU's 16 KiB of workgroup memory.
pub const MOST_SEARCHED_FILES: u32 = 14;

/// The number of even columns.
pub fn files(size: Size) -> u32 {
    size.get().div_ceil(2)
}

pub fn cells_per_row(size: Size) -> usize {
    1 << (files(size) - 1)
}

/// How many of the lowest files a search leaves out.
pub fn fixed_files(size: Size, is_edge_row: bool) -> u32 {
    files(size).saturating_sub(MOST_SEARCHED_FILES).max(is_edge_row.into())
}

/// The queens of one color on the even columns.
#[derive(Clone, Copy, Debug)]
pub struct EvenQueens {
    pub count: u32,
    pub pinned_files: u16,
}

/// The cells of a table row that agree on the fixed files. Up to N = 28, a row is one section.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Section {
    /// How many files are fixed, and those of them that have a queen.
    pub fixed: u32,
    pub taken: u16,
    /// The taken files whose queens are not pinned.
    pub forced: u16,
}

impl Section {
    /// Those of a row whose cells have only these files, and all have file 0 if it is an edge row.
    pub fn all(size: Size, queens: EvenQueens, row_files: u16, is_edge_row: bool) -> impl Iterator<Item = Self> {
        let fixed = fixed_files(size, is_edge_row);
        let low = (1 << fixed) - 1;
        let always = queens.pinned_files & low | u16::from(is_edge_row);
        let fewest_taken = queens.count.saturating_sub((row_files & !low).count_ones());
        let most_taken = queens.count - (queens.pinned_files & !low).count_ones();
        subsets((row_files & low & !always).into())
            .map(move |chosen| always | chosen as u16)
            .filter(move |taken| (fewest_taken..=most_taken).contains(&taken.count_ones()))
            .map(move |taken| Self { fixed, taken, forced: taken & !queens.pinned_files })
    }
}
