//! Parallel correctness: parallelism adds no outcome to a nondeterministic sequential program.

mod deterministic;
mod movers;
mod sequential;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde::Serialize;

use deterministic::Executions;
pub use deterministic::{BlockExecution, Determinism};
pub use movers::{AtomicBlock, Mover, Moves, Reduction};
use sequential::{Sequential, collect_outcomes};

use crate::language::code::Op;
use crate::limits::Budget;
use crate::machine::{Machine, Mode, State};
use crate::outcome::shared_values;
use crate::replay::{Followed, follow};
use crate::space::{Next, Space};
use crate::{Bound, Failure, Limits, Program, Run, Schedule, Unfit, Values, Verdict};

/// What [`ndseq`] found.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ParallelCorrectness {
    /// Whether parallelism adds no outcome, no run fails, and the deterministic blocks hold.
    pub verdict: Verdict,
    /// The bound that left a search incomplete.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Bound>,
    /// The outcomes of the parallel program.
    pub outcomes: Vec<ParallelOutcome>,
    /// How many outcomes of the sequential version were found.
    pub sequential_outcomes: usize,
    /// An outcome that the sequential version certainly lacks.
    pub counterexample: Option<ParallelOutcome>,
    /// The failures of the parallel program.
    pub failures: Vec<Failure>,
    /// One for each `deterministic` block.
    pub deterministic: Vec<Determinism>,
    /// The movers and atomic blocks. They explain, and the verdict does not rest on them.
    pub reduction: Reduction,
}

/// Final values of the shared variables, and how to get them.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ParallelOutcome {
    /// The values.
    pub values: Values,
    /// A parallel run.
    pub schedule: Schedule,
    /// A sequential run, if one was found.
    pub twin: Option<Schedule>,
}

/// A parallel run beside a sequential one with the same outcome.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Twins {
    /// `Fails` if the run has a failure, or an outcome that no sequential run has.
    pub verdict: Verdict,
    /// The bound that left this open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Bound>,
    /// The parallel run.
    pub run: Run,
    /// The sequential run.
    pub twin: Option<Run>,
}

/// Checks a program against its nondeterministic sequential version.
///
/// Movers are decided over integers of `bits` bits: by default as many as its runs need.
pub fn ndseq(program: &Program, bits: Option<u32>, limits: &Limits) -> ParallelCorrectness {
    let budget = Budget::new(limits);
    let sequential = Sequential::of(program, &budget);
    let parallel = Parallel::of(program, &budget.another(1), Mode::Parallel);
    // Lipton's argument passes through runs in which `&& *` is false, so their values must fit too.
    let annotated = program.code.iter().any(|i| i.op == Op::Choose { annotation: true });
    let width = match annotated && parallel.width.complete {
        true => Parallel::of(program, &budget.another(1), Mode::Free).width,
        false => parallel.width,
    };
    let mut name = Values::namer(program);
    let outcomes: Vec<_> = (parallel.outcomes.into_iter())
        .map(|(values, schedule)| {
            let twin = sequential.outcomes.get(&values).cloned();
            ParallelOutcome { values: name(values), schedule, twin }
        })
        .collect();
    let lonely = outcomes.iter().find(|outcome| outcome.twin.is_none());
    let reason = lonely.and(sequential.bound).or(parallel.bound);
    let counterexample = lonely.filter(|_| sequential.bound.is_none()).cloned();
    let fails = counterexample.is_some()
        || !parallel.failures.is_empty()
        || parallel.deterministic.iter().any(|block| block.verdict == Verdict::Fails);
    let bits = bits.unwrap_or(width.bits.max(4)).clamp(1, 64);
    ParallelCorrectness {
        verdict: Verdict::of(fails, reason),
        reason,
        outcomes,
        sequential_outcomes: sequential.outcomes.len(),
        counterexample,
        failures: parallel.failures,
        deterministic: parallel.deterministic,
        reduction: movers::reduce(
            program,
            &budget.another(1),
            bits,
            width.complete && width.bits <= bits,
        ),
    }
}

/// Runs a parallel schedule, and looks for its sequential twin if it runs to its end.
pub fn ndseq_run(program: &Program, schedule: &Schedule, limits: &Limits) -> Result<Twins, Unfit> {
    let unbounded = Budget::new(&Limits::default());
    let replay = |mode, schedule| follow(&mut Machine::new(program, &unbounded, mode), schedule);
    let Followed { run, state, .. } = replay(Mode::Parallel, schedule)?;
    if run.outcome.is_none() {
        return Ok(Twins { verdict: run.verdict, reason: run.reason, run, twin: None });
    }
    let sequential = Sequential::of(program, &Budget::new(limits));
    let twin = sequential.outcomes.get(&shared_values(program, &state));
    let twin = twin.map(|twin| replay(Mode::Free, twin)).transpose()?.map(|twin| twin.run);
    let reason = sequential.bound.filter(|_| twin.is_none());
    Ok(Twins {
        verdict: Verdict::of(twin.is_none() && reason.is_none(), reason),
        reason,
        run,
        twin,
    })
}

/// The bits that the values in all states need, and whether all states were seen.
#[derive(Clone, Copy, Default)]
struct Width {
    bits: u32,
    complete: bool,
}

#[derive(Default)]
struct Parallel {
    outcomes: BTreeMap<Vec<i64>, Schedule>,
    failures: Vec<Failure>,
    deterministic: Vec<Determinism>,
    width: Width,
    bound: Option<Bound>,
}

impl Parallel {
    fn of(program: &Program, budget: &Budget, mode: Mode) -> Self {
        let machine = &mut Machine::new(program, budget, mode);
        let start = match State::initial(machine) {
            Ok(initial) => (initial, ()),
            Err(bound) => return Self { bound: Some(bound), ..Self::default() },
        };
        let mut executions = Executions::new(machine);
        let mut space = Space::search(machine, start, |machine, edge| {
            executions.observe(machine, &edge).map(Next::Take)
        });
        let shared = space.nodes().flat_map(|(state, ())| &state.memory[..program.memory.len()]);
        let values = shared.chain(machine.locals().flat_map(|local| &local.stack));
        let bits = values.map(|&value| 65 - (value ^ (value >> 63)).leading_zeros()).max();
        let width = Width { bits: bits.unwrap_or(1), complete: space.failures.bound.is_none() };
        let deterministic = executions.check(machine, &mut space);
        space.check_endless();
        let mut outcomes = BTreeMap::new();
        let end = collect_outcomes(machine, &space, &mut outcomes);
        space.failures.close(end);
        Self {
            outcomes,
            failures: space.failures.list(),
            deterministic,
            width,
            bound: space.failures.bound,
        }
    }
}
