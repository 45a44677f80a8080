//! Which variants a piece runs, so that probes can be made to reach them all.

use std::collections::BTreeSet;

use super::homes::{Homes, Wanted, groups};
use super::table::{Section, fixed_files};
use super::tallied::Tallied;
use super::variant::{Search, Variant};
use crate::methods::bulk::{Color, Parity};

/// Whether it has variants that are fitted to its class, and not the one for any depth.
pub fn runs_own_variants(piece: &dyn Tallied) -> bool {
    Search::new(piece, Color::White).is_fitted
}

/// All that pieces of its class, with its pins, may run.
pub fn class_variant_names(piece: &dyn Tallied) -> Vec<String> {
    names(class_variants(piece))
}

pub fn variant_names(piece: &dyn Tallied) -> Vec<String> {
    let (size, pins, stretches) = (piece.size(), piece.pins(), piece.stretches());
    let (even, all, mut found) = (piece.strands(Parity::Even), class_variants(piece), BTreeSet::new());
    let colors = Color::BOTH.map(|color| {
        let search = Search::new(piece, color);
        (search, Wanted::new(size, color, search.has_edge_rows, &even))
    });
    for group in groups(size, piece.strands(Parity::Odd), &pins) {
        for stretch in &stretches {
            let odd: Vec<u16> = group.iter().copied().filter(|&odd| piece.weighting(stretch, odd).is_some()).collect();
            for (search, wanted) in &colors {
                let shapes = Homes::new(wanted, &odd, &pins).shapes;
                let rows = shapes.iter().flat_map(|shape| shape.rows.iter().enumerate());
                let sections =
                    rows.filter_map(|(row, &files)| Some(Section::all(size, search.queens, files?, row > 0))).flatten();
                found.extend(sections.map(|section| search.variant(section.forced.count_ones())));
            }
            if found == all {
                return names(found);
            }
        }
    }
    names(found)
}

fn class_variants(piece: &dyn Tallied) -> BTreeSet<Variant> {
    let of_color = |color| {
        let search = Search::new(piece, color);
        (0..=fixed_files(piece.size(), search.has_edge_rows)).map(move |forced| search.variant(forced))
    };
    Color::BOTH.into_iter().flat_map(of_color).collect()
}

fn names(variants: BTreeSet<Variant>) -> Vec<String> {
    variants.iter().map(Variant::to_string).collect()
}
