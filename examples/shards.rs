//! Counts a board in shards that each survive being killed, and merges them:
//! `cargo run --release --example shards 18 /tmp/q18`. Run it again, and it resumes.

use std::path::PathBuf;

use nqueens::{Checkpoint, Counter, Event, Merged, Shard};

const SHARDS: u32 = 4;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let (Some(n), Some(folder)) = (arguments.next(), arguments.next().map(PathBuf::from)) else {
        return Err("give a size and a folder".into());
    };
    std::fs::create_dir_all(&folder)?;

    let mut checkpoints = Vec::new();
    // Each shard could as well run on a machine of its own.
    for index in 1..=SHARDS {
        let path = folder.join(format!("shard-{index}.ckpt"));
        let counter = Counter::new(n.parse()?).shard(Shard::new(index, SHARDS)?).checkpoint(&path);
        let summary = counter.run(|event| match event {
            Event::Progress(progress) => eprint!("{:5.1}%\r", 100.0 * progress.fraction),
            Event::Note(note) => eprintln!("{note}"),
            _ => {}
        })?;
        println!("{}: {} solutions", summary.plan, summary.subtotal);
        checkpoints.push(Checkpoint::read(path)?);
    }

    let summary = Merged::new(&checkpoints)?.summary;
    println!("N = {n} has {} solutions", summary.total.ok_or("units are missing")?);
    Ok(())
}
