//! Every method's GPU engine on one thread, driven as a browser would drive it.

use super::MethodKind;
use crate::board::{Size, published};
use crate::gpu::testing::EventLoop;
use crate::seam::list_feed::solve_awaiting;
use crate::seam::runtime::Runtime;
use crate::seam::{GpuSettings, Settings};

#[test]
fn every_gpu_engine_counts_on_an_event_loop_without_blocking_it() {
    let Some(event_loop) = EventLoop::new() else { return };
    MethodKind::ALL.iter().for_each(|&kind| count(&event_loop, kind));
}

fn count(event_loop: &EventLoop, kind: MethodKind) {
    let size = Size::new(10).unwrap();
    let method = kind.on(size, None);
    let units: Vec<_> = (0..method.unit_count()).map(|unit| method.unit(unit)).collect();
    let gpu = GpuSettings { runtime: Runtime::EventLoop, lanes: Some(1 << 14), ..Default::default() };
    let settings = Settings { gpu, ..Default::default() };
    let mut engine = event_loop.run(method.engine(Some(&event_loop.adapter), &settings)).0.unwrap();
    // Natively a submission can be over before `submit` returns, and then there is nothing to await.
    let has_awaited = (0..50).any(|_| {
        let (solved, turns) = event_loop.run(solve_awaiting(engine.as_mut(), &units, &|| false));
        assert_eq!(Some(solved.unwrap().iter().sum()), published::counts(size).total, "{kind}");
        turns > 0
    });
    assert!(has_awaited, "{kind} waited for the device by itself");
}
