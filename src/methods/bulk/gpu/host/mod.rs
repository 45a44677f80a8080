//! From a piece to a batch. Each file imports only those before it.

pub mod tallied;

pub mod table;

pub mod homes;

pub mod variant;

pub mod reach;

pub mod task;

pub mod lister;

pub mod room;

pub mod batch;

pub mod order;

pub mod packer;

pub mod producer;
