//! Work of any kind, so that one queue and one feed serve every method.

use std::any::Any;
use std::fmt::{self, Display};
use std::sync::Arc;

/// A piece of some method, or a symmetric search. Its text is that of what it holds.
#[derive(Clone)]
pub struct Work(Arc<dyn Content>);

trait Content: Any + Display + Send + Sync {}

impl<T: Any + Display + Send + Sync> Content for T {}

impl Work {
    pub fn new(content: impl Any + Display + Send + Sync) -> Self {
        Self(Arc::new(content))
    }

    /// `None` if it holds another kind of work.
    pub fn get<T: Any>(&self) -> Option<&T> {
        <dyn Any>::downcast_ref(&*self.0)
    }
}

impl Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
