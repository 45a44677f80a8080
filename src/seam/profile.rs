//! Where the time of a GPU goes.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Collects a [`Profile`] of each GPU that is opened with it in [`crate::GpuSettings::profiler`]. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Profiler(Arc<Mutex<Vec<Arc<Mutex<Profile>>>>>);

/// What one GPU did, from when it was opened to its last result.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Profile {
    /// The adapter's model.
    pub device: String,
    /// The whole span.
    pub elapsed: Duration,
    /// How long the host spent compiling shaders. Some drivers compile only at the first use, which is not counted here.
    pub compiling: Duration,
    /// How long the GPU had work that the host had not yet read back. For the rest, it waited for the host.
    pub supplied: Duration,
    /// The time of each kernel by the GPU's own clock. Empty if the adapter has no timestamp queries.
    pub kernels: BTreeMap<String, Duration>,
}

impl Profiler {
    /// The profiles since the last call, in the order in which their GPUs were opened.
    pub fn take(&self) -> Vec<Profile> {
        self.0.lock().unwrap().drain(..).map(|profile| profile.lock().unwrap().clone()).collect()
    }

    pub(crate) fn begin(&self, device: &str) -> Arc<Mutex<Profile>> {
        let profile = Arc::new(Mutex::new(Profile { device: device.into(), ..Default::default() }));
        self.0.lock().unwrap().push(Arc::clone(&profile));
        profile
    }
}

impl PartialEq for Profiler {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Profiler {}
