//! Deciding a test: the choice of engine, and the check of its witness.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::{Deadline, Model, Scope, StopReason, Test, Witness, engine};

/// The most operations in all the views of one witness: 4 GB.
const MAX_WITNESS: usize = 1_000_000_000;

/// A view itself takes as much memory as this many of its operations.
const VIEW_WORDS: usize = 20;

/// A way of deciding tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Engine {
    /// Picks another from the model and the test's shape.
    #[default]
    Auto,
    /// SAT chooses the sources and graphs do the ordering: for everything large.
    Lazy,
    /// The talk's cubic SAT encoding.
    Uniform,
    /// The algorithms for the P cells of the table.
    Polynomial,
    /// Every execution and view, by the definitions: for tiny tests.
    Enumerate,
}

impl Engine {
    /// All engines.
    pub const ALL: &[Engine] =
        &[Engine::Auto, Engine::Lazy, Engine::Uniform, Engine::Polynomial, Engine::Enumerate];
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Engine {
    type Err = String;

    fn from_str(name: &str) -> Result<Engine, String> {
        let found = Engine::ALL.iter().find(|engine| engine.to_string().eq_ignore_ascii_case(name));
        found
            .copied()
            .ok_or_else(|| format!("the engines are {}", itertools::join(Engine::ALL, ", ")))
    }
}

/// How to decide. The default is the `auto` engine without a time limit.
#[derive(Clone, Debug, Default)]
pub struct Options {
    engine: Engine,
    pub(crate) timeout: Option<Duration>,
}

impl Options {
    /// Uses this engine.
    pub fn engine(mut self, engine: Engine) -> Options {
        self.engine = engine;
        self
    }

    /// Gives up on a decision after this long.
    pub fn timeout(mut self, timeout: impl Into<Option<Duration>>) -> Options {
        self.timeout = timeout.into();
        self
    }
}

/// The answer to the testing problem.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// The test can run, and the checker has accepted this witness.
    Executable(Witness),
    /// No execution meets the model's conditions.
    NotExecutable,
    /// The engine stopped first.
    Unknown(StopReason),
}

impl Verdict {
    /// Whether the test is executable, if that is known.
    pub fn is_executable(&self) -> Option<bool> {
        match self {
            Verdict::Executable(_) => Some(true),
            Verdict::NotExecutable => Some(false),
            Verdict::Unknown(_) => None,
        }
    }

    /// `executable`, `not-executable` or `unknown`.
    pub fn name(&self) -> &'static str {
        match self {
            Verdict::Executable(_) => "executable",
            Verdict::NotExecutable => "not-executable",
            Verdict::Unknown(_) => "unknown",
        }
    }
}

/// Where the time of a decision went, in seconds, and how much the solver was given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Stats {
    /// Before the solver: the root order and probing, or the uniform encoding.
    pub probing: f64,
    /// In CaDiCaL, or in the search of an engine without a solver.
    pub solving: f64,
    /// Looking for conflicts in the solver's choices, and linearising.
    pub refining: f64,
    /// In the witness checker.
    pub certifying: f64,
    /// Calls of the solver.
    pub rounds: u64,
    /// Clauses given to it.
    pub clauses: u64,
}

impl Stats {
    pub(crate) fn add(&mut self, other: &Stats) {
        self.probing += other.probing;
        self.solving += other.solving;
        self.refining += other.refining;
        self.rounds += other.rounds;
        self.clauses += other.clauses;
    }
}

/// A verdict and how it was reached.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decision {
    /// The answer.
    pub verdict: Verdict,
    /// The engine that gave it; never `Auto`.
    pub engine: Engine,
    /// The whole time taken.
    pub elapsed: Duration,
    /// Its parts.
    pub stats: Stats,
}

/// Decides whether `test` is executable under `model`, from that model's conditions alone.
pub fn decide(test: &Test, model: &Model, options: &Options) -> Decision {
    let start = Instant::now();
    let deadline = Deadline::after(options.timeout);
    let engine = match options.engine {
        Engine::Auto => engine::pick(test, model),
        engine => engine,
    };
    let mut stats = Stats::default();
    let found = answerable(test, model)
        .and_then(|()| engine::run(engine, test, model, deadline, &mut stats));
    let verdict = match found {
        Ok(Some(witness)) => {
            let checked =
                engine::timed(&mut stats.certifying, || witness.check_until(test, model, deadline));
            match (checked, deadline.check()) {
                (Ok(()), _) => Verdict::Executable(witness),
                (Err(_), Err(stop)) => Verdict::Unknown(stop),
                (Err(rejection), Ok(())) => {
                    Verdict::Unknown(StopReason::Fault(rejection.to_string()))
                }
            }
        }
        Ok(None) => Verdict::NotExecutable,
        Err(stop) => Verdict::Unknown(stop),
    };
    Decision { verdict, engine, elapsed: start.elapsed(), stats }
}

/// Fails where the question has no answer under this model, or no witness that can be stored.
pub(crate) fn answerable(test: &Test, model: &Model) -> Result<(), StopReason> {
    if !test.finals().is_empty() && !model.has_final_memory() {
        return Err(StopReason::Unsupported(format!(
            "{model} has no single write order per variable, so it has no final memory"
        )));
    }
    let writes = test.operations().iter().filter(|operation| operation.is_write()).count();
    let per_process = match model.views().map(|views| views.scope) {
        Some(Scope::Process) => writes,
        Some(Scope::ProcessVariable) => writes + VIEW_WORDS * writes.min(test.variable_count()),
        _ => 0,
    };
    if per_process.saturating_mul(test.process_count()) > MAX_WITNESS {
        return Err(StopReason::TooLarge(format!(
            "the views of a witness hold at most {MAX_WITNESS} operations in all"
        )));
    }
    Ok(())
}
