//! Turns SIGINT, SIGTERM and SIGHUP into a cancelled task, which saves what it has.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use nqueens::Cancel;
use signal_hook::consts::signal;

/// Results are written ten times a second, so by then all is saved even if a driver will not let go.
const GRACE: Duration = Duration::from_millis(800);

static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub fn cancel_on_signal() -> Cancel {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut stopping = vec![signal::SIGINT, signal::SIGTERM];
    #[cfg(unix)]
    {
        stopping.extend((!is_ignored(signal::SIGHUP)).then_some(signal::SIGHUP));
        // Caught, a limit on file size fails the write as a full disk does, and does not kill us.
        signal_hook::flag::register(signal::SIGXFSZ, Arc::default()).expect("SIGXFSZ can be caught");
    }
    let flag = Arc::new(AtomicBool::new(false));
    for number in stopping {
        signal_hook::flag::register_usize(number, Arc::clone(&RECEIVED), number as usize).expect("these can be caught");
        signal_hook::flag::register(number, Arc::clone(&flag)).expect("these can be caught");
    }
    // Without this thread a signal still stops the task, only with no deadline.
    let _ = thread::Builder::new().spawn(|| {
        while RECEIVED.load(Ordering::Relaxed) == 0 {
            thread::sleep(Duration::from_millis(25));
        }
        thread::sleep(GRACE);
        signal_hook::low_level::exit(exit_code().into());
    });
    flag.into()
}

/// 128 plus the number of the signal, as shells report it.
pub fn exit_code() -> u8 {
    128 + RECEIVED.load(Ordering::Relaxed) as u8
}

/// `nohup` ignores SIGHUP before it starts us, and a handler would undo that.
#[cfg(unix)]
fn is_ignored(number: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(number, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
