//! The engines. Each returns a witness, which the caller checks, or `None` for "not executable".

mod enumerate;
mod lazy;
mod polynomial;
mod uniform;

use std::time::Instant;

pub use uniform::{Encoding, Meaning};

use crate::{Deadline, Engine, Model, Stats, StopReason, Test, Witness};

pub(crate) type Found = Result<Option<Witness>, StopReason>;

/// The engine that `auto` stands for.
pub(crate) fn pick(_test: &Test, model: &Model) -> Engine {
    if polynomial::is_linear(model) { Engine::Polynomial } else { Engine::Lazy }
}

pub(crate) fn run(
    engine: Engine,
    test: &Test,
    model: &Model,
    deadline: Deadline,
    stats: &mut Stats,
) -> Found {
    deadline.check()?;
    match engine {
        Engine::Enumerate => timed(&mut stats.solving, || enumerate::decide(test, model, deadline)),
        Engine::Lazy => lazy::decide(test, model, deadline, stats),
        Engine::Uniform => uniform::decide(test, model, deadline, stats),
        Engine::Polynomial => {
            timed(&mut stats.solving, || polynomial::decide(test, model, deadline))
        }
        Engine::Auto => run(pick(test, model), test, model, deadline, stats),
    }
}

/// Adds the time that `work` takes to `seconds`.
pub(crate) fn timed<T>(seconds: &mut f64, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *seconds += start.elapsed().as_secs_f64();
    result
}
