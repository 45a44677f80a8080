//! How many items a second the carry-chain splitter yields on one thread at N = 20.

use std::hint::black_box;
use std::time::Instant;

use nqueens::internal::{Size, Splitter, Triples};

fn main() -> nqueens::Result<()> {
    let started = Instant::now();
    let splitter = Splitter::new(Size::new(20)?);
    // Unit by unit and into a list, as a run does it.
    let stride = splitter.unit_count().into();
    let (mut items, mut count) = (Vec::new(), 0);
    for first in 0..stride {
        items.clear();
        splitter.split(Triples { first, stride }, |item| items.push(item));
        count += black_box(&items).len();
    }
    println!("{count} items, {:.0} million a second", count as f64 / started.elapsed().as_secs_f64() / 1e6);
    Ok(())
}
