//! Choosing among alternative pasts: varied runs without varied schedules.

mod order;
mod past;
mod run;
#[cfg(test)]
mod tests;

use fastrand::Rng;
use serde::Serialize;
use xilab_models::{Model, Options, Test, decide};

use crate::findings::{Failures, Findings};
use crate::limits::Budget;
use crate::machine::{Machine, Mode, State, Step};
use crate::{Bound, Failure, Limits, Outcome, Program};

/// What some runs came to.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Sample {
    /// The runs that were made.
    pub runs: u64,
    /// The bound that cut a run, or ended the runs early.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Bound>,
    /// One for each thread, statement and kind of fault.
    pub failures: Vec<Failure>,
    /// The outcomes of the runs that finished.
    pub outcomes: Vec<Outcome>,
}

/// What [`pasts`] found.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Pasts {
    /// The runs with substituted values.
    #[serde(flatten)]
    pub substituted: Sample,
    /// As many runs of a plain random scheduler.
    pub random: Sample,
    /// The distinct tests of the runs with substituted values.
    #[serde(skip)]
    pub tests: Vec<Test>,
    /// How many of them the SC checker accepted in time.
    pub accepted_tests: usize,
    /// How many it rejected, which would be a fault in this crate.
    pub rejected_tests: usize,
}

/// Runs a program `runs` times, giving each read a visible write at random.
pub fn pasts(program: &Program, runs: u64, seed: u64, limits: &Limits) -> Pasts {
    let budget = Budget::new(limits);
    let (mut substituted, tests) =
        sample(program, &budget, runs, seed, Findings::new(true), run::substituting);
    // Each sampler has its own time, so that a slow one leaves something to compare with.
    let budget = Budget::new(limits);
    let (random, _) =
        sample(program, &budget, substituted.runs, seed, Findings::new(false), run::at_random);
    let sc = Model::named("SC").expect("SC is built in");
    let (mut accepted_tests, mut rejected_tests) = (0, 0);
    for test in &tests {
        let options = Options::default().timeout(budget.deadline.remaining());
        match decide(test, sc, &options).verdict.is_executable() {
            Some(true) => accepted_tests += 1,
            Some(false) => rejected_tests += 1,
            None => {
                substituted.reason.get_or_insert(Bound::Unchecked);
                break;
            }
        }
    }
    Pasts { substituted, random, tests, accepted_tests, rejected_tests }
}

type Sampler = fn(&mut Machine, &State, &mut Failures, &mut Rng) -> Result<Vec<Step>, Bound>;

fn sample(
    program: &Program,
    budget: &Budget,
    runs: u64,
    seed: u64,
    mut findings: Findings,
    run: Sampler,
) -> (Sample, Vec<Test>) {
    let machine = &mut Machine::new(program, budget, Mode::Parallel);
    let mut rng = Rng::with_seed(seed);
    let end = findings.start(machine).and_then(|initial| {
        let kept = machine.locals().len();
        (0..runs).try_for_each(|_| {
            budget.visit("runs")?;
            machine.forget_locals(kept);
            let steps = run(machine, &initial, &mut findings.failures, &mut rng)?;
            findings.execute(machine, &initial, &Vec::from_iter(&steps))
        })
    });
    findings.failures.close(end);
    let sample = Sample {
        runs: findings.executions,
        reason: findings.failures.bound,
        failures: findings.failures.list(),
        outcomes: findings.take_outcomes(machine),
    };
    (sample, findings.take_tests(machine))
}
