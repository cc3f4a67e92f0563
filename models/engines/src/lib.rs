//! The engines, and the one door to CaDiCaL. What they find counts only once `xilab-check` has
//! accepted it.
//!
//! This is a part of `xilab-models`. Programs should use that crate, whose paths are kept.

mod answerable;
mod cat;
mod certify;
mod decide;
mod enumerate;
mod forward;
mod grouping;
mod lazy;
mod literal_pairs;
mod options;
mod outcome;
mod polynomial;
mod presolve;
mod query;
mod refute;
pub mod sat;
mod stats;
mod trace;
mod uniform;

pub use decide::{Decision, Verdict, decide};
pub use options::{Engine, Options};
#[doc(hidden)]
pub use polynomial::Algorithm;
pub use query::Query;
#[doc(hidden)]
pub use refute::refute_by_rules;
pub use stats::Stats;
pub use trace::{InvalidTrace, Machine, RandomTrace};
pub use uniform::{Encoding, Meaning};
