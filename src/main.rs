//! The `nqueens` command. All printing and all exit codes are in `cli`.

mod cli;

fn main() -> std::process::ExitCode {
    // Mesa's device-select layer looks for a display, and complains on stderr when there is none.
    if cfg!(target_os = "linux") && std::env::var_os("MESA_VK_DEVICE_SELECT").is_none() {
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    // wgpu panics when a device is lost. The library catches that and reports it as an error.
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("wgpu_core.rs")) {
            report_panic(panic);
        }
    }));
    cli::run()
}
