//! What the GPU engines of the two bulk methods share.

pub mod lister;
