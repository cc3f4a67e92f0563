//! What one entry of a file asks.

use std::time::{Duration, Instant};

use super::ParseError;
use crate::{Deadline, Decision, Engine, Model, Options, Stats, StopReason, Test, Verdict, decide};

/// One named entry of a file. Mostly that is one test. A litmus condition with a disjunction or
/// a free read stands for several, and asks whether any of them is executable.
#[derive(Clone, Debug)]
pub struct Query {
    pub(super) name: String,
    pub(super) tests: Result<Vec<Test>, ParseError>,
    pub(super) notes: Vec<String>,
}

impl From<Test> for Query {
    fn from(test: Test) -> Query {
        Query { name: test.name().to_owned(), tests: Ok(vec![test]), notes: Vec::new() }
    }
}

impl Query {
    pub(super) fn refused(name: &str, refusal: ParseError) -> Query {
        Query { name: name.to_owned(), tests: Err(refusal), notes: Vec::new() }
    }

    /// The entry's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its tests, or the line that is outside these models, such as a fence. A condition that
    /// no values satisfy has no tests.
    pub fn tests(&self) -> Result<&[Test], ParseError> {
        self.tests.as_deref().map_err(Clone::clone)
    }

    /// Where the tests read differently from the file, as for an initial value other than 0.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Decides the tests in turn, under one time limit, and returns the first executable one
    /// beside the decision. A refused entry is unknown.
    pub fn decide(&self, model: &Model, options: &Options) -> (Decision, Option<&Test>) {
        let start = Instant::now();
        let deadline = Deadline::after(options.timeout);
        let mut all = Decision {
            verdict: Verdict::NotExecutable,
            engine: Engine::Enumerate,
            elapsed: Duration::ZERO,
            stats: Stats::default(),
        };
        if let Err(refusal) = &self.tests {
            all.verdict = Verdict::Unknown(StopReason::Unsupported(refusal.to_string()));
        }
        let mut executable = None;
        for test in self.tests.iter().flatten() {
            let Decision { verdict, engine, stats, .. } =
                decide(test, model, &options.clone().timeout(deadline.remaining()));
            all.engine = engine;
            all.stats.probing += stats.probing;
            all.stats.solving += stats.solving;
            all.stats.refining += stats.refining;
            all.stats.certifying += stats.certifying;
            all.stats.rounds += stats.rounds;
            all.stats.clauses += stats.clauses;
            executable = matches!(verdict, Verdict::Executable(_)).then_some(test);
            if !matches!(verdict, Verdict::NotExecutable) {
                all.verdict = verdict;
            }
            if executable.is_some() || matches!(all.verdict, Verdict::Unknown(StopReason::Timeout))
            {
                break;
            }
        }
        all.elapsed = start.elapsed();
        (all, executable)
    }
}
