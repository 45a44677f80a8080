//! Random samples of a board's work, for estimates.
//!
//! A sample is whole units if there is time for one, since their row sets find each other's families in the processor's
//! cache, as they do in a real count. A smaller sample is single row sets from all over the board, or a part of one.

use fastrand::Rng;

use super::piece::Piece;
use super::row_set::RowSet;
use super::units::Numbering;
use crate::board::Size;
use crate::methods::bulk::ERROR_OF_PARTS;
use crate::methods::bulk::cpu::Form;
use crate::methods::bulk::lines::{Parity, Pattern, binomial, members, white_count};
use crate::seam::{Stratum, WorkSample};

/// A part keeps all even columns until it is down to this many odd column sets, since the engines
/// lose speed when the even ones are cut.
const FEWEST_ODD_SETS: usize = 128;
/// With little memory, the engine cuts the axes rather than take fewer row sets together.
const LEAST_SQUARE_SIDE: f64 = 4.0;
/// The `model_error` of whole units, which in a real count find some families left by their neighbors. It is fitted to
/// counts of N = 20.
const ERROR_OF_LONE_UNITS: f64 = 0.08;

pub fn draw(units: &Numbering, fraction: f64, memory: u64, rng: &mut Rng) -> WorkSample<Piece> {
    let (size, unit_count) = (units.size(), f64::from(units.count()));
    let building_share = building_share(size, memory);
    let row_sets = class_sizes(size).sum::<u64>() as f64 / if size.get().is_multiple_of(2) { 4.0 } else { 2.0 };
    // The first test spares a large board the costs of a million units.
    if fraction * unit_count < 1.0 || fraction < units.costs().usual_share() {
        let strata = parts_of_units(size, fraction * row_sets, building_share, rng);
        return WorkSample { strata, model_error: ERROR_OF_PARTS };
    }
    let stratum = units.costs().draw(fraction, |unit| units.piece(unit), rng);
    if fraction >= 1.0 {
        return WorkSample { strata: vec![stratum], model_error: 0.0 };
    }
    // A unit is a square of row sets, which share their families even when it runs alone.
    let side = (row_sets / unit_count).sqrt();
    let strata = cold_and_warm(stratum, (building_share * side).min(1.0)).into();
    WorkSample { strata, model_error: ERROR_OF_LONE_UNITS }
}

/// About `wanted` row sets, which may be far less than one.
fn parts_of_units(size: Size, wanted: f64, building_share: f64, rng: &mut Rng) -> Vec<Stratum<Piece>> {
    let sets = class_sizes(size).sum::<u64>();
    let draws = (wanted.round() as u64).clamp(1, sets);
    let mut strata: Vec<Stratum<Piece>> = Vec::new();
    for draw in 0..draws {
        // Classes differ the most, so each draw keeps to its own stretch of them.
        let row_set = random_row_set(size, (draw * sets + rng.u64(..sets)) / draws, rng);
        let (piece, [even_share, odd_share]) = random_part(row_set, wanted, rng);
        let scale = sets as f64 / (draws * u64::from(row_set.orbit_len())) as f64 / (even_share * odd_share);
        if wanted < 1.0 {
            // Parts that differ only in their odd columns would share the larger families too.
            return cold_and_warm(Stratum { pieces: vec![piece], scale }, building_share * odd_share).into();
        }
        match strata.last_mut().filter(|last| last.scale == scale && last.pieces.len() < cached_row_sets(size)) {
            Some(last) => last.pieces.push(piece),
            None => strata.push(Stratum { pieces: vec![piece], scale }),
        }
    }
    strata.into_iter().flat_map(|stratum| cold_and_warm(stratum, building_share)).collect()
}

/// How many sets of rows each class has, counting every member of an orbit.
fn class_sizes(size: Size) -> impl Iterator<Item = u64> {
    let choices = move |odd_count, parity: Parity| {
        binomial(parity.lines(size).count_ones(), white_count(size, odd_count, parity))
    };
    (0..=size.get() / 2).map(move |odd_count| choices(odd_count, Parity::Even) * choices(odd_count, Parity::Odd))
}

/// The row set that stands for a random set of rows from the class that holds this rank.
fn random_row_set(size: Size, rank: u64, rng: &mut Rng) -> RowSet {
    let ends = class_sizes(size).scan(0, |end, class_size| {
        *end += class_size;
        Some(*end)
    });
    let odd_count = ends.take_while(|&end| end <= rank).count() as u32;
    let rows = Parity::BOTH.map(|parity| {
        let mut lines: Vec<u32> = members(parity.lines(size)).collect();
        rng.shuffle(&mut lines);
        lines[..white_count(size, odd_count, parity) as usize].iter().map(|line| 1 << line).sum::<u32>()
    });
    RowSet::standing_for(size, rows[0] | rows[1])
}

/// The part around a random cell that has at most `wanted` times an average row set's cells, and its
/// share of each side of the rectangle. Which column is decided next depends only on those decided
/// before, so the parts are disjoint.
fn random_part(row_set: RowSet, wanted: f64, rng: &mut Rng) -> (Piece, [f64; 2]) {
    let size = row_set.size();
    let mut piece = Piece::new(size, Pattern::exactly(row_set.rows()), row_set.odd_count());
    if wanted >= 1.0 {
        return (piece, [1.0; 2]);
    }
    let axes = Parity::BOTH.map(|parity| piece.axis(parity));
    let mut sets = axes.each_ref().map(|axis| axis.sets()[..axis.reach(row_set).len].to_vec());
    let cells = |sets: &[Vec<u32>; 2]| (sets[0].len() * sets[1].len()) as f64;
    // The rectangle is half of the table on average.
    let most = wanted * (axes[0].sets().len() * axes[1].sets().len()) as f64 / 2.0;
    let cell = sets.iter().map(|sets| rng.choice(sets).expect("a row set's own cell is in its rectangle")).sum::<u32>();
    while cells(&sets) > most.max(1.0) {
        let cuts_odd = sets[1].len() > FEWEST_ODD_SETS.min(sets[0].len() / 4).max(1);
        let parity = if cuts_odd { Parity::Odd } else { Parity::Even };
        let columns = &mut piece.restriction.columns;
        *columns = columns.decide(1 << (columns.open & parity.lines(size)).trailing_zeros(), cell);
        sets[parity as usize].retain(|&set| columns.matches(set, parity.lines(size)));
    }
    (piece, [0, 1].map(|axis| sets[axis].len() as f64 / axes[axis].reach(row_set).len as f64))
}

/// The families that a real count builds, as a share of those that its row sets would build alone.
///
/// A square of g by g row sets needs the families of g lone ones. Units come in such squares, of any size that the
/// cache can hold.
fn building_share(size: Size, memory: u64) -> f64 {
    let files = size.get().div_ceil(2);
    let lists = binomial(files, files / 2) as f64;
    let lone_bytes =
        2 * [Form::ANY_SLICED, Form::Streamed].map(|form| form.list_bytes(size, files / 2)).iter().sum::<usize>();
    // Only one row set of each orbit is counted, so even the whole class is no larger a square than this.
    let side = (memory as f64 / 2.0 / (lone_bytes as f64 * lists)).min(lists / 4.0);
    side.max(LEAST_SQUARE_SIDE).recip()
}

/// About how many unrelated row sets have their families in 2 GB at once.
fn cached_row_sets(size: Size) -> usize {
    1 << 28u32.saturating_sub(size.get()).min(6)
}

/// A real count finds most families in the cache, but a sample has to build its own. So it is
/// run twice, and the first run stands only for the share of its building that there is in a real count.
/// The two scales add up to the stratum's, which keeps the total unbiased.
fn cold_and_warm(Stratum { pieces, scale }: Stratum<Piece>, building_share: f64) -> [Stratum<Piece>; 2] {
    let cold = scale * building_share;
    [Stratum { pieces: pieces.clone(), scale: cold }, Stratum { pieces, scale: scale - cold }]
}
