//! Running a given schedule.

use serde::Serialize;

use crate::findings::Findings;
use crate::limits::Budget;
use crate::machine::{Machine, Mode, State, Status, Step};
use crate::outcome::final_values;
use crate::{Bound, Failure, Limits, Program, Schedule, Unfit, Values, Verdict};

/// One run, step by step.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Run {
    /// `Fails` if this run has a failure, and `Unknown` if a bound cut it.
    pub verdict: Verdict,
    /// That bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Bound>,
    /// The steps in order.
    pub steps: Vec<RunStep>,
    /// What failed.
    pub failures: Vec<Failure>,
    /// The final values, if every thread finished.
    pub outcome: Option<Values>,
    /// The threads that could still take a step.
    pub ready: Vec<String>,
    /// The threads that an `assume` stopped.
    pub discarded: Vec<String>,
}

/// One step of a [`Run`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct RunStep {
    /// Who took it.
    pub thread: String,
    /// The line of its statement.
    pub line: usize,
    /// What it did, in words.
    pub action: String,
}

/// Runs a schedule that `explore` or `pasts` gave.
pub fn replay(program: &Program, schedule: &Schedule) -> Result<Run, Unfit> {
    let budget = Budget::new(&Limits::default());
    Ok(follow(&mut Machine::new(program, &budget, Mode::Parallel), schedule)?.run)
}

pub struct Followed {
    pub run: Run,
    pub steps: Vec<Step>,
    pub state: State,
}

impl From<Bound> for Unfit {
    fn from(bound: Bound) -> Self {
        Self(bound.to_string())
    }
}

pub fn follow(machine: &mut Machine, schedule: &Schedule) -> Result<Followed, Unfit> {
    let mut findings = Findings::default();
    let mut state = findings.start(machine)?;
    let mut failures = findings.failures;
    let mut steps = Vec::new();
    for (turn, number) in schedule.0.iter().zip(1..) {
        let unfit =
            |problem: &str| Unfit(format!("step {number} of the schedule: `{turn}` {problem}"));
        let mut tasks = state.locals().map(|id| machine.local(id).task);
        let task = tasks.find(|&task| machine.name(task) == turn.thread);
        drop(tasks);
        let task = task.ok_or_else(|| unfit("is no thread or started iteration"))?;
        let step = state.step(machine, task, &turn.choices)?;
        let step = step.ok_or_else(|| unfit("has ended or is waiting"))?;
        if step.choices() != turn.choices {
            return Err(unfit("needs one 0 or 1 after a colon for each `*` of its step"));
        }
        machine.budget.keep(step.bytes())?;
        state.apply(machine, &step);
        let so_far = || Schedule(schedule.0[..number].to_vec());
        failures.check_locals(machine, step.locals.iter().copied(), so_far)?;
        steps.push(step);
    }
    failures.check_deadlock(machine, &state, || schedule.clone())?;
    let ready = state.ready(machine)?;
    let name = |task| machine.name(task).to_owned();
    let show = |step: &Step| RunStep {
        thread: name(step.task),
        line: machine.program.line(step.pc),
        action: machine.describe(step),
    };
    let locals = state.locals().map(|id| machine.local(id));
    let run = Run {
        verdict: Verdict::of(failures.any(), failures.bound),
        reason: failures.bound,
        steps: steps.iter().map(show).collect(),
        failures: failures.list(),
        outcome: (state.finished(machine))
            .then(|| Values::namer(machine.program)(final_values(machine, &state))),
        ready: ready.into_iter().map(name).collect(),
        discarded: locals.filter(|l| l.status == Status::Discarded).map(|l| name(l.task)).collect(),
    };
    Ok(Followed { run, steps, state })
}
