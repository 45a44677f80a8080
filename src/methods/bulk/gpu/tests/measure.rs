//! Measurements that need no GPU, on real units. Scripts run them.

use std::env;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::model::{Tree, Waves, routes};
use super::support::{Watcher, size};
use crate::board::members;
use crate::gpu::{Producer, amd_compiler};
use crate::methods::bulk::gpu::Tallied;
use crate::methods::bulk::gpu::device::round::{MOST_SWEEPS, Pipeline};
use crate::methods::bulk::gpu::device::shader::{self, Dialect};
use crate::methods::bulk::gpu::host::batch::Batch;
use crate::methods::bulk::gpu::host::order::orders;
use crate::methods::bulk::gpu::host::packer::Packer;
use crate::methods::bulk::gpu::host::producer::{BatchProducer, Stock};
use crate::methods::bulk::gpu::host::room::{Room, Rooms};
use crate::methods::bulk::gpu::host::task::Task;
use crate::methods::bulk::gpu::host::variant::WorkgroupSizes;
use crate::methods::color_split::ColorSplit;
use crate::methods::necklace::Necklaces;
use crate::seam::Method;

const CARD: WorkgroupSizes = WorkgroupSizes { least: 32, most: 256 };

/// Lists and packs random units, as one producer of a large card would, for as long as `take` wants batches.
/// `take` also gets the time that each took.
fn pack<M: Method<Piece: Tallied>>(n: u32, batches_per_unit: usize, take: &mut dyn FnMut(&Batch, Duration) -> bool) {
    let (method, mut rng) = (M::new(size(n)), Rng::with_seed(1));
    let costs: Vec<f64> = (0..method.unit_count()).map(|unit| method.cost(unit)).collect();
    let highest_cost = costs.iter().copied().fold(0.0, f64::max);
    let stock = Arc::new(Stock::new(Rooms::new(size(n), Room::MOST_PLACEMENTS, true)));
    stock.rooms.grow_to(Room::MOST_PLACEMENTS);
    loop {
        let unit = rng.u32(..method.unit_count());
        if rng.f64() * highest_cost > costs[unit as usize] {
            continue;
        }
        let (feed, mut started) = (Watcher::new(Some(method.unit(unit)), 1), Instant::now());
        let mut shuffled: Vec<_> = orders(&feed).collect();
        rng.shuffle(&mut shuffled);
        let (mut producer, mut orders) =
            (BatchProducer::new(Packer::new(CARD), Arc::clone(&stock)), shuffled.into_iter());
        for batch in
            std::iter::from_fn(|| producer.next_batch(&mut orders, &AtomicBool::new(false))).take(batches_per_unit)
        {
            if !take(&batch, started.elapsed()) {
                return;
            }
            stock.recycle(batch);
            started = Instant::now();
        }
    }
}

/// The trees of one of a task's placements.
fn trees(batch: &Batch, task: Task, placement: u32) -> impl Iterator<Item = Tree> {
    let placement = batch.placements.as_slice()[(task.first_placement + placement) as usize];
    members(routes(task)).map(move |route| Tree::new(task, route, placement))
}

fn print_supply<M: Method<Piece: Tallied>>(name: &str, n: u32) {
    let (mut rng, mut nodes, mut time) = (Rng::with_seed(2), 0.0, Duration::ZERO);
    pack::<M>(n, 4, &mut |batch, packing_time| {
        const DRAWS: usize = 400;
        let tasks: Vec<Task> = batch.tasks.values().flatten().copied().collect();
        for task in std::iter::repeat_with(|| rng.choice(&tasks).copied()).take(DRAWS).flatten().collect::<Vec<_>>() {
            let found: u64 = trees(batch, task, rng.u32(..task.placements())).map(|tree| tree.count().0).sum();
            nodes += (found * u64::from(task.placements())) as f64 * tasks.len() as f64 / DRAWS as f64;
        }
        time += packing_time;
        time < Duration::from_secs(2)
    });
    println!("N = {n}, {name}: one thread supplies {:.1e} nodes a second", nodes / time.as_secs_f64());
}

#[test]
#[ignore = "scripts/host-supply runs it"]
fn nodes_that_the_host_supplies() {
    [24, 28].into_iter().for_each(|n| print_supply::<Necklaces>("necklace", n));
    [24, 25, 28, 29].into_iter().for_each(|n| print_supply::<ColorSplit>("color-split", n));
}

#[test]
#[ignore = "scripts/amd-instructions runs it, with a driver, a size and a variant"]
fn amd_compiles_the_tally() {
    const WAVE_SIZE: usize = 64;
    let (n, name) = (env::var("NQUEENS_SIZE").unwrap().parse().unwrap(), env::var("NQUEENS_VARIANT").unwrap());
    let (mut rng, mut waves, mut nodes, mut leaves, mut found) = (Rng::with_seed(3), Waves::default(), 0, 0, None);
    let mut run_a_task = |batch: &Batch, _| {
        if let Some((&variant, tasks)) = batch.tasks.iter().find(|(variant, _)| variant.to_string() == name)
            && let Some(&task) = rng.choice(tasks)
        {
            found = Some(variant);
            let (pipeline, lanes) = (Pipeline::new(size(n), variant, MOST_SWEEPS), CARD.of(size(n), variant));
            waves.run(task, batch.placements.as_slice(), &pipeline, lanes, WAVE_SIZE);
            for count in (0..task.placements()).flat_map(|placement| trees(batch, task, placement)).map(Tree::count) {
                (nodes, leaves) = (nodes + count.0, leaves + count.1);
            }
        }
        nodes < 10_000 << (n / 2 - 2)
    };
    if n % 2 == 0 {
        pack::<Necklaces>(n, 1, &mut run_a_task)
    } else {
        pack::<ColorSplit>(n, 1, &mut run_a_task)
    }
    assert_eq!(waves.leaves, leaves, "the model's lanes missed leaves");

    let variant = found.unwrap();
    let (lanes, pipeline) = (CARD.of(size(n), variant), Pipeline::new(size(n), variant, MOST_SWEEPS));
    amd_compiler::compile(&shader::tally(size(n), variant, lanes, Dialect { by_select: false, by_shift: true }))
        .unwrap();
    let per_node = |wave_events: u64| (wave_events * lanes.min(WAVE_SIZE as u32) as u64) as f64 / nodes as f64;
    println!("\nround: ticket {}", pipeline.round.iter().map(u32::to_string).collect::<Vec<_>>().join(" "));
    let at_work = waves.lane_rounds as f64 / nodes as f64;
    println!("per-node: {at_work} {} {}", per_node(waves.rounds), per_node(waves.route_changes));
}
