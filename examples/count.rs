//! Counts a board with a progress line, and gives up after a minute: `cargo run --release --example count 18`.

use std::time::Duration;

use nqueens::{Cancel, Counter};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let n = std::env::args().nth(1).map_or(Ok(16), |text| text.parse())?;
    let cancel = Cancel::new();
    let counter = Counter::new(n).cancel_with(&cancel);
    let count = counter.count_with_progress(|progress| {
        eprint!("{:5.1}%\r", 100.0 * progress.fraction);
        if progress.elapsed > Duration::from_secs(60) {
            cancel.cancel();
        }
    })?;
    println!("N = {n} has {} solutions, found in {:.2?}", count.total, count.elapsed);
    Ok(())
}
