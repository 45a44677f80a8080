//! Lets an engine await a submission.
//!
//! A browser calls wgpu's callbacks by itself. Natively they run only inside `Device::poll`, which blocks, so a
//! thread does that in the engine's place.

use std::thread;
use std::time::Duration;

use super::Gpu;
use crate::error::Result;
use crate::seam::settings::Runtime;
use crate::seam::workers::no_thread;

/// A submission aims at 30 ms, so one that takes this long has hung.
const PATIENCE: Duration = Duration::from_secs(120);

struct Request {
    gpu: Gpu,
    submission: Option<wgpu::SubmissionIndex>,
    reply: flume::Sender<Result<()>>,
}

impl Request {
    fn serve(self) {
        let Self { gpu, submission, reply } = self;
        let wait = wgpu::PollType::Wait { submission_index: submission, timeout: Some(PATIENCE) };
        let polled = gpu.guard(|| gpu.device.poll(wait));
        let outcome = polled.and_then(|status| status.map(drop).map_err(|error| gpu.fail(&error.to_string())));
        // The engine must be the last to hold the device: closing it here could race with the end of the process.
        drop(gpu);
        // Nobody listens if the engine was dropped in the meantime.
        let _ = reply.send(outcome);
    }
}

/// Its thread, if it has one, ends when it is dropped.
pub struct Waiter(Option<flume::Sender<Request>>);

impl Waiter {
    pub fn new(runtime: Runtime) -> Result<Self> {
        if runtime == Runtime::EventLoop {
            return Ok(Self(None));
        }
        let (sender, requests) = flume::unbounded();
        thread::Builder::new().spawn(move || requests.into_iter().for_each(Request::serve)).map_err(no_thread)?;
        Ok(Self(Some(sender)))
    }

    /// Sees to it that the callbacks of a submission run.
    pub async fn see_through(&self, gpu: &Gpu, submission: Option<wgpu::SubmissionIndex>) -> Result<()> {
        let Some(requests) = &self.0 else { return Ok(()) };
        let (reply, outcome) = flume::bounded(1);
        // A request that cannot be sent drops its `reply`, which shows below.
        let _ = requests.send(Request { gpu: gpu.clone(), submission, reply });
        outcome.recv_async().await.unwrap_or_else(|_| Err(gpu.fail("the thread that waits for it has ended")))
    }
}
