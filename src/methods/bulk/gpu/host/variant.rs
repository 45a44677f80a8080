//! The variants of the tally kernel, the trees that each searches, and how many lanes share a task.

use super::table::{EvenQueens, files, fixed_files};
use super::tallied::Tallied;
use crate::board::Size;
use crate::methods::bulk::{Color, Parity, white_count};

/// Up to this size, compiling a variant for each depth would take longer than the count.
pub const LARGEST_SMALL_BOARD: u32 = 15;
/// The share of the placements that leave a given square on a fixed file unattacked.
const UNATTACKED_AT_THE_EDGE: f64 = 0.55;
/// A ticket, with the wait for it, costs about as much as this many nodes.
const TICKET_NODES: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
pub enum Variant {
    /// Slower, but for any tree.
    #[display("any-depth")]
    AnyDepth,
    /// For a color with so many queens on the even columns, of which so many are forced.
    #[display("{}-{queens}", ["full", "edge", "edge2"][*forced as usize])]
    Fitted { queens: u32, forced: u32 },
}

impl Variant {
    /// How many files its workgroup memory is for. All small boards share one text.
    pub fn searched_files(self, size: Size) -> u32 {
        match self {
            Self::AnyDepth => (files(size) - fixed_files(size, false)).max(LARGEST_SMALL_BOARD.div_ceil(2)),
            Self::Fitted { forced, .. } => files(size) - fixed_files(size, forced > 0),
        }
    }
}

/// What the searches for one color of a piece have in common.
#[derive(Clone, Copy, Debug)]
pub struct Search {
    pub size: Size,
    pub queens: EvenQueens,
    /// The queens of a listed placement.
    pub listed: u32,
    pub is_fitted: bool,
    /// Whether cells slide, so that most table rows are edge rows: see `homes.rs`.
    pub has_edge_rows: bool,
}

impl Search {
    pub fn new(piece: &dyn Tallied, color: Color) -> Self {
        let (size, pins) = (piece.size(), piece.pins());
        let white = Parity::BOTH.map(|parity| white_count(size, piece.class(), parity));
        let [count, listed] =
            if color == Color::White { white } else { [files(size) - white[0], size.get() / 2 - white[1]] };
        let pinned_files = color.even_pins(&pins).map(|(_, file)| 1 << file).sum();
        // With over 72% of the queens on one color there is hardly any work, and it can be hard to find a solution,
        // which a probe of a variant would need. Pins on the even columns would call for variants of every depth.
        let is_balanced = 100 * (count + listed).max(size.get() - count - listed) <= 72 * size.get();
        let is_fitted = size.get() > LARGEST_SMALL_BOARD && is_balanced && !pins.has_one_on_an_even_column();
        let search = Self { size, queens: EvenQueens { count, pinned_files }, listed, is_fitted, has_edge_rows: false };
        // An edge row takes a ticket for each route. Where trees are small, or most sets have file 0 anyway, that costs
        // more than it saves, unless the full rows of the board are cut by file 0 too.
        let edge_rows_pay = fixed_files(size, false) > 0 || search.steps(1) < search.steps(0);
        Self { has_edge_rows: is_fitted && edge_rows_pay, ..search }
    }

    pub fn variant(self, forced: u32) -> Variant {
        if self.is_fitted { Variant::Fitted { queens: self.queens.count, forced } } else { Variant::AnyDepth }
    }

    /// A rough guess at the steps that a lane takes for one placement, on all routes of a task.
    pub fn steps(self, forced: u32) -> f64 {
        let pinned = self.queens.pinned_files.count_ones();
        let nodes: f64 = level_widths(self.size, self.listed.into(), self.queens.count, forced, pinned).iter().sum();
        // Lanes idle for about half of their steps, and for more in a pipeline that is not fitted to their trees.
        let routes = if forced == 0 { 1 } else { (self.queens.count + 1).saturating_sub(forced + pinned) };
        f64::from(routes)
            * (TICKET_NODES + nodes * UNATTACKED_AT_THE_EDGE.powi(forced as i32))
            * if self.is_fitted { 2.0 } else { 6.0 }
    }
}

/// A rough guess at the nodes on each level of a tree, from the top.
pub fn level_widths(size: Size, listed: f64, queens: u32, forced: u32, pinned: u32) -> Vec<f64> {
    let (all_files, searched_files) = (f64::from(files(size)), files(size) - fixed_files(size, forced > 0));
    let next_level = |nodes: &mut f64, placed: u32| {
        let unattacked = (1.0 - 0.76 * (listed + 0.68 * f64::from(placed)) / all_files).max(0.15).powi(2);
        *nodes *= f64::from((searched_files + forced).saturating_sub(placed)) * unattacked;
        Some(*nodes)
    };
    (forced + pinned..queens).scan(1.0, next_level).collect()
}

/// How many lanes a workgroup has.
#[derive(Clone, Copy, Debug)]
pub struct WorkgroupSizes {
    pub least: u32,
    pub most: u32,
}

impl WorkgroupSizes {
    /// A lane comes with 64 bytes of workgroup memory, so that this does not limit the lanes that a card holds at once.
    pub fn of(self, size: Size, variant: Variant) -> u32 {
        ((1 << variant.searched_files(size)) / 64).clamp(self.least, self.most)
    }
}
