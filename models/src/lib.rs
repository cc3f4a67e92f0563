//! The testing problem of weak memory models: given each process's reads and writes with
//! their values, can they run under a model?
//!
//! ```
//! use xilab_models::{Model, Options, Verdict, decide, parse_xi};
//!
//! let tests = parse_xi("(w,x,1).(r,y,0) \n (w,y,1).(r,x,0)", "SB")?;
//! let under = |name| decide(&tests[0], Model::named(name).unwrap(), &Options::default());
//! assert!(matches!(under("SC").verdict, Verdict::NotExecutable));
//! assert!(matches!(under("TSO").verdict, Verdict::Executable(_)));
//! # Ok::<(), xilab_models::ParseError>(())
//! ```

mod decide;
mod draw;
mod engine;
mod explain;
mod format;
mod model;
pub mod sat;
mod separate;
mod solver_answer;
mod stop;
mod test;
mod trace;
mod witness;

pub use decide::{Decision, Engine, Options, Stats, Verdict, decide};
pub use draw::Picture;
pub use engine::{Encoding, Meaning};
pub use explain::{Explanation, explain};
pub use format::{Format, ParseError, Query, Unwritable, parse_xi};
pub use model::{InvalidModel, Model, Relation, Scope, Views};
pub use separate::{Separation, separate};
pub use solver_answer::SolverAnswer;
pub use stop::{Deadline, StopReason};
pub use test::{Kind, OpId, Operation, Test, TestBuilder, Value, Variable};
pub use trace::{InvalidTrace, Machine, RandomTrace};
pub use witness::{Rejection, SavedWitness, Source, View, Witness};
