//! Which nodes of a graph lead to which. The answers may miss paths, but never invent one.

mod clocks;
mod latest;
mod nearby;

pub use latest::Reach;
pub use nearby::Nearby;
