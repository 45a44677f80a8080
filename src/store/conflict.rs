//! Open disputes as an error.

use std::path::Path;

use super::facts::Facts;
use super::standing::Standing;
use crate::error::{Discrepancy, Error};
use crate::plan::Worker;

/// `standing` is that of `facts`, and has a dispute. `files` are where the facts are kept, each with what it holds.
pub fn conflict(facts: &Facts, standing: &Standing, files: &[(&Path, &Facts)]) -> Error {
    let (unit, units) = (standing.disputes[0], standing.disputes.clone());
    let mut versions = Vec::new();
    for result in standing.results_for(unit) {
        let file = files.iter().find(|(_, held)| held.results.contains(result));
        let place = file.map(|(path, _)| format!(" in {},", path.display())).unwrap_or_default();
        let worker = facts.authors.get(&result.author).map(|author| &author.worker);
        versions.push(format!("{}{place} by {}", result.subtotal, Worker::name_of(worker)));
    }
    let is_involved = |held: &Facts| units.iter().any(|&unit| held.results_for(unit).next().is_some());
    let files = files.iter().filter(|(_, held)| is_involved(held)).map(|(path, _)| path.to_path_buf()).collect();
    Discrepancy::Unit { unit, versions, units, files }.into()
}
