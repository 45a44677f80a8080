//! `--profile`: where the time of each GPU went.

use std::cmp::Reverse;
use std::sync::LazyLock;
use std::time::Duration;

use nqueens::{Profile, Profiler};

use super::output;
use super::table::{Align, Table};

/// One for the process, so that a command that fails or is stopped still shows what it measured.
pub static PROFILER: LazyLock<Profiler> = LazyLock::new(Profiler::default);

pub fn show_all() {
    for profile in PROFILER.take().iter().filter(|profile| !profile.elapsed.is_zero()) {
        output::say("profile", describe(profile).trim_end());
    }
}

fn describe(profile: &Profile) -> String {
    let share = |time: Duration| format!("{:.1}%", 100.0 * time.div_duration_f64(profile.elapsed));
    let busy: Duration = profile.kernels.values().sum();
    let mut kernels: Vec<(&str, Duration)> = profile.kernels.iter().map(|(name, &time)| (&**name, time)).collect();
    kernels.sort_by_key(|&(_, time)| Reverse(time));
    let (verdict, rest) = if kernels.is_empty() {
        (format!("had work for {} of", share(profile.supplied)), "on the GPU, which has no timestamp queries")
    } else {
        (format!("was busy for {} of", share(busy)), "uploads, clears and gaps")
    };
    let others = [
        (rest, profile.supplied.saturating_sub(busy)),
        ("waiting for the host", profile.elapsed.saturating_sub(profile.supplied)),
    ];
    let row = |(what, time): (&str, Duration)| vec![what.into(), format!("{:.3}", time.as_secs_f64()), share(time)];
    let columns = [("Time went to", Align::Left), ("Seconds", Align::Right), ("Share", Align::Right)];
    let [elapsed, compiling] = [profile.elapsed, profile.compiling].map(|time| output::duration(time.as_secs_f64()));
    let table = Table::new(&columns, kernels.into_iter().chain(others).map(row)).text();
    format!(
        "{} {verdict} {elapsed}; the host compiled shaders for {compiling}\n{table}",
        output::printable(&profile.device)
    )
}
