//! An open GPU, with the kernels that it has compiled and what has been measured of it.

use std::collections::HashMap;
use std::sync::Arc;

use super::Report;
use super::capacity::Capacity;
use super::driver::Note;
use super::report::{MOST_JOBS, words_for};
use super::walk::{Descent, width};
use crate::error::Result;
use crate::gpu::{Adapter, Dispatcher, Gpu, Kernel, Lanes, with_prelude};

/// With fewer steps for each, lanes would spend much of a dispatch saving and resuming.
const LEAST_STEP_BUDGET: u32 = 512;

/// The text of a kernel, but for what all have in common.
pub struct Source {
    pub entry: &'static str,
    pub workgroup_size: u32,
    pub constants: Vec<(&'static str, u32)>,
    pub parts: Vec<String>,
}

impl Source {
    /// It names no board size, so boards with rows of one width have the same text.
    pub fn text(&self, width: u32) -> String {
        let common = [("WORKGROUP_SIZE", self.workgroup_size), ("WIDTH", width)];
        let constants: String =
            common.iter().chain(&self.constants).map(|(name, value)| format!("const {name} = {value}u;\n")).collect();
        let shared = include_str!("../../../../shaders/bulk.wgsl");
        with_prelude(&format!("{constants}{shared}\n{}", self.parts.join("\n")))
    }
}

pub struct Card {
    pub gpu: Gpu,
    pub capacity: Capacity,
    pub descent: Descent,
    pub lanes: Lanes,
    pub dispatcher: Dispatcher<Note>,
    kernels: HashMap<String, Arc<Kernel>>,
}

impl Card {
    pub fn new(gpu: Gpu, adapter: &Adapter, capacity: Capacity) -> Result<Self> {
        Ok(Self {
            descent: Descent::suiting(adapter),
            lanes: Lanes::new(capacity.first_lanes, capacity.most_lanes, LEAST_STEP_BUDGET),
            dispatcher: Dispatcher::new(&gpu, words_for(MOST_JOBS))?,
            kernels: HashMap::new(),
            capacity,
            gpu,
        })
    }

    /// Compiles the kernel of this name when it is first asked for.
    pub fn kernel(&mut self, name: String, source: impl FnOnce(Descent) -> Source) -> Result<Arc<Kernel>> {
        if !self.kernels.contains_key(&name) {
            let source = source(self.descent);
            let text = source.text(width(self.capacity.size));
            self.kernels.insert(name.clone(), Arc::new(self.gpu.compile(&text, source.entry, source.workgroup_size)?));
        }
        Ok(Arc::clone(&self.kernels[&name]))
    }

    pub fn compiled(&self) -> impl ExactSizeIterator<Item = &String> {
        self.kernels.keys()
    }

    /// Learns from a submission whose lanes used the fraction `load` of their step budget.
    /// If they were all the lanes, and none was short of work, it may raise their number.
    pub fn observe(&mut self, report: &Report, load: f64, lanes_were_busy: bool) {
        if !report.note.may_have_compiled {
            self.dispatcher.pace(report, load);
            if lanes_were_busy {
                self.dispatcher.grow(&mut self.lanes, report, load);
            }
        }
    }
}
