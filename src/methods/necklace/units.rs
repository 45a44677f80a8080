//! The numbering of units. It is part of the checkpoint format, and can never change.
//!
//! A unit is a tile with one band of odd columns. A shard gets single units, so each has to pay for its own
//! families: it holds every necklace that shares them, and is cut only by columns.

use std::sync::OnceLock;

use super::bracelets::{Band, Bracelets, nth_part};
use super::piece::{Piece, Rows};
use super::tile::Tile;
use crate::board::Size;

/// The most bracelets in a unit's band. More would lose more work when a run is interrupted, and fewer would give
/// over a million units at N = 32.
const WIDEST_BAND: usize = 40;
/// What a turn costs that the spread bound rules out, as a share of one that it does not.
const COST_OF_SKIPPING: f64 = 0.001;
/// How many tiles of a class show what share of its turns are ruled out.
const TILES_TRIED: usize = 32;

#[derive(Debug)]
pub struct Numbering {
    size: Size,
    units: Vec<TileBand>,
    costs: OnceLock<Vec<f64>>,
}

#[derive(Clone, Copy, Debug)]
struct TileBand {
    class: u16,
    ranks: [u16; 2],
    /// Which of the tile's bands it has.
    band: u16,
}

impl Numbering {
    /// By falling class, then by the tile's lower rank, the band, and the tile's upper rank.
    pub fn new(size: Size) -> Self {
        let mut units = Vec::new();
        for class in (0..=size.get() / 4).rev() {
            let count = Bracelets::of(size, class).count();
            for lower in 0..count {
                for band in 0..(count - lower).div_ceil(WIDEST_BAND) as u16 {
                    let unit = |upper| TileBand { class: class as u16, ranks: [lower as u16, upper as u16], band };
                    units.extend((lower..count).map(unit));
                }
            }
        }
        Self { size, units, costs: OnceLock::new() }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn count(&self) -> u32 {
        self.units.len() as u32
    }

    pub fn piece(&self, unit: u32) -> Piece {
        let (tile, bands) = self.tile_and_bands(unit);
        Piece::new(self.size, Rows::Tile(tile), bands)
    }

    /// The first unit of a class, whose strands both have all their white lines in a row.
    pub fn first_of_class(&self, class: u32) -> u32 {
        self.units.partition_point(|unit| u32::from(unit.class) > class) as u32
    }

    /// Roughly the running time of each unit, in no particular measure.
    pub fn costs(&self) -> &[f64] {
        self.costs.get_or_init(|| {
            let table_costs: Vec<f64> = (0..=self.size.get() / 4).map(|class| table_cost(self.size, class)).collect();
            let cost = |unit| {
                let (tile, bands) = self.tile_and_bands(unit);
                let bracelets = Bracelets::of(self.size, tile.class);
                let all = bracelets.strands(0..bracelets.count()).len() as f64;
                let [height, width] = bands.map(|band| bracelets.strands(band).len() as f64 / all);
                // A join gains from a larger sliced family, whose clusters share more.
                tile.row_sets(self.size) as f64 * height.sqrt() * width * table_costs[tile.class as usize]
            };
            (0..self.count()).map(cost).collect()
        })
    }

    fn tile_and_bands(&self, unit: u32) -> (Tile, [Band; 2]) {
        let TileBand { class, ranks, band } = self.units[unit as usize];
        let tile = Tile { class: class.into(), ranks: ranks.map(usize::from) };
        // Cells with a strand below the tile's lower rank have weight 0.
        let side = tile.ranks[0]..Bracelets::of(self.size, tile.class).count();
        let band = nth_part(&side, band.into(), side.len().div_ceil(WIDEST_BAND));
        (tile, [side, band])
    }
}

/// The cost of a turn with all of its cells. It is up to three times as high where black has most of the queens,
/// unless the spread bound rules the turn out.
fn table_cost(size: Size, class: u32) -> f64 {
    let bracelets = Bracelets::of(size, class);
    let count = bracelets.count();
    let ranks = (0..TILES_TRIED).map(|index| index * count / TILES_TRIED);
    let necklaces = ranks.map(|rank| Tile { class, ranks: [rank, rank.midpoint(count)] }.necklaces(size)[0]);
    let turns = necklaces.flat_map(|necklace| (0..size.get()).map(move |turn| necklace.may_have_solutions(turn)));
    let searched =
        turns.filter(|&is_searched| is_searched).count() as f64 / (TILES_TRIED as f64 * f64::from(size.get()));
    let excess = 0.5 - f64::from(2 * class) / f64::from(size.get());
    searched.max(COST_OF_SKIPPING) * (1.0 + 13.0 * excess).min(3.0)
}
