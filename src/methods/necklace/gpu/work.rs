//! What the necklace kernels read of a batch, besides its placements.

use bytemuck::{Pod, Zeroable};

use crate::methods::bulk::gpu::batch;
use crate::methods::bulk::gpu::route::Route;
use crate::methods::bulk::gpu::walk::Walk;

/// The work of one workgroup in a tally. Twin of `Task` in `shaders/necklace_tally.wgsl`, which spells out its bits.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Task {
    pub first_placement: u32,
    pub count_and_files: u32,
    pub route: u32,
    pub row_and_slide: u32,
}

impl Task {
    pub fn placements(self) -> u32 {
        self.count_and_files & 0xffff
    }
}

/// The work of one workgroup in the last pass. Twin of `Product` in `shaders/necklace_multiply.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Product {
    pub views: [u32; 2],
    pub strides: [u32; 2],
    pub spans: [u32; 2],
    pub first_strand: u32,
    pub strand_count: u32,
    pub white_moves: u32,
    pub turns: u32,
    pub weights: u32,
    pub job: u32,
}

/// The tasks that one variant of the kernel runs.
pub struct Tally {
    pub walk: Walk,
    /// A guess at the steps that a lane takes for one of their placements.
    pub steps_per_placement: f64,
    pub tasks: Vec<Task>,
}

#[derive(Default)]
pub struct Work {
    pub tallies: Vec<Tally>,
    pub routes: Vec<Route>,
    pub products: Vec<Product>,
    /// The even strands of each job part. Bits 0 to 15: white's files. Bits 16 and 17: their weight.
    pub strands: Vec<u32>,
}

/// How long the vectors of some work were.
pub struct Mark {
    tasks: Vec<usize>,
    routes: usize,
    products: usize,
    strands: usize,
}

impl Work {
    pub fn bytes(&self) -> usize {
        let tasks: usize = self.tallies.iter().map(|tally| size_of_val(&*tally.tasks)).sum();
        tasks + size_of_val(&*self.routes) + size_of_val(&*self.products) + size_of_val(&*self.strands)
    }

    pub fn mark(&self) -> Mark {
        let tasks = self.tallies.iter().map(|tally| tally.tasks.len()).collect();
        Mark { tasks, routes: self.routes.len(), products: self.products.len(), strands: self.strands.len() }
    }

    /// Drops all that was added since.
    pub fn return_to(&mut self, mark: Mark) {
        self.tallies.truncate(mark.tasks.len());
        self.tallies.iter_mut().zip(mark.tasks).for_each(|(tally, len)| tally.tasks.truncate(len));
        self.routes.truncate(mark.routes);
        self.products.truncate(mark.products);
        self.strands.truncate(mark.strands);
    }
}

impl batch::Work for Work {
    fn clear(&mut self) {
        self.return_to(Mark { tasks: Vec::new(), routes: 0, products: 0, strands: 0 });
    }
}
