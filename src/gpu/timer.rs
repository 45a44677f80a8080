//! A wait that can be awaited.

use std::time::Duration;

#[cfg(target_family = "wasm")]
pub async fn pause(time: Duration) {
    futures_timer::Delay::new(time).await;
}

/// Blocks if no thread can be started, where `futures_timer` would panic.
#[cfg(not(target_family = "wasm"))]
pub async fn pause(time: Duration) {
    // The thread ends early if this future is dropped, and `_waiting` with it.
    let ((_waiting, abandoned), (alarm, rung)) = (flume::bounded::<()>(0), flume::bounded(1));
    let ring = move || _ = alarm.send(abandoned.recv_timeout(time));
    match std::thread::Builder::new().spawn(ring) {
        Ok(_) => _ = rung.recv_async().await,
        Err(_) => std::thread::sleep(time),
    }
}
