//! Preempting context switches, and the table of bounds on them.

use itertools::Itertools;
use serde::Serialize;

use super::cycle_count::cycle_count;
use crate::explore::for_each_class;
use crate::limits::Budget;
use crate::machine::{Machine, Mode, State, Step, TaskId};
use crate::space::{Next, Space};
use crate::{Bound, Program};

/// Beyond this many threads, the table has no rows for pairs.
const MAX_PAIRED: usize = 4;

/// Numbers of preempting context switches for some threads. `None` where a bound was hit.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SwitchBounds {
    /// The threads that run.
    pub threads: Vec<String>,
    /// So many are enough for every history, by CycleCount.
    pub cycle_count: Option<usize>,
    /// The most in a run that partial-order reduction makes.
    pub por: Option<usize>,
    /// The most in any run.
    pub maximum: Option<usize>,
}

/// The preemptions of a run so far.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Switches {
    last: Option<TaskId>,
    pub count: usize,
}

impl Switches {
    /// A switch preempts if the thread that ran last could go on.
    pub fn after(self, machine: &mut Machine, state: &State, next: TaskId) -> Result<Self, Bound> {
        let preempts = match self.last {
            Some(last) if last != next => state.can_step(machine, last)?,
            _ => false,
        };
        Ok(Self { last: Some(next), count: self.count + usize::from(preempts) })
    }
}

/// In a run that stops early, leaving a thread for good does not count.
pub fn preemptions(machine: &mut Machine, run: &[&Step]) -> Result<usize, Bound> {
    let (mut state, mut switches) = (State::initial(machine)?, Switches::default());
    for (i, step) in run.iter().enumerate() {
        switches.last =
            switches.last.filter(|&last| run[i..].iter().any(|later| later.task == last));
        switches = switches.after(machine, &state, step.task)?;
        state.apply(machine, step);
    }
    Ok(switches.count)
}

/// A row for each pair of threads, then one for all. Each figure gets a quarter of the visits.
pub fn table(program: &Program, budget: &Budget) -> Vec<SwitchBounds> {
    let all = program.threads.clone();
    let mut groups = vec![all.clone()];
    if (3..=MAX_PAIRED).contains(&all.len()) {
        groups.extend(all.into_iter().combinations(2));
    }
    let row = |threads| {
        let program = Program { threads, ..program.clone() };
        let figure = |find: fn(&mut Machine) -> Result<usize, Bound>| {
            find(&mut Machine::new(&program, &budget.another(4), Mode::Object)).ok()
        };
        let cycle_count = figure(cycle_count);
        SwitchBounds {
            threads: program.threads.iter().map(|thread| thread.name.clone()).collect(),
            cycle_count,
            // It has about as many runs to make, and would only reach its bound more slowly.
            por: cycle_count.and_then(|_| figure(por)),
            maximum: figure(maximum),
        }
    };
    groups.into_iter().map(row).collect_vec().into_iter().rev().collect()
}

fn por(machine: &mut Machine) -> Result<usize, Bound> {
    let mut most = 0;
    for_each_class(machine, |machine, run| preemptions(machine, run).map(|n| most = most.max(n)))?;
    Ok(most)
}

fn maximum(machine: &mut Machine) -> Result<usize, Bound> {
    let start = (State::initial(machine)?, Switches::default());
    let space = Space::search(machine, start, |machine, edge| {
        edge.memo.after(machine, edge.state, edge.step.task).map(Next::Take)
    });
    let most = space.nodes().map(|(_, switches)| switches.count).max().unwrap_or(0);
    space.failures.bound.map_or(Ok(most), Err)
}
