//! An open GPU, with the kernels that it has compiled.

use std::collections::HashMap;
use std::sync::Arc;

use super::capacity::Capacity;
use super::report::{Sent, words_for};
use super::shader::{self, Dialect};
use crate::error::Result;
use crate::gpu::{Dispatcher, Gpu, Kernel};
use crate::methods::bulk::gpu::host::{MOST_JOBS, Variant};

pub struct Card {
    pub gpu: Gpu,
    pub capacity: Capacity,
    pub dialect: Dialect,
    pub dispatcher: Dispatcher<Sent>,
    kernels: HashMap<String, Arc<Kernel>>,
}

impl Card {
    pub fn new(gpu: Gpu, dialect: Dialect, capacity: Capacity) -> Result<Self> {
        let dispatcher = Dispatcher::new(&gpu, words_for(MOST_JOBS))?;
        Ok(Self { gpu, capacity, dialect, dispatcher, kernels: HashMap::new() })
    }

    pub fn tally(&mut self, variant: Variant) -> Result<Arc<Kernel>> {
        let (Capacity { size, workgroup_sizes, .. }, dialect) = (self.capacity, self.dialect);
        let lanes = workgroup_sizes.of(size, variant);
        self.kernel(variant.to_string(), lanes, || shader::tally(size, variant, lanes, dialect))
    }

    pub fn multiply(&mut self) -> Result<Arc<Kernel>> {
        let lanes = self.capacity.workgroup_sizes.of(self.capacity.size, Variant::AnyDepth);
        self.kernel("multiply".into(), lanes, || shader::multiply(lanes))
    }

    /// Compiles a kernel when it is first asked for.
    fn kernel(&mut self, name: String, lanes: u32, source: impl FnOnce() -> String) -> Result<Arc<Kernel>> {
        if !self.kernels.contains_key(&name) {
            self.kernels.insert(name.clone(), Arc::new(self.gpu.compile(&source(), &name, lanes)?));
        }
        Ok(Arc::clone(&self.kernels[&name]))
    }

    pub fn compiled(&self) -> impl ExactSizeIterator<Item = &String> {
        self.kernels.keys()
    }
}
