//! Exploring the runs of a program.

mod all;
mod configuration;
mod deadlock;
mod drawing;
mod local_first;
mod maximal;
mod merge;
mod structure;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::Serialize;
use xilab_models::Test;

#[cfg(test)]
pub(crate) use all::{Visit, for_each_run};
use configuration::Configuration;
pub use drawing::{Drawing, draw};
use structure::Structure;

use crate::findings::{Failures, Findings};
use crate::limits::Budget;
use crate::machine::{Machine, Mode, State, Step};
use crate::{Bound, Failure, Limits, Outcome, Program, Verdict};

/// Which runs to make.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// Every interleaving.
    All,
    /// One for each maximal configuration of the event structure.
    Unfolding,
    /// Few that cover every event. They reach every local state, and so every failure of a
    /// single thread, and a deadlock if there is any, but not every outcome.
    Lfs,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What [`explore`] found.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Exploration {
    /// How it searched.
    pub method: Method,
    /// Whether no run of the program fails.
    pub verdict: Verdict,
    /// The bound that left the search incomplete.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Bound>,
    /// The runs that it made.
    pub executions: u64,
    /// The events besides the root.
    pub events: usize,
    /// The distinct local states between steps, summed over the threads.
    pub local_states: usize,
    /// One for each thread, statement and kind of fault.
    pub failures: Vec<Failure>,
    /// The outcomes of the runs that it made.
    pub outcomes: Vec<Outcome>,
    /// The distinct tests of those runs, from [`explore_into_tests`] only.
    #[serde(skip)]
    pub tests: Vec<Test>,
}

/// Explores a program under sequential consistency.
pub fn explore(program: &Program, method: Method, limits: &Limits) -> Exploration {
    search(program, method, limits, Findings::new(false))
}

/// Like [`explore`], and keeps the runs as tests.
pub fn explore_into_tests(program: &Program, method: Method, limits: &Limits) -> Exploration {
    search(program, method, limits, Findings::new(true))
}

fn search(
    program: &Program,
    method: Method,
    limits: &Limits,
    mut findings: Findings,
) -> Exploration {
    let budget = Budget::new(limits);
    let machine = &mut Machine::new(program, &budget, Mode::Parallel);
    let mut events = 0;
    let end = findings.start(machine).and_then(|initial| {
        let (mut structure, mut configuration) = Structure::root(machine, &initial);
        let end = run(machine, method, &initial, &mut structure, &mut configuration, &mut findings);
        events = structure.events.len();
        end
    });
    findings.failures.close(end);
    Exploration {
        method,
        verdict: Verdict::of(findings.failures.any(), findings.failures.bound),
        reason: findings.failures.bound,
        executions: findings.executions,
        events,
        local_states: machine.locals().len(),
        failures: findings.failures.list(),
        outcomes: findings.take_outcomes(machine),
        tests: findings.take_tests(machine),
    }
}

fn run(
    machine: &mut Machine,
    method: Method,
    initial: &State,
    structure: &mut Structure,
    configuration: &mut Configuration,
    findings: &mut Findings,
) -> Result<(), Bound> {
    if method == Method::All {
        return all::explore_all(machine, initial, structure, configuration, findings);
    }
    local_first::unfold(machine, structure, configuration, &mut findings.failures)?;
    let budget = machine.budget;
    let execute = |maximal: &Configuration| {
        budget.visit("runs")?;
        findings.execute(machine, initial, &structure.steps(maximal))
    };
    if method == Method::Unfolding {
        return maximal::for_each_maximal(structure, configuration, budget, execute);
    }
    merge::for_each_merged(structure, configuration, budget, execute)?;
    if !findings.failures.any_deadlock()
        && deadlock::find_deadlock(machine, structure, configuration)?
    {
        configuration.complete(structure);
        findings.execute(machine, initial, &structure.steps(configuration))?;
    }
    Ok(())
}

/// Visits one run from each class of equivalent interleavings.
pub(crate) fn for_each_class(
    machine: &mut Machine,
    mut visit: impl FnMut(&mut Machine, &[&Step]) -> Result<(), Bound>,
) -> Result<(), Bound> {
    let (budget, initial) = (machine.budget, State::initial(machine)?);
    let (mut structure, mut configuration) = Structure::root(machine, &initial);
    let mut failures = Failures::default();
    local_first::unfold(machine, &mut structure, &mut configuration, &mut failures)?;
    maximal::for_each_maximal(&structure, &mut configuration, budget, |maximal| {
        budget.visit("runs")?;
        visit(machine, &structure.steps(maximal))
    })?;
    failures.bound.map_or(Ok(()), Err)
}
