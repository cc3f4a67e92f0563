//! Linearizability of an object's operations, and the context switches that it takes to check.

mod cycle_count;
mod cycles;
mod history;
mod monitor;
mod orders;
mod shapes;
mod specification;
mod switches;
#[cfg(test)]
mod tests;

use serde::Serialize;

use cycles::Dependence;
use history::History;
use monitor::Monitor;
pub use orders::Linearisations;
use specification::Specification;
pub use switches::SwitchBounds;
use switches::{Switches, preemptions};

use crate::language::code::Op;
use crate::limits::Budget;
use crate::machine::{Machine, Mode, State};
use crate::replay::{Followed, follow};
use crate::space::{Next, Space};
use crate::{Bound, Failure, Limits, Program, Run, Schedule, Unfit, Verdict};

/// What [`linearize`] found.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Linearizability {
    /// Whether every history of these threads has a linearisation, and no run fails.
    pub verdict: Verdict,
    /// The bound that left the search incomplete.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Bound>,
    /// The states that it visited.
    pub states: usize,
    /// A run whose history has no linearisation.
    pub counterexample: Option<Trace>,
    /// The failures that it met.
    pub failures: Vec<Failure>,
    /// For each pair of up to four threads, and lastly for all threads.
    pub bounds: Vec<SwitchBounds>,
}

/// A run of an object, with its history and its cycles.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Trace {
    /// `Fails` if the run has a failure, or its history has no linearisation.
    pub verdict: Verdict,
    /// Its schedule, in which calls and returns are steps.
    pub schedule: Schedule,
    /// Its steps.
    pub run: Run,
    /// Its history.
    pub history: Linearisations,
    /// Its preempting context switches.
    pub switches: usize,
    /// Independent cycles, each as the numbers of pairs of dependent steps, from 1.
    pub cycles: Vec<Vec<[usize; 2]>>,
    /// A run with the same history and no more preemptions than there are cycles.
    pub reordered: Schedule,
    /// The preemptions of that run.
    pub reordered_switches: usize,
}

/// Checks the program's threads against its `spec`.
///
/// With `switches`, only runs with at most so many preemptions are explored, and the verdict
/// is `Holds` only if that left none out or CycleCount shows it to be enough.
pub fn linearize(
    program: &Program,
    switches: Option<usize>,
    limits: &Limits,
) -> Result<Linearizability, Unfit> {
    let budget = Budget::new(limits);
    let mut found = check(program, &budget, switches)?;
    found.bounds = switches::table(program, &budget);
    let enough = found.bounds.last().and_then(|all| all.cycle_count);
    if matches!((found.reason, enough), (Some(Bound::Switches(n)), Some(enough)) if n >= enough) {
        found.reason = None;
        found.verdict = Verdict::of(found.verdict == Verdict::Fails, None);
    }
    Ok(found)
}

/// Lists the linearisations of a history such as `α:insert(1); β:delete(); α:=true; β:=true`.
pub fn linearize_history(
    program: &Program,
    history: &str,
    limits: &Limits,
) -> Result<Linearisations, Unfit> {
    let budget = Budget::new(limits);
    let mut specification = Specification::of(program, &budget)?;
    let history = History::parse(specification.program, history)?;
    let found = orders::linearisations(&mut specification, &history);
    specification.check().map(|()| found)
}

/// Runs a schedule that [`linearize`] gave.
pub fn linearize_run(
    program: &Program,
    schedule: &Schedule,
    limits: &Limits,
) -> Result<Trace, Unfit> {
    let (budget, unbounded) = (Budget::new(limits), Budget::new(&Limits::default()));
    let mut specification = Specification::of(program, &budget)?;
    let machine = &mut object(program, &unbounded)?;
    let Followed { run, steps, .. } = follow(machine, schedule)?;
    let history = orders::linearisations(&mut specification, &History::of(machine, &steps));
    specification.check()?;
    let trace: Vec<_> = steps.iter().map(|step| (step.task, &step.footprint[..])).collect();
    let dependence = Dependence::of(program.threads.len(), &trace);
    let reordered: Vec<_> = dependence.reorder().into_iter().map(|step| &steps[step]).collect();
    let numbers =
        |cycle: Vec<cycles::Arc>| cycle.iter().map(|arc| [arc.before + 1, arc.after + 1]).collect();
    Ok(Trace {
        verdict: match (run.verdict, history.verdict) {
            (Verdict::Holds, worse) | (_, worse @ Verdict::Fails) | (worse, _) => worse,
        },
        schedule: schedule.clone(),
        run,
        history,
        switches: preemptions(machine, &Vec::from_iter(&steps))?,
        cycles: dependence.cycles().into_iter().map(numbers).collect(),
        reordered_switches: preemptions(machine, &reordered)?,
        reordered: machine.schedule(reordered),
    })
}

fn object<'p>(program: &'p Program, budget: &'p Budget) -> Result<Machine<'p>, Unfit> {
    if let Some(pc) = program.code.iter().position(|instruction| instruction.op == Op::Join) {
        let line = program.line(pc);
        return Err(Unfit(format!(
            "line {line}: `linearize` needs fixed threads, not `parallel for`"
        )));
    }
    Ok(Machine::new(program, budget, Mode::Object))
}

fn check(
    program: &Program,
    budget: &Budget,
    bound: Option<usize>,
) -> Result<Linearizability, Unfit> {
    let mut specification = Specification::of(program, budget)?;
    let machine = &mut object(program, budget)?;
    let (counterexample, failures, bounds) = Default::default();
    let mut found = Linearizability {
        verdict: Verdict::Unknown,
        reason: None,
        states: 0,
        counterexample,
        failures,
        bounds,
    };
    let start = match State::initial(machine) {
        Ok(state) => (state, (0, Switches::default())),
        Err(bound) => return Ok(Linearizability { reason: Some(bound), ..found }),
    };
    let (mut monitor, mut violation, mut left_out) = (Monitor::new(), None, None);
    let mut space = Space::search(machine, start, |machine, edge| {
        let (mut knowledge, mut switches) = *edge.memo;
        if let Some(bound) = bound {
            switches = switches.after(machine, edge.state, edge.step.task)?;
            if switches.count > bound {
                left_out = Some(Bound::Switches(bound));
                return Ok(Next::Skip);
            }
        }
        for mark in history::marks(program, edge.step) {
            let Some(next) =
                monitor.advance(&mut specification, knowledge, edge.step.task, mark)?
            else {
                violation = Some(edge.arrival());
                return Ok(Next::Stop);
            };
            knowledge = next;
        }
        Ok(Next::Take((knowledge, switches)))
    });
    specification.check()?;
    match &violation {
        Some(last) => {
            let schedule = completed(program, space.schedule(machine, Some(last)))?;
            let trace = linearize_run(program, &schedule, &Limits::default())?;
            assert_ne!(
                trace.history.verdict,
                Verdict::Holds,
                "the monitor rejected a good history"
            );
            found.counterexample = Some(trace);
        }
        None => space.check_endless(),
    }
    found.reason = space.failures.bound.or(left_out).filter(|_| violation.is_none());
    found.verdict = Verdict::of(violation.is_some() || space.failures.any(), found.reason);
    if found.verdict == Verdict::Holds && !monitor.was_used() {
        return Err(Unfit("no thread calls a procedure that the `spec` describes".to_owned()));
    }
    Ok(Linearizability { states: space.nodes().len(), failures: space.failures.list(), ..found })
}

/// Runs the threads to their ends if that is soon done, so that every call has its result.
fn completed(program: &Program, start: Schedule) -> Result<Schedule, Unfit> {
    const SOON: usize = 200;
    let budget = Budget::new(&Limits::default());
    let machine = &mut Machine::new(program, &budget, Mode::Object);
    let Followed { mut steps, mut state, .. } = follow(machine, &start)?;
    for _ in 0..SOON {
        let ready = state.ready(machine)?;
        let current = steps.last().map(|step| step.task).filter(|task| ready.contains(task));
        let Some(task) = current.or(ready.first().copied()) else {
            return Ok(machine.schedule(&steps));
        };
        let step = state.step(machine, task, &[])?;
        steps.extend(step.inspect(|step| _ = state.apply(machine, step)));
    }
    Ok(start)
}
