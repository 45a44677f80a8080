//! What a GPU engine may count on from its surroundings.

use std::thread;
use std::time::Duration;

use futures_timer::Delay;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Runtime {
    /// It can start threads, which prepare its work and wait for its device.
    #[cfg_attr(not(target_family = "wasm"), default)]
    #[cfg_attr(target_family = "wasm", allow(dead_code))]
    Threads,
    /// One thread does everything, and polls the device whenever the engine awaits, as a browser does.
    #[cfg_attr(target_family = "wasm", default)]
    #[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
    EventLoop,
    /// The same, but nobody else polls the device, so the engine blocks on it.
    Alone,
}

impl Runtime {
    /// Does without threads unless the system gives the three that it takes: a timer, a waiter and a producer.
    pub fn where_possible(self) -> Self {
        fn can_start(threads: u32) -> bool {
            let start = || thread::Builder::new().spawn(move || can_start(threads - 1));
            threads == 0 || start().is_ok_and(|thread| thread.join().unwrap_or(false))
        }
        if self != Self::Threads {
            return self;
        } else if !can_start(3) {
            return Self::Alone;
        }
        // This starts the timer's thread while it can be had. Later, the timer would panic for the lack of it.
        drop(Delay::new(Duration::ZERO));
        self
    }

    pub async fn pause(self, time: Duration) {
        if self == Self::Alone { thread::sleep(time) } else { Delay::new(time).await }
    }
}
