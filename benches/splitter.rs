//! How many items a second the carry-chain splitter yields on one thread at N = 20.

#![allow(dead_code, unused_imports, reason = "it uses a small part of the modules that it includes")]

use std::hint::black_box;
use std::time::Instant;

use board::Size;
use splitter::{Splitter, Triples};

// The splitter is no part of the public API, so its sources are compiled in here.
#[path = "../src/board/mod.rs"]
mod board;
#[path = "../src/error/mod.rs"]
mod error;
#[path = "../src/methods/carry_chain/item.rs"]
mod item;
#[path = "../src/methods/carry_chain/splitter.rs"]
mod splitter;

fn main() -> error::Result<()> {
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
