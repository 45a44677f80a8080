//! The engine under both methods. A software driver takes a fifth of a second to compile each variant, so most tests
//! keep to one class.

mod counts;
mod homes;
mod kernel;
mod limits;
mod measure;
mod model;
mod support;
